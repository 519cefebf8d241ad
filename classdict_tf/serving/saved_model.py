"""Publishing a classifier as a SavedModel that TF Serving's C++ loader accepts."""

from collections.abc import Callable
from pathlib import Path

from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.encoding import Tensor
from classdict_tf.classifier.network import PooledConvolution
from classdict_tf.files import replacing, write_json
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.serving import protocol
from classdict_tf.serving.raw_text import split_context
from classdict_tf.text.japanese import TOKENIZER
from classdict_tf.workdir import FORMAT

_WARM_UP = {
    protocol.TOKENS: ["明日", "京都", "に 行き ます 。", "Kyoto"],
    protocol.RAW: ["明日京都に行きます。", "京都", "Kyoto"],
}


class _Products(tf.saved_model.experimental.TrackableResource):  # type: ignore[misc]
    """Every word's product with the filters, worked out as the model loads and never stored."""

    def __init__(self, convolution: PooledConvolution) -> None:
        super().__init__()
        self._compute: Callable[[], Tensor] = lambda: convolution.products(
            convolution.embedding.embeddings.value
        )
        self._shape = [
            convolution.embedding.input_dim * sum(convolution.windows),
            convolution.filters,
        ]

    def _create_resource(self) -> Tensor:
        return tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=self._shape, shared_name="products")

    def _initialize(self) -> None:
        tf.raw_ops.AssignVariableOp(resource=self.resource_handle, value=self._compute())

    def release(self) -> None:
        """Not `_destroy_resource`: a Python caller often keeps a signature and drops the model."""
        tf.raw_ops.DestroyResourceOp(resource=self.resource_handle, ignore_lookup_error=True)

    def read(self) -> Tensor:
        return tf.raw_ops.ReadVariableOp(resource=self.resource_handle, dtype=tf.float32)


def export(classifier: Classifier, base_path: Path) -> Path:
    """Writes the next numbered version under `base_path`, and returns its folder."""
    class_names = [word_class.name for word_class in classifier.classes]
    about = {"classes": class_names, "model": classifier.settings.model, "tokenizer": TOKENIZER}

    def classify(before: Tensor, name: Tensor, after: Tensor, english: Tensor) -> dict[str, Tensor]:
        return outputs(classifier.probabilities(before, name, after, english))

    def weigh(before: Tensor, name: Tensor, after: Tensor, english: Tensor) -> dict[str, Tensor]:
        return outputs(classifier.probabilities(before, name, after, english, standalone=False))

    def outputs(probabilities: Tensor) -> dict[str, Tensor]:
        return {
            "class": tf.gather(class_names, tf.argmax(probabilities, 1)),
            "confidence": tf.reduce_max(probabilities, 1),
            "probabilities": probabilities,
        }

    def classify_raw(sentence: Tensor, name: Tensor, english: Tensor) -> dict[str, Tensor]:
        english = tf.strings.regex_replace(tf.strings.strip(english), "^(?i:the) ", "")
        return classify(*split_context(classifier.encoder.table, sentence, name), english)

    def describe(rows: Tensor) -> dict[str, Tensor]:
        """Every output of a server that batches must have a row for each input."""
        return {key: tf.repeat([value], tf.size(rows), axis=0) for key, value in about.items()}

    # Saving the Keras model itself gives a file that loads in Python, but not in C++.
    module = tf.Module()
    module.weights = [weight.value for weight in classifier.standalone.weights]
    module.table = classifier.encoder.table
    functions = {
        protocol.TOKENS: classify,
        protocol.RAW: classify_raw,
        protocol.EVIDENCE: weigh,
        protocol.ABOUT: describe,
    }
    convolution = classifier.network.get_layer("convolution")
    module.products = _Products(convolution)
    module.release = tf.function(module.products.release, input_signature=[], autograph=False)
    convolution.all_products = module.products.read
    try:
        signatures = {
            signature: tf.function(function, autograph=False).get_concrete_function(
                *(tf.TensorSpec([None], tf.string, name) for name in protocol.INPUTS[signature])
            )
            for signature, function in functions.items()
        }
    finally:
        convolution.all_products = None

    base_path.mkdir(parents=True, exist_ok=True)
    folder = base_path / str(max(protocol.versions(base_path), default=0) + 1)
    with replacing(folder) as fresh:  # TF Serving would load a numbered folder, complete or not.
        tf.saved_model.save(module, str(fresh), signatures)
        (fresh / "assets.extra").mkdir()
        write_json(fresh / "assets.extra" / "classdict.json", {"format": FORMAT, **about})
        with tf.io.TFRecordWriter(str(fresh / protocol.WARM_UP_FILE)) as writer:
            for signature, row in _WARM_UP.items():
                for size in (1, 64):
                    request = protocol.predict_request(signature, [row] * size)
                    log = protocol.PredictionLog(predict_log={"request": request})
                    writer.write(log.SerializeToString())
    return folder
