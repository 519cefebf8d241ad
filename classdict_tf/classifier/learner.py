"""A classifier's loss and optimiser, compiled for one training set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier import objectives
from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.encoding import Tensor
from classdict_tf.classifier.network import NEIGHBOUR_VOTES
from classdict_tf.classifier.votes import neighbour_votes
from classdict_tf.quiet_tensorflow import keras, tf
from classdict_tf.settings import Training

_ROWS_AT_ONCE = 1024


class Learner:
    """Its rows are the labelled sentences and then, for the default model, the frames."""

    def __init__(
        self,
        classifier: Classifier,
        data: objectives.TrainingSet,
        settings: Training,
        frames: Sequence[objectives.Frame] = (),
    ) -> None:
        self.classifier, self.data, self.settings = classifier, data, settings
        self._network, self._is_paper = classifier.network, classifier.settings.model == "paper"
        self.meaning = classifier.meaning_odds([context.names for context in data.contexts])
        if self._is_paper:
            self.targets, frames = objectives.paper_targets(data), ()
        else:
            self.targets = objectives.reward_targets(
                data, frames, self.meaning, classifier.objective
            )
        self.labels = np.array([*data.labels, *(index for _, index in frames)])
        self.frame_rows = np.arange(len(data.labels), len(self.labels))
        self._inputs = classifier.encoder(*as_tensors([*data.contexts, *(c for c, _ in frames)]))
        self._lengths = tf.math.count_nonzero(self._inputs["words"], axis=1)
        self._optimizer = keras.optimizers.Adam(settings.learning_rate)
        self._optimizer.build(self._network.trainable_weights)
        self._start = [variable.numpy() for variable in self.state]
        rows, batches = (tf.TensorSpec([None] * rank, tf.int64) for rank in (1, 2))
        self._steps = tf.function(
            self._train, input_signature=[batches, tf.TensorSpec([None, None])]
        )
        self._evaluate = tf.function(lambda rows: self._losses(rows, False), input_signature=[rows])

    @property
    def state(self) -> list[Any]:
        """Every variable that training changes, dropout's seed included."""
        dropout = self._network.get_layer("dropout").variables
        return [*self._network.trainable_weights, *self._optimizer.variables, *dropout]

    def reset(self) -> None:
        for variable, value in zip(self.state, self._start, strict=True):
            variable.assign(value)
        if not self._is_paper:
            (table,) = self._network.get_layer(NEIGHBOUR_VOTES).weights
            table.assign(tf.zeros_like(table))

    def fit_neighbours(self, rows: Array) -> None:
        """The default model's last step of training. Frames have no reward, and are left out."""
        if self._is_paper:
            return
        rows, objective = np.setdiff1d(rows, self.frame_rows), self.classifier.objective
        votes = neighbour_votes(
            self._inputs["neighbours"].numpy()[rows],
            self.data.rewards(objective)[rows],
            self.evaluate(rows)[1] + self.meaning[rows],
        )
        self._network.get_layer(NEIGHBOUR_VOTES).set_weights([objective.neighbour_weight * votes])

    def train(self, rows: Array, steps: int, random: np.random.Generator) -> float:
        """Takes steps on class-balanced batches of `rows`, and returns the mean loss."""
        labels = self.labels[rows]
        batches = objectives.balanced_batches(labels, steps, self.settings.batch_size, random)
        # The paper trains for balanced classes. The default model's weights undo the balancing.
        weights = self._shares(labels)[batches] ** (not self._is_paper)
        return float(self._steps(rows[batches], weights))

    def evaluate(self, rows: Array) -> tuple[float, Array]:
        """The loss, and log-probabilities [rows, classes]."""
        parts = map(self._evaluate, np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1))
        losses, odds = map(np.concatenate, zip(*parts, strict=True))
        weights = 1 / self._shares(self.labels[rows]) if self._is_paper else None
        return float(np.average(losses, weights=weights)), odds

    def _shares(self, labels: Array) -> Array:
        return objectives.label_shares(labels, self.targets.shape[1])[labels]

    def _losses(self, rows: Tensor, training: bool) -> tuple[Tensor, Tensor]:
        inputs = {name: tf.gather(values, rows) for name, values in self._inputs.items()}
        inputs["words"] = inputs["words"][:, : tf.reduce_max(tf.gather(self._lengths, rows))]
        odds = tf.nn.log_softmax(self._network(inputs, training=training))
        targets = tf.gather(self.targets, rows)
        terms = -targets * odds if self._is_paper else tf.exp(odds) * (odds - targets)
        return tf.reduce_sum(terms, 1), odds

    def _train(self, batches: Tensor, row_weights: Tensor) -> Tensor:
        total, weights = 0.0, self._network.trainable_weights
        for step in tf.range(tf.shape(batches)[0]):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(self._losses(batches[step], True)[0] * row_weights[step])
            gradients = map(tf.convert_to_tensor, tape.gradient(loss, weights))
            self._optimizer.apply(list(gradients), weights)
            total += loss
        return total / tf.cast(tf.shape(batches)[0], tf.float32)
