"""The Keras models that decide a name's class: the paper's, and the default one around it.

Each takes string tensors: `name` and `english` [names], and `before` and `after` [sentences] with
int32 `owners`, the name that each sentence is of. Every name has a sentence, which may be empty.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.classifier.encoding import ContextEncoder, SentenceEncoder
from classdict_tf.classifier.spelling import Spelling, Tags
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


class Outputs(NamedTuple):
    """What both models return."""

    log_probabilities: Tensor  # [names, classes]
    scores: Tensor  # [names, classes]: the highest gives the class.
    support: Tensor  # [sentences, classes]: the CNN's logits.
    forms: Tensor  # [names, PREDICTED_FORMS]: logits.


class _Model(keras.Model):  # type: ignore[misc]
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

    def call(self, inputs: dict[str, Tensor]) -> Outputs:
        owners = inputs["owners"]
        name = tf.gather(inputs["name"], owners)
        logits = self.network(self.encoder(inputs["before"], name, inputs["after"]))
        log_probabilities = combine(
            0.0, logits, owners, tf.ones_like(logits[:, :1]), self.calibration
        )
        forms = tf.zeros([tf.size(inputs["name"]), len(PREDICTED_FORMS)])
        return Outputs(log_probabilities, scores=log_probabilities, support=logits, forms=forms)


class Parts(NamedTuple):
    """What the default model has besides the network."""

    tags: Tags
    names: Linear  # From a name's spelling to logits of the classes, and then of the forms.
    gains: Linear  # From the words beside a name to each class's gain in translation.
    has_form: Array  # bool [classes, PREDICTED_FORMS]: whether a class's names can have it.

    def arrays(self) -> dict[str, Array]:
        arrays = {"has_form": self.has_form}
        for part in ("tags", "names", "gains"):
            fields = getattr(self, part)._asdict()
            arrays |= {f"{part}.{field}": array for field, array in fields.items()}
        return arrays

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> "Parts":
        def read(part: str, kind: Any) -> Any:
            return kind(**{field: arrays[f"{part}.{field}"] for field in kind._fields})

        names, gains = read("names", Linear), read("gains", Linear)
        return cls(read("tags", Tags), names, gains, arrays["has_form"])


class DefaultModel(_Model):
    """The network reads a name's sentences, and a linear layer reads the name."""

    def __init__(
        self,
        network: Any,
        words: Sequence[str],
        max_length: int,
        calibration: Calibration,
        parts: Parts,
    ) -> None:
        super().__init__("classdict", network, calibration)
        self.encoder, self.spelling = ContextEncoder(words, max_length), Spelling(parts.tags)
        self.name_logits = SparseLinear(parts.names, "name_logits")
        self.translation_gain = SparseLinear(parts.gains, "translation_gain")
        self._form_masks = np.where(parts.has_form, 0, -np.inf).astype(np.float32)

    def call(self, inputs: dict[str, Tensor]) -> Outputs:
        owners = inputs["owners"]
        words, neighbours = self.encoder(inputs["before"], inputs["after"])
        logits = self.network(words)
        own = self.name_logits(self.spelling(inputs["name"], inputs["english"]))
        name, forms = tf.split(own, [-1, len(PREDICTED_FORMS)], 1)
        # A sentence whose only word is the name has no context, so it is not counted.
        counted = tf.reduce_sum(tf.where(words[:, 1:2] > 0, 1.0, 0.0), 1, keepdims=True)
        log_probabilities = combine(name, logits, owners, counted, self.calibration)
        scores = log_probabilities + pool(self.translation_gain(neighbours), owners, counted)
        forms += tf.gather(self._form_masks, tf.argmax(scores, 1))
        return Outputs(log_probabilities, scores=scores, support=logits, forms=forms)
