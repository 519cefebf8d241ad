"""From strings to the network's inputs, in stock TensorFlow ops that an export can hold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classdict_tf.quiet_tensorflow import tf
from classdict_tf.settings import Network

Tensor = Any  # TensorFlow has no type information.
PADDING, UNKNOWN, NAME, FIRST_WORD = range(4)
SPELLING_BUCKETS = 8191
# A feature of a name's spelling hashes some characters from an end of its Japanese or English.
_FIRST, _LAST = [0, 1, 2, 3], [-1, -2, -3, -4, -5]
_JAPANESE_FEATURES = [_LAST[:1], _LAST[:2], _FIRST[:1], _FIRST[:2]]
_ENGLISH_FEATURES = [_LAST[:1], _LAST[:3], _LAST, _FIRST]
_SCRIPT_EDGES = [1, 0x3040, 0x30A0, 0x3100]  # None, Latin, hiragana, katakana, kanji.
SPELLING_FEATURES = len(_JAPANESE_FEATURES) + len(_ENGLISH_FEATURES) + 1  # The last is scripts.
NEIGHBOUR_BUCKETS = 131071
# A feature of a name's neighbours hashes the words at some places. The name's own is 0.
_LEFT, _RIGHT = [[-1], [-2], [-2, -1], [-3, -2, -1]], [[1], [2], [1, 2], [1, 2, 3], [1, 2, 3, 4]]
NEIGHBOUR_FEATURES = [*_LEFT, *_RIGHT, [-1, 1], [-1, 1, 2], [-2, -1, 1]]
_PLACES = sorted({0}.union(*NEIGHBOUR_FEATURES))


class Encoder(tf.Module):  # type: ignore[misc]
    def __init__(self, words: Sequence[str], settings: Network) -> None:
        super().__init__()
        self._max_length, self._is_paper = settings.max_length, settings.model == "paper"
        ids = tf.range(FIRST_WORD, FIRST_WORD + len(words))
        self.table = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(tf.constant(words), ids), UNKNOWN
        )

    def __call__(
        self, before: Tensor, name: Tensor, after: Tensor, english: Tensor
    ) -> dict[str, Tensor]:
        """Takes the fields of Context, each string [batch].

        `words` is int32 [batch, time], a window of the sentence around the name. The paper's model
        reads the name's words in it; the default model reads NAME there, and the name apart.
        """
        # All three parts are split and looked up at once: for one sentence, time goes by ops.
        places, tokens, _ = tf.raw_ops.StringSplitV2(
            input=tf.concat([before, name, after], 0), sep=""
        )
        ids = tf.concat([self.table.lookup(tokens), [PADDING, NAME]], 0)
        padding = tf.size(tokens)
        rows = tf.cast(places[:, 0], tf.int32)
        counts = tf.raw_ops.UnsortedSegmentSum(
            data=tf.ones_like(rows), segment_ids=rows, num_segments=3 * tf.size(name)
        )
        lengths = tf.unstack(tf.reshape(counts, [3, -1, 1]))
        starts = tf.unstack(tf.reshape(tf.cumsum(counts, exclusive=True), [3, -1, 1]))
        inputs = {}
        if not self._is_paper:
            last = tf.where(lengths[1] > 0, starts[1] + lengths[1] - 1, padding)
            inputs = {"head": tf.gather(ids, last[:, 0]), "spelling": _spelling(name, english)}
            starts[1], lengths[1] = padding + 1, 1
            near = _indices(tf.constant(_PLACES), starts, lengths, padding)
            inputs["neighbours"] = _neighbours(tf.gather(ids, near))
        window = _indices(self._window(lengths), starts, lengths, padding)
        return {"words": tf.gather(ids, window), **inputs}

    def _window(self, lengths: list[Tensor]) -> Tensor:
        """The places [batch, time] to read. The name's first word is at 0."""
        left, middle, right = lengths
        room = tf.maximum(self._max_length - middle, 0)
        kept = tf.minimum(left, tf.maximum(room // 2, room - right))
        time = tf.clip_by_value(tf.reduce_max(left + middle + right), 1, self._max_length)
        return tf.range(time) - kept


def _indices(
    places: Tensor, starts: list[Tensor], lengths: list[Tensor], padding: Tensor
) -> Tensor:
    """Of the words at `places`, given each part's start and length [batch, 1]."""
    within, beyond = places + lengths[0], places - lengths[1]
    index = tf.where(beyond < 0, starts[1] + places, starts[2] + beyond)
    index = tf.where(places < 0, starts[0] + within, index)
    return tf.where((within >= 0) & (beyond < lengths[2]), index, padding)


def _neighbours(words: Tensor) -> Tensor:
    """int64 [batch, neighbour features]: hash buckets, from the ids of the words at _PLACES."""
    weights = np.zeros((len(_PLACES), len(NEIGHBOUR_FEATURES)), np.int64)
    for feature, places in enumerate(NEIGHBOUR_FEATURES):
        for place in [0, *places]:  # NAME, at 0, keeps the features apart.
            row = _PLACES.index(place)
            weights[row, feature] = pow(7919, len(_PLACES) * feature + row + 2, NEIGHBOUR_BUCKETS)
    return tf.matmul(tf.cast(words, tf.int64), weights) % NEIGHBOUR_BUCKETS


def _spelling(name: Tensor, english: Tensor) -> Tensor:
    """int32 [batch, SPELLING_FEATURES]: hash buckets."""
    texts = tf.concat([tf.strings.regex_replace(name, " ", ""), tf.strings.lower(english)], 0)
    splits, codes = tf.raw_ops.UnicodeDecode(input=texts, input_encoding="UTF-8", Tsplits=tf.int32)
    starts, ends, offsets = splits[:-1, None], splits[1:, None], _FIRST + _LAST
    places = tf.where([offset >= 0 for offset in offsets], starts, ends) + offsets
    places = tf.where((places >= starts) & (places < ends), places + 1, 0)
    ja, en = tf.split(tf.gather(tf.pad(codes, [[1, 0]]), places), 2)
    scripts = tf.raw_ops.Bucketize(input=ja, boundaries=_SCRIPT_EDGES)

    # A hash is a weighted sum of characters, so one product gives them all.
    columns = [(0, f) for f in _JAPANESE_FEATURES] + [(1, f) for f in _ENGLISH_FEATURES]
    weights = np.zeros((3, len(offsets), SPELLING_FEATURES), np.int32)
    for feature, (side, chosen) in enumerate([*columns, (2, _FIRST + _LAST[:1])]):
        for rank, offset in enumerate(chosen):
            weights[side, offsets.index(offset), feature] = pow(131, feature + rank + 1, 251) | 1
    sums = tf.matmul(tf.concat([ja, en, scripts], 1), weights.reshape(-1, SPELLING_FEATURES))
    return (sums + list(range(0, 911 * SPELLING_FEATURES, 911))) % SPELLING_BUCKETS
