"""A trained classifier: its word classes and its model, in memory and on disk."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.classifier.batching import run_in_batches
from classdict_tf.classifier.contexts import MAX_SENTENCES, Case, Context, Judgement, judgements
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.models import (
    PREDICTED_FORMS,
    Calibration,
    DefaultModel,
    PaperModel,
    Parts,
)
from classdict_tf.classifier.network import build_network, named_weights
from classdict_tf.classifier.storage import ABOUT, FORMAT, GRAPH, graph_files
from classdict_tf.classifier.tables import Tensor
from classdict_tf.engines.consent import note_own
from classdict_tf.lexicon.word_classes import WordClass, from_plain, to_plain
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.settings import Network, plain_values

_WEIGHTS = "weights.npz"
# A batch multiplies about this many distinct words by the filters for each of its sentences. Once
# that comes to more than the vocabulary, it is quicker to multiply every word once.
_PRODUCTS_PER_SENTENCE = 2.5


class Classifier:
    def __init__(
        self,
        classes: Sequence[WordClass],
        embeddings: Embeddings,
        network: Any,
        settings: Network = Network(),
        calibration: Calibration = Calibration(),
        parts: Parts | None = None,
    ) -> None:
        """The default model needs `parts`, and the paper's has none."""
        self.classes, self.embeddings, self.settings = classes, embeddings, settings
        self.parts, words, length = parts, embeddings.words, settings.max_length
        self.model: Any = (
            DefaultModel(network, words, length, calibration, parts)
            if parts
            else PaperModel(network, words, length, calibration)
        )
        self._convolution = network.get_layer("convolution")
        self._all_products: Tensor = None
        self._graphs: dict[str, Any] = {}

    # The graph. Every argument is a string tensor of rank 1.

    def answer(
        self, before: Tensor, name: Tensor, after: Tensor, english: Tensor, owners: Tensor = None
    ) -> dict[str, Tensor]:
        """Every output, for each name.

        `owners` gives the name that each sentence is of. Without it, each name has one sentence.
        """
        owners = tf.range(tf.size(name)) if owners is None else owners
        inputs = {"before": before, "after": after, "name": name, "english": english}
        outputs = self.model({**inputs, "owners": owners})
        names = tf.constant([word_class.name for word_class in self.classes])
        best = tf.argmax(outputs.scores, 1, tf.int32)
        first, second = tf.unstack(tf.math.top_k(outputs.log_probabilities, 2).indices, axis=1)
        probabilities = tf.exp(outputs.log_probabilities)
        support = tf.nn.log_softmax(outputs.support)
        support = _at(support, tf.gather(best, owners))
        # The example is the first of a name's sentences with the most support for its class.
        is_best = support >= tf.gather(tf.math.segment_max(support, owners), owners)
        rows = tf.range(tf.size(owners))
        example = tf.math.segment_min(tf.where(is_best, rows, tf.size(rows)), owners)
        return {
            "class": tf.gather(names, best),
            "confidence": _at(probabilities, best),
            "probabilities": probabilities,
            "runner_up": tf.gather(names, tf.where(first == best, second, first)),
            "form": tf.gather(PREDICTED_FORMS, tf.argmax(outputs.forms, 1)),
            "example": example - tf.math.segment_min(rows, owners),
        }

    def answer_pooled(self, contexts: Tensor, name: Tensor, english: Tensor) -> dict[str, Tensor]:
        """As `answer`, with each name's sentences in one string, as in Case."""
        lines, owners = split_lines(contexts)
        before = tf.strings.regex_replace(lines, "\t.*", "")
        after = tf.strings.regex_replace(lines, "^[^\t]*", "", replace_global=False)
        return self.answer(before, name, after, english, owners)

    # Running it in this process.

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        """An answer does not depend on the other cases."""
        sentences = sum(case.contexts.count("\n") + 1 for case in cases)
        return judgements(self._run(self.answer_pooled, Case._fields, cases, sentences))

    def predict(self, contexts: Sequence[Context]) -> dict[str, Array]:
        """The outputs of `answer`, for each sentence on its own."""
        return self._run(self.answer, Context._fields, contexts, len(contexts))

    def _run(
        self,
        method: Callable[..., Any],
        fields: Sequence[str],
        rows: Sequence[Sequence[str]],
        sentences: int,
    ) -> dict[str, Array]:
        is_bulk = sentences * _PRODUCTS_PER_SENTENCE > len(self.embeddings.words)
        if is_bulk and self._all_products is None:
            self._all_products = self._convolution.products(self._convolution.embedding.embeddings)
            self._graphs.clear()
        graph = self._graph(method, fields)

        def run_batch(columns: Sequence[Sequence[str]]) -> dict[str, Array]:
            outputs = graph(*(tf.constant(column, tf.string) for column in columns))
            return {key: value.numpy() for key, value in outputs.items()}

        return run_in_batches(run_batch, rows) if rows else run_batch([[]] * len(fields))

    def _graph(self, method: Callable[..., Any], fields: Sequence[str]) -> Any:
        """Traces `method` once, with the products of the whole vocabulary if they are known."""
        if method.__name__ not in self._graphs:
            products = self._all_products
            self._convolution.all_products = None if products is None else lambda: products
            try:
                self._graphs[method.__name__] = traced(method, fields)
            finally:
                self._convolution.all_products = None
        return self._graphs[method.__name__]

    # Storing it.

    def save(self, folder: Path) -> None:
        self.embeddings.save(folder)
        about = {
            "format": FORMAT,
            "classes": to_plain(self.classes),
            "settings": plain_values(self.settings),
            "calibration": self.model.calibration._asdict(),
            "tensors": self._save_graph(folder / GRAPH),
        }
        write_json(folder / ABOUT, about)
        note_own(graph_files(folder))
        arrays = named_weights(self.model.network) | (self.parts.arrays() if self.parts else {})
        np.savez(folder / _WEIGHTS, allow_pickle=False, **arrays)

    def _save_graph(self, folder: Path) -> dict[str, dict[str, str]]:
        """Writes what `StoredGraph` runs. Returns the names of its input and output tensors."""
        from tensorflow.core.protobuf import saved_model_pb2  # After TensorFlow's quiet import.

        module = tf.Module()
        module.weights = [weight.value for weight in self.model.weights]
        module.tables = self.model.tables
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        signatures = {"pooled": traced(self.answer_pooled, Case._fields)}
        tf.saved_model.save(module, str(folder), signatures, options)
        saved = saved_model_pb2.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
        signature = saved.meta_graphs[0].signature_def["pooled"]
        return {
            "inputs": {field: signature.inputs[field].name for field in Case._fields},
            "outputs": {key: tensor.name for key, tensor in sorted(signature.outputs.items())},
        }

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        about = read_json(folder / ABOUT)
        settings = Network(**about["settings"])
        classes, embeddings = from_plain(about["classes"]), Embeddings.load(folder)
        network = build_network(embeddings.vectors, len(classes), settings)
        with np.load(folder / _WEIGHTS) as stored:
            for name, weight in named_weights(network).items():
                weight.assign(stored[name])
            parts = None if settings.model == "paper" else Parts.of(stored)
        calibration = Calibration(**about["calibration"])
        return cls(classes, embeddings, network, settings, calibration, parts)


def split_lines(texts: Tensor) -> tuple[Tensor, Tensor]:
    """The first lines of each text, and the text that each is from. An empty text has one."""
    places, lines, _ = tf.raw_ops.StringSplitV2(input=texts, sep="\n", maxsplit=MAX_SENTENCES)
    kept = tf.where(places[:, 1] < MAX_SENTENCES)[:, 0]
    return tf.gather(lines, kept), tf.cast(tf.gather(places[:, 0], kept), tf.int32)


def traced(function: Callable[..., Any], inputs: Sequence[str]) -> Any:
    """`function` as a graph whose inputs are string tensors of rank 1 with these names."""
    specs = (tf.TensorSpec([None], tf.string, name) for name in inputs)
    return tf.function(function, autograph=False).get_concrete_function(*specs)


def as_tensors(rows: Sequence[Sequence[str]]) -> list[Tensor]:
    """A string tensor for each column."""
    return [tf.constant(column, tf.string) for column in zip(*rows, strict=True)]


def _at(matrix: Tensor, columns: Tensor) -> Tensor:
    """From each row, the element in that row's column."""
    return tf.gather_nd(matrix, tf.stack([tf.range(tf.size(columns)), columns], 1))
