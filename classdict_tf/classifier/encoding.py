"""From a sentence's tokens to word ids, in stock TensorFlow ops that an export can hold."""

import sys
from collections.abc import Sequence

import numpy as np

from classdict_tf.classifier.contexts import REACH
from classdict_tf.classifier.tables import Tensor, hash_table
from classdict_tf.runtime.quiet_tensorflow import keras, tf

PADDING, UNKNOWN, NAME, FIRST_WORD = range(4)
# A feature of a name's neighbours is the words at some places. The name's own place is 0.
_LEFT, _RIGHT = [[-1], [-2], [-2, -1], [-3, -2, -1]], [[1], [2], [1, 2], [1, 2, 3], [1, 2, 3, 4]]
NEIGHBOUR_FEATURES = [*_LEFT, *_RIGHT, [-1, 1], [-1, 1, 2], [-2, -1, 1]]
_PLACES = sorted({0}.union(*NEIGHBOUR_FEATURES))
# A feature's key is a polynomial hash. A weight is below _PRIME, so that its products with word ids
# add up within int64. Stored classifiers hold the keys, so neither number may change.
_PRIME, _BASE = (1 << 35) - 31, 7919


class _Encoder(keras.layers.Layer):  # type: ignore[misc]
    """What the two models' encoders share. Their inputs are tokens with spaces between them."""

    REACH = sys.maxsize

    def __init__(self, words: Sequence[str], max_length: int) -> None:
        super().__init__(name="encoder")
        self._max_length = max_length
        self.reach = min(max_length, self.REACH)  # The most words read on one side of a name.
        self.table = hash_table(
            tf.constant(words), tf.range(FIRST_WORD, FIRST_WORD + len(words)), UNKNOWN
        )

    def _split(self, *parts: Tensor) -> tuple[Tensor, list[Tensor], list[Tensor]]:
        """All the tokens, and each part's starts and lengths among them, [batch, 1].

        The parts are split by one op, because a small request's time depends on the number of ops.
        """
        places, tokens, _ = tf.raw_ops.StringSplitV2(input=tf.concat(parts, 0), sep="")
        rows = tf.cast(places[:, 0], tf.int32)
        counts = tf.raw_ops.UnsortedSegmentSum(
            data=tf.ones_like(rows), segment_ids=rows, num_segments=len(parts) * tf.size(parts[0])
        )
        starts = tf.cumsum(counts, exclusive=True)
        starts, lengths = (tf.unstack(tf.reshape(x, [len(parts), -1, 1])) for x in (starts, counts))
        return tokens, starts, lengths

    def _window(self, left: Tensor, middle: Tensor, right: Tensor) -> Tensor:
        """The places [batch, time] to read, given each part's length. The name starts at 0."""
        room = tf.maximum(self._max_length - middle, 0)
        kept = tf.minimum(left, tf.maximum(room // 2, room - right))
        time = tf.clip_by_value(tf.reduce_max(left + middle + right), 1, self._max_length)
        return tf.range(time) - kept


class SentenceEncoder(_Encoder):
    """The paper's input: int32 [batch, time], the sentence with the name's own words in it.

    The paper does not say what a word with no vector gets. It gets NAME's vector, which shows the
    CNN where a new name stands.
    """

    def call(self, before: Tensor, name: Tensor, after: Tensor) -> Tensor:
        tokens, starts, lengths = self._split(before, name, after)
        ids = self.table.lookup(tokens)
        ids = tf.concat([tf.where(ids == UNKNOWN, NAME, ids), [PADDING]], 0)
        return tf.gather(ids, _indices(self._window(*lengths), starts, lengths, tf.size(tokens)))


class ContextEncoder(_Encoder):
    """The default model's input: the words near the name, with NAME in its place.

    It also gives int64 [batch, NEIGHBOUR_FEATURES], the keys of the name's neighbours.
    """

    REACH = REACH

    def call(self, before: Tensor, after: Tensor) -> tuple[Tensor, Tensor]:
        tokens, (first, second), (left, right) = self._split(before, after)
        ids, padding = tf.concat([self.table.lookup(tokens), [PADDING, NAME]], 0), tf.size(tokens)
        near = tf.minimum(left, REACH)
        starts, lengths = (
            [first + left - near, padding + 1, second],
            [near, 1, tf.minimum(right, REACH)],
        )
        window = self._window(*lengths)
        places = tf.concat([tf.zeros_like(near) + _PLACES, window], 1)
        words = tf.gather(ids, _indices(places, starts, lengths, padding))
        return words[:, len(_PLACES) :], _neighbours(words[:, : len(_PLACES)])


def _indices(
    places: Tensor, starts: list[Tensor], lengths: list[Tensor], padding: Tensor
) -> Tensor:
    """The token index of the word at each of `places`, or `padding` outside the sentence.

    `starts` and `lengths` are [batch, 1], for the words before the name, in it and after it.
    """
    within, beyond = places + lengths[0], places - lengths[1]
    index = tf.where(beyond < 0, starts[1] + places, starts[2] + beyond)
    index = tf.where(places < 0, starts[0] + within, index)
    return tf.where((within >= 0) & (beyond < lengths[2]), index, padding)


def _neighbours(words: Tensor) -> Tensor:
    """A key is a weighted sum of the ids of the words at _PLACES, so one product gives them all."""
    weights = np.zeros((len(_PLACES), len(NEIGHBOUR_FEATURES)), np.int64)
    for feature, places in enumerate(NEIGHBOUR_FEATURES):
        for place in [0, *places]:  # NAME, at 0, keeps the features apart.
            row = _PLACES.index(place)
            weights[row, feature] = pow(_BASE, len(_PLACES) * feature + row + 3, _PRIME)
    return tf.matmul(tf.cast(words, tf.int64), weights)
