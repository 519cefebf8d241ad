"""Training the paper's model, and what training the default one shares with that."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.classifier.calibration import HeldOut, calibrate
from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.embeddings import Embeddings
from classdict_tf.classifier.encoding import SentenceEncoder
from classdict_tf.classifier.fitting import Fitter, Rows, Schedule, draw_chances
from classdict_tf.classifier.material import TrainingSet
from classdict_tf.classifier.models import Calibration, Parts
from classdict_tf.classifier.network import build_network
from classdict_tf.corpus.folds import hold_out, name_groups
from classdict_tf.errors import ClassdictError
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import keras
from classdict_tf.settings import Settings

HELD_OUT_SHARE = 0.1  # Of the names, for early stopping and calibration.
# The labels are so noisy that the held-out loss is lowest before anything is learnt, and rises
# while the chosen classes still improve. So the paper's model does not stop early.
_PAPER_SCHEDULE = Schedule(planned_epochs=10)


class Trained(NamedTuple):
    classifier: Classifier
    epoch: int  # The one whose weights were kept.
    held_out: Array  # The labelled sentences that were held out, as rows.
    held_out_classes: Array  # The classes that were predicted for them after that epoch.


class Trainer:
    """Trains one model. It can be used for each fold of a cross-validation in turn."""

    def __init__(
        self, classes: Sequence[WordClass], embeddings: Embeddings, settings: Settings, seed: int
    ) -> None:
        self.classes, self.embeddings = classes, embeddings
        self.settings, self.seed = settings, seed
        self.network = build_network(embeddings.vectors, len(classes), settings.network, seed)

    def train(
        self, data: TrainingSet, callbacks: Sequence[Any] = (), checkpoint: Path | None = None
    ) -> Trained:
        """The result shares its network with the trainer, so the next call changes it."""
        raise NotImplementedError

    def held_out(self, data: TrainingSet) -> Array:
        """bool [sentences]: which are held out. A name's sentences stay together."""
        groups = name_groups(*zip(*(context.names for context in data.contexts), strict=True))
        if groups.max() < 1:
            raise ClassdictError("training needs examples of at least two names, to hold one out")
        return hold_out(groups, HELD_OUT_SHARE, self.seed)

    def _classifier(self, calibration: Calibration, parts: Parts | None = None) -> Classifier:
        settings = self.settings.network
        return Classifier(self.classes, self.embeddings, self.network, settings, calibration, parts)


class PaperTrainer(Trainer):
    """Minimises the cross-entropy against the oracle labels, as Takai et al. do.

    The paper has no rule for ties, though two sentences in three have one. A sentence is an example
    of every class that ties for its best score.
    """

    def __init__(
        self, classes: Sequence[WordClass], embeddings: Embeddings, settings: Settings, seed: int
    ) -> None:
        super().__init__(classes, embeddings, settings, seed)
        self.fitter = Fitter(self.network, settings.training, seed, _PAPER_SCHEDULE)
        self._encoder = SentenceEncoder(embeddings.words, settings.network.max_length)

    def rows(self, data: TrainingSet) -> Rows:
        words = self._encoder(*as_tensors(data.contexts)[:3]).numpy()
        # The target is the mean of the labels that the sentence is drawn for, which lowers noise.
        chances = draw_chances(data.best).astype(np.float32)
        return Rows(words, chances / chances.sum(axis=1, keepdims=True), data.best)

    def train(
        self, data: TrainingSet, callbacks: Sequence[Any] = (), checkpoint: Path | None = None
    ) -> Trained:
        rows, is_held = self.rows(data), self.held_out(data)
        held = rows.take(is_held)
        report = reporting(is_held, lambda: self.fitter.logits(held.words))
        epoch = self.fitter.fit(rows.take(~is_held), held, [report, *callbacks], checkpoint)
        logits, nothing = self.fitter.logits(held.words), np.zeros(len(self.classes))
        cases = [
            HeldOut(nothing, logits[own], held.targets[own].mean(axis=0))
            for own in by_name(data.take(np.flatnonzero(is_held)).contexts)
        ]
        calibration = calibrate(cases, Calibration(), max_growth=0)
        return Trained(
            self._classifier(calibration), epoch, np.flatnonzero(is_held), logits.argmax(1)
        )


def reporting(is_held: Array, logits: Callable[[], Array]) -> Any:
    """A callback that adds the classes of the held-out sentences to each epoch's logs."""

    def add(_: int, logs: dict[str, Any]) -> None:
        logs["val_classes"], logs["val_rows"] = logits().argmax(axis=1), np.flatnonzero(is_held)

    return keras.callbacks.LambdaCallback(on_epoch_end=add)


def by_name(contexts: Sequence[Context]) -> list[list[int]]:
    """The rows of each distinct name."""
    rows = defaultdict(list)
    for row, context in enumerate(contexts):
        ja, en = context.names
        rows[ja, en.casefold()].append(row)
    return list(rows.values())
