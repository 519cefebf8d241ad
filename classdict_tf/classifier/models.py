"""The Keras models that decide a name's class: the paper's, and the default one around it.

Each takes string tensors: `name` and `english` [names], and `before` and `after` [sentences] with
int32 `owners`, the name that each sentence is of. Every name has a sentence, which may be empty.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.classifier.encoding import ContextEncoder, SentenceEncoder
from classdict_tf.classifier.spelling import Spelling
from classdict_tf.classifier.tables import Linear, SparseLinear, Tensor
from classdict_tf.lexicon.word_classes import FORMS
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import keras, tf

PREDICTED_FORMS = [form for form in FORMS if form != "male"]  # Stand-ins are male unless marked.


class Calibration(NamedTuple):
    """The weights that turn logits into calibrated probabilities. Training fits them."""

    name: float = 1.0  # The weight of the logits from the name's spelling.
    context: float = 1.0  # The weight of one sentence's logits.
    growth: float = 0.0  # n sentences weigh as much as n ** growth independent ones.


def pool(values: Tensor, owners: Tensor, counted: Tensor, growth: Tensor = 0.0) -> Tensor:
    """[names, classes]: the mean of each name's rows, times their number to the power `growth`.

    `counted` is float32 [rows, 1], with 0 for a row that is left out.
    """
    counts = tf.maximum(tf.math.segment_sum(counted, owners), 1.0)
    return tf.math.segment_sum(values * counted, owners) * counts ** (growth - 1.0)


def combine(
    name: Tensor, sentences: Tensor, owners: Tensor, counted: Tensor, weights: Calibration
) -> Tensor:
    """Log-probabilities [names, classes], from a name's own logits and its sentences'.

    The CNN learns from balanced classes, so its logits are likelihoods, which add to the name's.
    """
    context = pool(sentences, owners, counted, weights.growth)
    return tf.nn.log_softmax(weights.name * name + weights.context * context)


def scores_of(
    log_probabilities: Tensor, gains: Tensor, leeway: Tensor, meaning_weight: float
) -> Tensor:
    """[names, classes]: the class with the highest score is chosen. `leeway` is as in Gains."""
    gaps = tf.reduce_max(log_probabilities, 1, keepdims=True) - log_probabilities
    is_allowed = gaps <= tf.gather(leeway, tf.argmax(log_probabilities, 1))
    return tf.where(is_allowed, meaning_weight * log_probabilities + gains, -np.inf)


class _Model(keras.Model):  # type: ignore[misc]
    """The base of both models. Each returns a dict of tensors:

    - `log_probabilities` [names, classes]
    - `scores` [names, classes], whose highest gives the class
    - `support` [sentences, classes]: the CNN's logits
    - `forms` [names, PREDICTED_FORMS]: logits
    """

    def __init__(self, name: str, network: Any, calibration: Calibration) -> None:
        super().__init__(name=name)
        self.network, self.calibration = network, calibration
        self.built = True

    @property
    def tables(self) -> list[Any]:
        return [layer.table for layer in self.layers if hasattr(layer, "table")]


class PaperModel(_Model):
    """The published network, with the mean of its logits over a name's sentences."""

    def __init__(
        self, network: Any, words: Sequence[str], max_length: int, calibration: Calibration
    ) -> None:
        super().__init__("paper", network, calibration)
        self.encoder = SentenceEncoder(words, max_length)

    def call(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        owners = inputs["owners"]
        name = tf.gather(inputs["name"], owners)
        logits = self.network(self.encoder(inputs["before"], name, inputs["after"]))
        log_probabilities = combine(
            0.0, logits, owners, tf.ones_like(logits[:, :1]), self.calibration
        )
        forms = tf.zeros([tf.size(inputs["name"]), len(PREDICTED_FORMS)])
        return {
            "log_probabilities": log_probabilities,
            "scores": log_probabilities,
            "support": logits,
            "forms": forms,
        }


class Gains(NamedTuple):
    """How much better each class should translate a sentence. gains.py fits them."""

    linear: Linear  # From the words beside a name to each class's gain in translation.
    # float32 [likeliest class, other class]: the most logits by which a chosen class may trail.
    leeway: Array


class Parts(NamedTuple):
    """What the default model has besides the network."""

    tags: tuple[Array, Array]  # UniDic's tags, as `spelling.tag_table` gives them.
    name: Linear  # From a name's spelling to logits of the classes, and then of the forms.
    gains: Gains
    has_form: Array  # bool [classes, PREDICTED_FORMS]: whether a class's names can have it.


class DefaultModel(_Model):
    """The network reads a name's sentences, and a linear layer reads the name."""

    def __init__(
        self,
        network: Any,
        words: Sequence[str],
        max_length: int,
        calibration: Calibration,
        parts: Parts,
        meaning_weight: float,
    ) -> None:
        super().__init__("classdict", network, calibration)
        self.encoder, self.spelling = ContextEncoder(words, max_length), Spelling(parts.tags)
        self.name_logits = SparseLinear(parts.name, "name_logits")
        self.translation_gain = SparseLinear(parts.gains.linear, "translation_gain")
        self._leeway, self._meaning_weight = parts.gains.leeway, meaning_weight
        self._form_masks = np.where(parts.has_form, 0, -np.inf).astype(np.float32)

    def call(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        owners = inputs["owners"]
        words, neighbours = self.encoder(inputs["before"], inputs["after"])
        logits = self.network(words)
        own = self.name_logits(self.spelling(inputs["name"], inputs["english"]))
        name, forms = tf.split(own, [-1, len(PREDICTED_FORMS)], 1)
        # A sentence whose only word is the name has no context, so it is not counted.
        counted = tf.reduce_sum(tf.cast(words[:, 1:2] > 0, tf.float32), 1, keepdims=True)
        log_probabilities = combine(name, logits, owners, counted, self.calibration)
        gain = pool(self.translation_gain(neighbours), owners, counted)
        scores = scores_of(log_probabilities, gain, self._leeway, self._meaning_weight)
        forms += tf.gather(self._form_masks, tf.argmax(scores, 1))
        return {
            "log_probabilities": log_probabilities,
            "scores": scores,
            "support": logits,
            "forms": forms,
        }
