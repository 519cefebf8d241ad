"""Publishing a classifier as a SavedModel that TF Serving's C++ loader accepts."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from classdict_tf.classifier.classifier import Classifier, split_lines, traced
from classdict_tf.classifier.network import PooledConvolution
from classdict_tf.classifier.tables import Tensor
from classdict_tf.runtime.files import replacing, write_json
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving import protocol
from classdict_tf.serving.raw_text import split_context
from classdict_tf.text.japanese import TOKENIZER

FORMAT = 3
# A name is copied for each of its sentences, so a huge one is cut short to bound the memory.
_MAX_NAME_BYTES = 1000
_WARM_UP_BATCH_SIZES = (1, 64)  # A single request, and a batch.
_WARM_UP = {
    protocol.TOKENS: ["明日", "京都", "に 行き ます 。", "Kyoto"],
    protocol.RAW: ["明日京都に行きます。", "京都", "Kyoto"],
    protocol.POOLED: ["明日\tに 行き ます 。", "京都", "Kyoto"],
    protocol.POOLED_RAW: ["明日京都に行きます。", "京都", "Kyoto"],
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

    def read(self) -> Tensor:
        return tf.raw_ops.ReadVariableOp(resource=self.resource_handle, dtype=tf.float32)


def _functions(classifier: Classifier, about: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    """The function of each signature. They differ only in how they take their sentences."""

    def tokens(before: Tensor, name: Tensor, after: Tensor, english: Tensor) -> dict[str, Tensor]:
        outputs = classifier.answer(before, name, after, english)
        return {key: outputs[key] for key in ("class", "confidence", "probabilities")}

    def split(sentences: Tensor, names: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        encoder = classifier.model.encoder
        return split_context(encoder.table, sentences, names, encoder.reach)

    def raw(sentence: Tensor, name: Tensor, english: Tensor) -> dict[str, Tensor]:
        return tokens(*split(sentence, name), english)

    def pooled_raw(sentences: Tensor, name: Tensor, english: Tensor) -> dict[str, Tensor]:
        lines, owners = split_lines(sentences)
        before, names, after = split(
            lines, tf.gather(tf.strings.substr(name, 0, _MAX_NAME_BYTES), owners)
        )
        name = tf.gather(names, tf.searchsorted(owners, tf.range(tf.size(name))))
        return classifier.answer(before, name, after, english, owners)

    def describe(rows: Tensor) -> dict[str, Tensor]:
        """Every output of a server that batches must have a row for each input."""
        return {key: tf.repeat([value], tf.size(rows), axis=0) for key, value in about.items()}

    return {
        protocol.TOKENS: tokens,
        protocol.RAW: raw,
        protocol.POOLED: classifier.answer_pooled,
        protocol.POOLED_RAW: pooled_raw,
        protocol.ABOUT: describe,
    }


def export(classifier: Classifier, base_path: Path) -> Path:
    """Writes the next numbered version under `base_path`, and returns its folder."""
    class_names = [word_class.name for word_class in classifier.classes]
    about = {"classes": class_names, "model": classifier.settings.model, "tokenizer": TOKENIZER}

    # Saving the Keras model itself gives a file that loads in Python, but not in C++.
    module = tf.Module()
    module.weights = [weight.value for weight in classifier.model.weights]
    module.tables = classifier.model.tables
    convolution = classifier.model.network.get_layer("convolution")
    module.products = _Products(convolution)
    convolution.all_products = module.products.read
    try:
        signatures = {
            signature: traced(function, protocol.INPUTS[signature])
            for signature, function in _functions(classifier, about).items()
        }
    finally:
        convolution.all_products = None

    base_path.mkdir(parents=True, exist_ok=True)
    folder = base_path / str(max(protocol.versions(base_path), default=0) + 1)
    with replacing(folder) as fresh:  # TF Serving would load a numbered folder, complete or not.
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(module, str(fresh), signatures, options)
        (fresh / "assets.extra").mkdir()
        write_json(fresh / protocol.ABOUT_FILE, {"format": FORMAT, **about})
        with tf.io.TFRecordWriter(str(fresh / protocol.WARM_UP_FILE)) as writer:
            for signature, row in _WARM_UP.items():
                for size in _WARM_UP_BATCH_SIZES:
                    request = protocol.predict_request(signature, [row] * size)
                    log = protocol.PredictionLog(predict_log={"request": request})
                    writer.write(log.SerializeToString())
    return folder
