"""Training the Kim-CNN with Model.fit, on class-balanced batches from tf.data."""

import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.classifier.adam import FusedAdam
from classdict_tf.classifier.encoding import FIRST_WORD, UNKNOWN
from classdict_tf.classifier.network import named_weights
from classdict_tf.classifier.tables import Tensor
from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import replacing
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.settings import Training

# Keras' steps_per_execution, to spend less time in Python. An epoch has a multiple of it.
_STEPS_AT_ONCE = 20
_FINAL_RATE_FACTOR = 0.25  # The last epoch's learning rate is lower, so that the weights settle.
# Training stops early if so many epochs have not lowered the held-out loss by this share of it.
_PATIENCE, _MIN_IMPROVEMENT = 4, 0.1
_ROWS_AT_ONCE = 1024  # The batch size for predictions, which bounds their memory.
_log = logging.getLogger(__name__)


class Rows(NamedTuple):
    """Encoded sentences and their targets."""

    words: Array  # int32 [rows, time]
    targets: Array  # float32 [rows, classes]: probabilities.
    labels: Array  # bool [rows, classes]: the classes that a row can fill a batch's place for.

    def take(self, rows: Array) -> "Rows":
        return Rows(self.words[rows], self.targets[rows], self.labels[rows])


class Schedule(NamedTuple):
    """The parts of training that differ between the two models."""

    rate_factor: float = 1.0  # --learning_rate is multiplied by this.
    epoch_size: float = math.inf  # The most sentences in an epoch.
    # If given, the rate falls to 0 over so many epochs, and there is no early stopping.
    planned_epochs: int = 0
    word_dropout: float = 0.0  # The share of words that are replaced by UNKNOWN.


def balanced_batches(labels: Array, steps: int, size: int, random: np.random.Generator) -> Array:
    """int [steps, size]: rows of `labels`. A batch's places are shared evenly among the classes."""
    row_classes, rows = np.nonzero(labels.T)
    counts = np.unique(row_classes, return_counts=True)[1]
    orders = random.permuted(np.tile(np.arange(len(counts)), (steps, 1)), axis=1)
    classes = orders[:, np.arange(size) % len(counts)]
    firsts = np.cumsum(counts) - counts
    return rows[firsts[classes] + random.integers(counts[classes])]


def draw_chances(labels: Array) -> Array:
    """[rows, classes]: the chance that `balanced_batches` draws each row for each class."""
    chances: Array = np.where(labels, 1 / np.maximum(np.count_nonzero(labels, axis=0), 1), 0)
    return chances / chances.sum()


class Fitter:
    """Trains a network. Each `fit` resets its weights, so several folds share one traced graph."""

    def __init__(
        self, network: Any, settings: Training, seed: int, schedule: Schedule = Schedule()
    ) -> None:
        self.network, self.schedule, self._settings, self._seed = network, schedule, settings, seed
        self.rate = schedule.rate_factor * settings.learning_rate
        self.last_epoch = min(settings.epochs, schedule.planned_epochs or settings.epochs)
        network.compile(
            FusedAdam(self.rate),
            keras.losses.CategoricalCrossentropy(from_logits=True),
            steps_per_execution=_STEPS_AT_ONCE,
            jit_compile=False,  # It is slower on a CPU.
        )
        network.optimizer.build(network.trainable_weights)
        others = [*network.optimizer.variables, *network.get_layer("dropout").variables]
        # Everything that training changes, which is what a checkpoint has to hold.
        self.state = named_weights(network) | {variable.name: variable for variable in others}
        self._start = _values(self.state)
        words = tf.TensorSpec([None, None], tf.int32)
        self._logits = tf.function(network, input_signature=[words], autograph=False)

    def fit(
        self,
        training: Rows,
        held_out: Rows,
        callbacks: Sequence[Any] = (),
        checkpoint: Path | None = None,
    ) -> int:
        """Leaves the kept epoch's weights, and returns its number. Resumes from `checkpoint`."""
        _assign(self.state, self._start)
        epochs = _Epochs(self, held_out, checkpoint)
        if not epochs.is_done:
            self._run(training, len(epochs.losses), self.last_epoch, [epochs, *callbacks])
        _assign(named_weights(self.network), epochs.kept_weights)
        return epochs.kept

    def finish(self, rows: Rows) -> None:
        """Trains one more epoch after early stopping, so `rows` may include the held-out ones."""
        self.network.optimizer.learning_rate.assign(_FINAL_RATE_FACTOR * self.rate)
        self._run(rows, self.last_epoch, self.last_epoch + 1, [])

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
        labels, size = rows.labels, self._settings.batch_size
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


class _Epochs(keras.callbacks.Callback):  # type: ignore[misc]
    """Sets each epoch's rate, decides when to stop, and writes a checkpoint after each epoch.

    Keras' EarlyStopping and BackupAndRestore copy the frozen word vectors each time, and together
    forget the best epoch when a run resumes.
    """

    def __init__(self, fitter: Fitter, held_out: Rows, checkpoint: Path | None) -> None:
        super().__init__()
        self._fitter, self._rows, self._path = fitter, held_out, checkpoint
        self._is_planned = bool(fitter.schedule.planned_epochs)
        self._weights = named_weights(fitter.network)
        self.losses: list[float] = []
        self.kept_weights: dict[str, Array] = {}
        if checkpoint and checkpoint.exists():
            with np.load(checkpoint) as stored:
                _assign(fitter.state, stored)
                self.losses = stored["losses"].tolist()
                self.kept_weights = {name: stored[f"kept.{name}"] for name in self._weights}
            _log.info("  resuming after epoch %d", len(self.losses))

    @property
    def kept(self) -> int:
        """The number of the epoch whose weights are kept."""
        return len(self.losses) if self._is_planned else int(np.argmin(self.losses)) + 1

    @property
    def is_done(self) -> bool:
        if len(self.losses) >= self._fitter.last_epoch:
            return True
        earlier, recent = self.losses[:-_PATIENCE], self.losses[-_PATIENCE:]
        if self._is_planned or not earlier:
            return False
        return min(recent) > (1 - _MIN_IMPROVEMENT) * min(earlier)

    def on_epoch_begin(self, epoch: int, logs: dict[str, Any]) -> None:
        if self._is_planned:
            share = 1 - (epoch + 0.5) / self._fitter.last_epoch
            self.model.optimizer.learning_rate.assign(share * self._fitter.rate)

    def on_epoch_end(self, epoch: int, logs: dict[str, Any]) -> None:
        log_probabilities = tf.nn.log_softmax(self._fitter.logits(self._rows.words)).numpy()
        losses = -(self._rows.targets * log_probabilities).sum(axis=1)
        logs["val_loss"] = loss = float(losses @ draw_chances(self._rows.labels).sum(axis=1))
        if not math.isfinite(loss):
            raise ClassdictError("training diverged; lower --learning_rate")
        self.losses.append(loss)
        if self.kept == len(self.losses):
            self.kept_weights = _values(self._weights)
        self.model.stop_training = self.is_done
        if self._path:
            arrays: dict[str, Any] = {"losses": self.losses, **_values(self._fitter.state)}
            arrays |= {f"kept.{name}": value for name, value in self.kept_weights.items()}
            with replacing(self._path) as fresh, fresh.open("wb") as stream:
                np.savez(stream, **arrays)


def _values(variables: Mapping[str, Any]) -> dict[str, Array]:
    return {name: variable.numpy() for name, variable in variables.items()}


def _assign(variables: Mapping[str, Any], values: Mapping[str, Array]) -> None:
    for name, variable in variables.items():
        variable.assign(values[name])
