"""Training the Kim-CNN with Model.fit, on class-balanced batches from tf.data."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.classifier.adam import FusedAdam
from classdict_tf.classifier.encoding import FIRST_WORD, UNKNOWN
from classdict_tf.classifier.tables import Tensor
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import replacing
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.settings import Training

# Keras' steps_per_execution, to spend less time in Python. An epoch has a multiple of it.
_STEPS_AT_ONCE = 20
_FINAL_RATE_FACTOR = 0.25  # The last epoch's learning rate is lower, so that the weights settle.
_ROWS_AT_ONCE = 1024  # The batch size for predictions, which bounds their memory.
_log = logging.getLogger(__name__)


class Rows(NamedTuple):
    """Encoded sentences and their targets."""

    words: Array  # int32 [rows, time]
    targets: Array  # float32 [rows, classes]: probabilities.

    def take(self, rows: Array) -> "Rows":
        return Rows(self.words[rows], self.targets[rows])


class Schedule(NamedTuple):
    """The parts of training that differ between the two models. The defaults are the paper's."""

    rate_factor: float = 1.0  # --learning_rate is multiplied by this.
    epoch_size: float = math.inf  # The most sentences in an epoch.
    # Early stopping counts a fall in the held-out loss only if it is at least this share of it.
    min_improvement: float = 0.01
    word_dropout: float = 0.0  # The share of words that are replaced by UNKNOWN.


def balanced_batches(labels: Array, steps: int, size: int, random: np.random.Generator) -> Array:
    """int [steps, size]: indices into `labels`. A batch's class counts differ by 1 at most."""
    present, counts = np.unique(labels, return_counts=True)
    orders = random.permuted(np.tile(np.arange(len(present)), (steps, 1)), axis=1)
    classes = orders[:, np.arange(size) % len(present)]
    firsts = np.cumsum(counts) - counts
    return np.argsort(labels, kind="stable")[firsts[classes] + random.integers(counts[classes])]


def balancing_weights(labels: Array) -> Array:
    """float32 [rows], with a mean of 1: every class gets the same total weight."""
    weights = 1 / np.bincount(labels)[labels]
    return (weights / weights.mean()).astype(np.float32)


class Fitter:
    """Trains a network. Each `fit` resets its weights, so several folds share one traced graph."""

    def __init__(
        self, network: Any, settings: Training, seed: int, schedule: Schedule = Schedule()
    ) -> None:
        self.network, self.schedule, self._settings, self._seed = network, schedule, settings, seed
        network.compile(
            FusedAdam(schedule.rate_factor * settings.learning_rate),
            keras.losses.CategoricalCrossentropy(from_logits=True),
            steps_per_execution=_STEPS_AT_ONCE,
            jit_compile=False,  # It is slower on a CPU.
        )
        network.optimizer.build(network.trainable_weights)
        dropout = network.get_layer("dropout").variables
        # Everything that training changes, which is what a checkpoint has to hold.
        self.state = [*network.trainable_weights, *network.optimizer.variables, *dropout]
        self._start = [variable.numpy() for variable in self.state]
        words = tf.TensorSpec([None, None], tf.int32)
        self._logits = tf.function(network, input_signature=[words], autograph=False)

    def fit(
        self,
        training: Rows,
        held_out: Rows,
        callbacks: Sequence[Any] = (),
        checkpoint: Path | None = None,
    ) -> int:
        """Leaves the best epoch's weights, and returns its number. Resumes from `checkpoint`."""
        for variable, value in zip(self.state, self._start, strict=True):
            variable.assign(value)
        stopping = _EarlyStopping(self, held_out, self._settings.patience, checkpoint)
        if not stopping.is_done and len(stopping.losses) < self._settings.epochs:
            self._run(training, len(stopping.losses), self._settings.epochs, [stopping, *callbacks])
        for weight, value in zip(self.network.trainable_weights, stopping.best, strict=True):
            weight.assign(value)
        return int(np.argmin(stopping.losses)) + 1

    def finish(self, rows: Rows) -> None:
        """Trains one more epoch after early stopping, so `rows` may include the held-out ones."""
        rate = _FINAL_RATE_FACTOR * self.schedule.rate_factor * self._settings.learning_rate
        self.network.optimizer.learning_rate.assign(rate)
        epoch = self._settings.epochs
        self._run(rows, epoch, epoch + 1, [])

    def logits(self, words: Array) -> Array:
        parts = np.array_split(words, len(words) // _ROWS_AT_ONCE + 1)
        return np.concatenate([self._logits(part) for part in parts])

    def _run(self, rows: Rows, first: int, end: int, callbacks: list[Any]) -> None:
        steps = min(len(rows.words), self.schedule.epoch_size) / self._settings.batch_size
        steps = _STEPS_AT_ONCE * math.ceil(steps / _STEPS_AT_ONCE)
        self.network.fit(
            self._dataset(rows, steps, range(first, end)),
            initial_epoch=first,
            epochs=end,
            steps_per_epoch=steps,
            callbacks=callbacks,
            shuffle=False,
            verbose=0,
        )

    def _dataset(self, rows: Rows, steps: int, epochs: range) -> Any:
        """An epoch's batches depend only on its number, so a resumed run sees the same ones."""
        labels, size = rows.targets.argmax(axis=1), self._settings.batch_size
        batches = np.vstack(
            [
                balanced_batches(labels, steps, size, np.random.default_rng([self._seed, epoch]))
                for epoch in epochs
            ]
        )
        words, targets = tf.constant(rows.words), tf.constant(rows.targets, tf.float32)
        lengths = tf.math.count_nonzero(words, axis=1)

        def batch(step: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
            longest = tf.maximum(tf.reduce_max(tf.gather(lengths, chosen)), 1)
            ids = tf.gather(words, chosen)[:, :longest]
            if share := self.schedule.word_dropout:
                draws = tf.random.stateless_uniform(tf.shape(ids), tf.stack([self._seed, step]))
                ids = tf.where((ids >= FIRST_WORD) & (draws < share), UNKNOWN, ids)
            return ids, tf.gather(targets, chosen)

        numbered = tf.data.Dataset.from_tensor_slices(batches).enumerate(epochs.start * steps)
        dataset = numbered.map(tf.autograph.experimental.do_not_convert(batch))
        # Optimising so small a pipeline takes longer than running it.
        options = tf.data.Options()
        options.autotune.enabled = False
        options.experimental_optimization.apply_default_optimizations = False
        return dataset.prefetch(_STEPS_AT_ONCE).with_options(options)


class _EarlyStopping(keras.callbacks.Callback):  # type: ignore[misc]
    """Early stopping on the held-out loss, with a checkpoint after each epoch.

    Keras' EarlyStopping and BackupAndRestore copy the frozen word vectors each time, and together
    forget the best epoch when a run resumes.
    """

    def __init__(self, fitter: Fitter, rows: Rows, patience: int, checkpoint: Path | None) -> None:
        super().__init__()
        self._fitter, self._rows, self._patience, self._path = fitter, rows, patience, checkpoint
        self._weights = balancing_weights(rows.targets.argmax(axis=1))
        self.losses: list[float] = []
        self.best: list[Array] = []  # The trainable weights after the best epoch.
        if checkpoint and checkpoint.exists():
            with np.load(checkpoint) as stored:
                *values, losses = (stored[name] for name in stored.files)
            for variable, value in zip(fitter.state, values, strict=False):
                variable.assign(value)
            self.losses, self.best = losses.tolist(), values[len(fitter.state) :]
            _log.info("  resuming after epoch %d", len(losses))

    @property
    def is_done(self) -> bool:
        earlier, recent = self.losses[: -self._patience], self.losses[-self._patience :]
        factor = 1 - self._fitter.schedule.min_improvement
        return bool(earlier) and min(recent) > factor * min(earlier)

    def on_epoch_end(self, epoch: int, logs: dict[str, Any]) -> None:
        log_probabilities = tf.nn.log_softmax(self._fitter.logits(self._rows.words)).numpy()
        loss = float(-np.mean(self._weights * (self._rows.targets * log_probabilities).sum(axis=1)))
        if not math.isfinite(loss):
            raise ClassdictError("training diverged; lower --learning_rate")
        if loss < min(self.losses, default=math.inf):
            self.best = [weight.numpy() for weight in self.model.trainable_weights]
        self.losses.append(loss)
        logs["val_loss"] = loss
        self.model.stop_training = self.is_done
        if self._path:
            state = (variable.numpy() for variable in self._fitter.state)
            with replacing(self._path) as fresh, fresh.open("wb") as stream:
                np.savez(stream, *state, *self.best, self.losses)
