"""A trained classifier: its word classes and its model, in memory and on disk."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.contexts import MAX_SENTENCES, Case, Context, Judgement, judgements
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.models import (
    PREDICTED_FORMS,
    Calibration,
    DefaultModel,
    Gains,
    PaperModel,
    Parts,
)
from classdict_tf.classifier.network import build_network
from classdict_tf.classifier.storage import ABOUT, FORMAT
from classdict_tf.classifier.tables import Linear, Tensor
from classdict_tf.files import read_json, write_json
from classdict_tf.parallel import chunks, map_threads
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.settings import Network, Objective, Settings, plain_values
from classdict_tf.word_classes import WordClass, from_plain, to_plain

_WEIGHTS = "weights.npz"
_BATCH_CHARACTERS = 40_000  # Memory grows with the words in a batch.


class Classifier:
    def __init__(
        self,
        classes: Sequence[WordClass],
        embeddings: Embeddings,
        network: Any,
        settings: Network = Network(),
        calibration: Calibration = Calibration(),
        parts: Parts | None = None,
        objective: Objective = Objective(),
    ) -> None:
        """The default model needs `parts`, and the paper's has none."""
        self.classes, self.embeddings, self.settings = classes, embeddings, settings
        self.parts, self.objective = parts, objective
        shared = network, embeddings.words, settings.max_length, calibration
        self.model = (
            DefaultModel(*shared, parts, objective.meaning_weight) if parts else PaperModel(*shared)
        )

    # The graph. Every argument is a string tensor of rank 1.

    def answer(
        self, before: Tensor, name: Tensor, after: Tensor, english: Tensor, owners: Tensor = None
    ) -> dict[str, Tensor]:
        """Every output, for each name. With no `owners`, each name has one sentence."""
        owners = tf.range(tf.size(name)) if owners is None else owners
        inputs = {"before": before, "after": after, "name": name, "english": english}
        outputs = self.model({**inputs, "owners": owners})
        names = tf.constant([word_class.name for word_class in self.classes])
        best = tf.argmax(outputs["scores"], 1, tf.int32)
        first, second = tf.unstack(tf.math.top_k(outputs["log_probabilities"], 2).indices, axis=1)
        probabilities = tf.exp(outputs["log_probabilities"])
        support = tf.nn.log_softmax(outputs["support"])
        support = _at(support, tf.gather(best, owners))
        is_best = support >= tf.gather(tf.math.segment_max(support, owners), owners)
        rows = tf.range(tf.size(owners))
        example = tf.math.segment_min(tf.where(is_best, rows, tf.size(rows)), owners)
        return {
            "class": tf.gather(names, best),
            "confidence": _at(probabilities, best),
            "probabilities": probabilities,
            "runner_up": tf.gather(names, tf.where(first == best, second, first)),
            "form": tf.gather(PREDICTED_FORMS, tf.argmax(outputs["forms"], 1)),
            "example": example - tf.math.segment_min(rows, owners),
        }

    def answer_pooled(self, contexts: Tensor, name: Tensor, english: Tensor) -> dict[str, Tensor]:
        """From the fields of Case."""
        lines, owners = split_lines(contexts)
        before = tf.strings.regex_replace(lines, "\t.*", "")
        after = tf.strings.regex_replace(lines, "^[^\t]*", "", replace_global=False)
        return self.answer(before, name, after, english, owners)

    # Running it here.

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        """An answer does not depend on the other cases."""
        return judgements(_run(self._pooled, cases))

    def predict(self, contexts: Sequence[Context]) -> dict[str, Array]:
        """The outputs of `answer`, for each sentence on its own."""
        return _run(self._single, contexts)

    @functools.cached_property
    def _pooled(self) -> Any:
        return traced(self.answer_pooled, Case._fields)

    @functools.cached_property
    def _single(self) -> Any:
        return traced(self.answer, Context._fields)

    def save(self, folder: Path) -> None:
        self.embeddings.save(folder)
        about = {
            "format": FORMAT,
            "classes": to_plain(self.classes),
            "settings": plain_values(self.settings, self.objective),
            "calibration": self.model.calibration._asdict(),
        }
        write_json(folder / ABOUT, about)
        arrays = list(self.model.network.trainable_weights)
        if parts := self.parts:
            arrays += [
                *parts.tags,
                *parts.name,
                *parts.gains.linear,
                parts.gains.leeway,
                parts.has_form,
            ]
        np.savez(folder / _WEIGHTS, *arrays)

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        about = read_json(folder / ABOUT)
        settings = Settings().changed(about["settings"])
        classes, embeddings = from_plain(about["classes"]), Embeddings.load(folder)
        network = build_network(embeddings.vectors, len(classes), settings.network)
        with np.load(folder / _WEIGHTS) as stored:
            arrays = [stored[name] for name in stored.files]
        for weight in network.trainable_weights:
            weight.assign(arrays.pop(0))
        parts = None
        if settings.network.model != "paper":
            keys, codes, *linear, leeway, has_form = arrays
            gains = Gains(Linear(*linear[3:]), leeway)
            parts = Parts((keys, codes), Linear(*linear[:3]), gains, has_form)
        calibration = Calibration(**about["calibration"])
        return cls(
            classes, embeddings, network, settings.network, calibration, parts, settings.objective
        )


def split_lines(texts: Tensor) -> tuple[Tensor, Tensor]:
    """The first lines of each text, and the text that each is from. An empty text has one."""
    places, lines, _ = tf.raw_ops.StringSplitV2(input=texts, sep="\n", maxsplit=MAX_SENTENCES)
    kept = tf.where(places[:, 1] < MAX_SENTENCES)[:, 0]
    return tf.gather(lines, kept), tf.cast(tf.gather(places[:, 0], kept), tf.int32)


def traced(function: Callable[..., Any], inputs: Sequence[str]) -> Any:
    specs = (tf.TensorSpec([None], tf.string, name) for name in inputs)
    return tf.function(function, autograph=False).get_concrete_function(*specs)


def as_tensors(rows: Sequence[Sequence[str]]) -> list[Tensor]:
    return [tf.constant(column, tf.string) for column in zip(*rows, strict=True)]


def _at(matrix: Tensor, columns: Tensor) -> Tensor:
    """An element of each row."""
    return tf.gather_nd(matrix, tf.stack([tf.range(tf.size(columns)), columns], 1))


def _run(function: Any, rows: Sequence[Sequence[str]]) -> dict[str, Array]:
    sample = rows[:: len(rows) // 100 + 1]
    characters = sum(len(text) + 2 for row in sample for text in row)
    size = _BATCH_CHARACTERS * len(sample) // max(characters, 1) + 1
    parts = list(map_threads(lambda batch: function(*as_tensors(batch)), chunks(rows, size)))
    nothing = [tf.constant([], tf.string)] * len(function.structured_input_signature[0])
    parts = parts or [function(*nothing)]
    return {key: np.concatenate([part[key].numpy() for part in parts]) for key in parts[0]}
