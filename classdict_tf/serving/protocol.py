"""What the export, the client and the server agree on, in TF Serving's own protos."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from classdict_tf.runtime.quiet_tensorflow import tf

# These import TensorFlow, so they come after the quiet import.
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel  # isort: skip
from tensorflow_serving.apis import (  # isort: skip
    get_model_metadata_pb2,
    get_model_status_pb2,
    model_service_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2,
    prediction_service_pb2_grpc,
)
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog  # isort: skip

__all__ = [
    "PredictionLog",
    "SavedModel",
    "get_model_metadata_pb2",
    "get_model_status_pb2",
    "model_service_pb2_grpc",
    "predict_pb2",
    "prediction_service_pb2_grpc",
]

SERVICES = [
    service.full_name
    for module in (prediction_service_pb2, model_service_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
]
# The names of the SavedModel's signatures. docs/serving.md describes their inputs and outputs.
TOKENS = "serving_default"  # Classifies a name in one sentence that MeCab has tokenised.
RAW = "raw"  # Classifies a name in one sentence of plain text.
POOLED = "pooled"  # Classifies a name from all of its tokenised sentences.
POOLED_RAW = "pooled_raw"  # Classifies a name from all of its plain sentences.
ABOUT = "about"  # Gives the classes, the kind of model and the tokenizer.
INPUTS = {
    TOKENS: ("before", "name", "after", "english"),
    RAW: ("sentence", "name", "english"),
    POOLED: ("contexts", "name", "english"),
    POOLED_RAW: ("sentences", "name", "english"),
    ABOUT: ("rows",),
}
ABOUT_FILE = "assets.extra/classdict.json"
WARM_UP_FILE = "assets.extra/tf_serving_warmup_requests"


def versions(base_path: Path) -> dict[int, Path]:
    """Any folder with a whole number for a name is a version."""
    folders = (path for path in base_path.iterdir() if path.name.isascii() and path.is_dir())
    return {int(path.name): path for path in folders if path.name.isdecimal()}


def predict_request(signature: str, rows: Sequence[Sequence[str]]) -> Any:
    """A row has a string for each of the signature's inputs."""
    request = predict_pb2.PredictRequest(model_spec={"signature_name": signature})
    for index, name in enumerate(INPUTS[signature]):
        tensor = request.inputs[name]
        tensor.dtype = tf.string.as_datatype_enum
        tensor.tensor_shape.dim.add(size=len(rows))
        tensor.string_val.extend(row[index].encode() for row in rows)
    return request
