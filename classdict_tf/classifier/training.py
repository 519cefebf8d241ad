"""Training the classifier, with early stopping on held-out names."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier import objectives, pooling
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.distilling import distil_meaning
from classdict_tf.classifier.learner import Learner
from classdict_tf.classifier.summaries import Summaries
from classdict_tf.corpus.folds import hold_out, name_groups
from classdict_tf.errors import ClassdictError
from classdict_tf.files import replacing
from classdict_tf.settings import Training

_MIN_STEPS = 20  # In an epoch, so that a small set is not stopped before it has been learnt.
_GAIN = 0.01  # A smaller fall in the held-out loss is not worth waiting for.
_log = logging.getLogger(__name__)


@dataclass
class History:
    losses: list[float] = field(default_factory=list)  # Each epoch's, on held-out names.
    best: list[Array] = field(default_factory=list)  # The weights after the best epoch.


def train(
    classifier: Classifier,
    data: objectives.TrainingSet,
    checkpoint: Path,
    logs: Path,
    settings: Training = Training(),
    seed: int = 1,
    frames: Sequence[objectives.Frame] = (),
) -> None:
    """Leaves the best epoch's weights in the classifier. Resumes from `checkpoint` if it exists."""
    learner = Learner(classifier, data, settings, frames)
    training, held_out = split(learner, np.arange(len(data.labels)), seed)
    history = _resume(checkpoint, learner) if checkpoint.exists() else History()

    with Summaries(logs, classifier, data, held_out) as summaries:

        def record(training_loss: float, odds: Array) -> None:
            summaries.epoch(len(history.losses), training_loss, history.losses[-1], odds.argmax(1))
            state = (variable.numpy() for variable in learner.state)
            with replacing(checkpoint) as fresh, fresh.open("wb") as stream:
                np.savez(stream, *state, *history.best, history.losses)

        odds = fit(learner, training, held_out, seed, history, record)
        score = summaries.finish(len(history.losses), settings, seed, odds.argmax(1))
    if classifier.settings.model != "paper":
        distil_meaning(classifier, data.contexts)
    _log.info(
        "  kept epoch %d of %d; RIBES on held-out names %.4f (a random class: %.4f)",
        np.argmin(history.losses) + 1,
        len(history.losses),
        score,
        data.scores[held_out].mean(),
    )


def split(learner: Learner, rows: Array, seed: int) -> tuple[Array, Array]:
    """The rows to train on, frames included, and those of the names to hold out."""
    groups = name_groups(*zip(*(learner.data.contexts[row].names for row in rows), strict=True))
    if groups.max() < 1:
        raise ClassdictError("training needs examples of at least two names, to hold one out")
    is_held_out = hold_out(groups, learner.settings.held_out_share, seed)
    return np.concatenate([rows[~is_held_out], learner.frame_rows]), rows[is_held_out]


def fit(
    learner: Learner,
    training: Array,
    held_out: Array,
    seed: int,
    history: History,
    after_epoch: Callable[[float, Array], None] = lambda loss, odds: None,
) -> Array:
    """Goes on from `history` to the best weights, and calibrates. Returns the held-out log-odds."""
    settings, weights, losses = (
        learner.settings,
        learner.classifier.network.trainable_weights,
        history.losses,
    )
    steps = max(math.ceil(len(training) / settings.batch_size), _MIN_STEPS)
    for epoch in range(len(losses), settings.epochs):
        earlier, recent = losses[: -settings.patience], losses[-settings.patience :]
        if earlier and min(recent) > (1 - _GAIN) * min(earlier):
            break
        training_loss = learner.train(training, steps, np.random.default_rng([seed, epoch]))
        loss, odds = learner.evaluate(held_out)
        if not math.isfinite(loss):
            raise ClassdictError("training diverged; lower --learning_rate")
        if loss < min(losses, default=math.inf):
            history.best = [weight.numpy() for weight in weights]
        losses.append(loss)
        after_epoch(training_loss, odds)
    for weight, value in zip(weights, history.best, strict=True):
        weight.assign(value)
    learner.fit_neighbours(training)
    odds = learner.evaluate(held_out)[1]
    _calibrate(learner, held_out, odds)
    return odds


def _calibrate(learner: Learner, rows: Array, odds: Array) -> None:
    """Makes a name's confidence the chance that its translations would give it the same class."""
    names = [learner.data.contexts[row].names for row in rows]
    _, indices = np.unique(names, axis=0, return_inverse=True)
    pooled = pooling.pool(odds + learner.meaning[rows], indices)
    best = pooling.pool(learner.targets[rows], indices).argmax(axis=1)
    learner.classifier.temperature = pooling.fit_temperature(pooled, best)


def _resume(checkpoint: Path, learner: Learner) -> History:
    with np.load(checkpoint) as stored:
        *values, losses = (stored[name] for name in stored.files)
    for variable, value in zip(learner.state, values, strict=False):
        variable.assign(value)
    _log.info("  resuming after epoch %d", len(losses))
    return History(losses.tolist(), values[len(learner.state) :])
