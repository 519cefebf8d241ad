"""Training the classifier, with early stopping on held-out names."""

import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier import objectives
from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.encoding import Tensor
from classdict_tf.classifier.meaning import Meaning
from classdict_tf.classifier.summaries import Summaries
from classdict_tf.corpus.folds import hold_out, name_groups
from classdict_tf.errors import ClassdictError
from classdict_tf.files import replacing
from classdict_tf.parallel import progress
from classdict_tf.quiet_tensorflow import keras, tf
from classdict_tf.settings import Training

_MIN_STEPS = 20  # In an epoch, so that a small set is not stopped before it has been learnt.
_log = logging.getLogger(__name__)


class Learner:
    """A classifier's optimiser and loss, on one training set."""

    def __init__(
        self, classifier: Classifier, data: objectives.TrainingSet, settings: Training
    ) -> None:
        self._network, self._is_paper = classifier.network, classifier.settings.model == "paper"
        self._inputs = classifier.encoder(*as_tensors(data.contexts))
        self._lengths = tf.math.count_nonzero(self._inputs["words"], axis=1)
        if self._is_paper:
            targets = objectives.paper_targets(data)
        else:
            targets = objectives.reward_targets(
                data, Meaning(classifier.classes, classifier.embeddings)
            )
        self._targets = tf.constant(targets)
        # The paper trains for balanced classes. The default model's weights undo the balancing.
        shares = objectives.label_shares(data.labels)
        self._batch_weights = tf.constant(np.ones_like(shares) if self._is_paper else shares)
        self._held_out_weights = 1 / shares if self._is_paper else np.ones_like(shares)
        self._optimizer = keras.optimizers.Adam(settings.learning_rate)
        self._optimizer.build(self._network.trainable_weights)
        self.train: Callable[[Array], Tensor] = tf.function(self._train)
        self._evaluate = tf.function(lambda rows: self._losses(rows, training=False))

    @property
    def state(self) -> list[Any]:
        """Every variable that training changes, dropout's seed included."""
        dropout = self._network.get_layer("dropout").variables
        return [*self._network.trainable_weights, *self._optimizer.variables, *dropout]

    def evaluate(self, rows: Array) -> tuple[float, Array]:
        """The loss, and the predicted classes."""
        losses, logits = self._evaluate(rows)
        return float(np.average(losses, weights=self._held_out_weights[rows])), np.argmax(logits, 1)

    def _losses(self, rows: Tensor, training: bool) -> tuple[Tensor, Tensor]:
        inputs = {name: tf.gather(values, rows) for name, values in self._inputs.items()}
        inputs["words"] = inputs["words"][:, : tf.reduce_max(tf.gather(self._lengths, rows))]
        logits, targets = self._network(inputs, training=training), tf.gather(self._targets, rows)
        predicted = tf.nn.log_softmax(logits)
        terms = (
            -targets * predicted if self._is_paper else tf.exp(predicted) * (predicted - targets)
        )
        return tf.reduce_sum(terms, 1), logits

    def _train(self, batches: Tensor) -> Tensor:
        """Takes a step for each row of indices, and returns the mean loss."""
        total, weights = 0.0, self._network.trainable_weights
        for rows in batches:
            with tf.GradientTape() as tape:
                losses, _ = self._losses(rows, training=True)
                loss = tf.reduce_mean(losses * tf.gather(self._batch_weights, rows))
            gradients = map(tf.convert_to_tensor, tape.gradient(loss, weights))
            self._optimizer.apply(list(gradients), weights)
            total += loss
        return total / tf.cast(tf.shape(batches)[0], tf.float32)


def train(
    classifier: Classifier,
    data: objectives.TrainingSet,
    checkpoint: Path,
    logs: Path,
    settings: Training = Training(),
    seed: int = 1,
) -> None:
    """Leaves the best epoch's weights in the classifier. Resumes from `checkpoint` if it exists."""
    groups = name_groups([c.name for c in data.contexts], [c.english for c in data.contexts])
    if groups.max() < 1:
        raise ClassdictError("training needs examples of at least two names, to hold one out")
    is_held_out = hold_out(groups, settings.held_out_share, seed)
    held_out, training = np.flatnonzero(is_held_out), np.flatnonzero(~is_held_out)
    steps = max(math.ceil(len(training) / settings.batch_size), _MIN_STEPS)
    learner, weights = Learner(classifier, data, settings), classifier.network.trainable_weights
    losses, best = _resume(checkpoint, learner.state) if checkpoint.exists() else ([], [])

    with Summaries(logs, classifier, data, held_out) as summaries:
        for epoch in progress(range(len(losses), settings.epochs), "epochs"):
            if losses and epoch - np.argmin(losses) > settings.patience:
                break
            random = np.random.default_rng([seed, epoch])
            batches = objectives.balanced_batches(
                data.labels[training], steps, settings.batch_size, random
            )
            training_loss = float(learner.train(training[batches]))
            loss, predicted = learner.evaluate(held_out)
            if not math.isfinite(loss):
                raise ClassdictError("training diverged; lower --learning_rate")
            if loss < min(losses, default=math.inf):
                best = [weight.numpy() for weight in weights]
            losses.append(loss)
            summaries.epoch(epoch + 1, training_loss, loss, predicted)
            with replacing(checkpoint) as fresh, fresh.open("wb") as stream:
                np.savez(stream, *(variable.numpy() for variable in learner.state), *best, losses)

        for weight, value in zip(weights, best, strict=True):
            weight.assign(value)
        score = summaries.finish(len(losses), settings, seed, learner.evaluate(held_out)[1])
    chance = data.scores[held_out].mean()
    _log.info(
        "  kept epoch %d of %d; RIBES on held-out names %.4f (a random class: %.4f)",
        np.argmin(losses) + 1,
        len(losses),
        score,
        chance,
    )


def _resume(checkpoint: Path, state: list[Any]) -> tuple[list[float], list[Array]]:
    """Restores `state`. Returns each epoch's held-out loss, and the best epoch's weights."""
    with np.load(checkpoint) as stored:
        *values, losses = (stored[name] for name in stored.files)
    for variable, value in zip(state, values, strict=False):
        variable.assign(value)
    _log.info("  resuming after epoch %d", len(losses))
    return losses.tolist(), values[len(state) :]
