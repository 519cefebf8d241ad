"""From strings to the network's inputs, in stock TensorFlow ops that an export can hold."""

from collections.abc import Sequence
from typing import Any

from classdict_tf.quiet_tensorflow import tf
from classdict_tf.settings import Network

Tensor = Any  # TensorFlow has no type information.
PADDING, UNKNOWN, NAME, FIRST_WORD = range(4)
SPELLING_BUCKETS = 1 << 13
# Each feature of a name's spelling is what one pattern leaves of its Japanese or its English.
_JAPANESE_FEATURES = [r"^.*(.)$", r"^.*(..)$", r"^(.).*$", r"^(..).*$"]
_ENGLISH_FEATURES = [r"^.* (\S+)$", r"^(\S+) .*$", r"^.*(.)$", r"^.*(...)$"]
_SCRIPTS = [(r"\p{Han}", "h"), (r"[\p{Katakana}ー]+", "k"), (r"\p{Hiragana}+", "g")]
SPELLING_FEATURES = len(_JAPANESE_FEATURES) + len(_ENGLISH_FEATURES) + 1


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
        return {"words": tf.gather(ids, self._window(starts, lengths, padding)), **inputs}

    def _window(self, starts: list[Tensor], lengths: list[Tensor], padding: Tensor) -> Tensor:
        """Indices [batch, time] of the words to read, given each part's place [batch, 1]."""
        left, middle, right = lengths
        room = tf.maximum(self._max_length - middle, 0)
        kept = tf.minimum(left, tf.maximum(room // 2, room - right))
        time = tf.clip_by_value(tf.reduce_max(left + middle + right), 1, self._max_length)
        at = tf.range(time) - kept  # 0 is the name's first word.
        beyond = at - middle
        index = tf.where(beyond < right, starts[2] + beyond, padding)
        index = tf.where(beyond < 0, starts[1] + at, index)
        return tf.where(at < 0, starts[0] + left + at, index)


def _spelling(name: Tensor, english: Tensor) -> Tensor:
    """int64 [batch, SPELLING_FEATURES]: hash buckets."""
    replace = tf.strings.regex_replace
    name, english = replace(name, r"\s", ""), tf.strings.lower(english)
    scripts = name
    for pattern, letter in _SCRIPTS:
        scripts = replace(scripts, pattern, letter)
    features = [replace(name, pattern, r"\1") for pattern in _JAPANESE_FEATURES]
    features += [replace(english, pattern, r"\1") for pattern in _ENGLISH_FEATURES]
    buckets = tf.strings.to_hash_bucket_fast(tf.stack([*features, scripts], 1), SPELLING_BUCKETS)
    return (buckets + tf.range(SPELLING_FEATURES, dtype=tf.int64) * 911) % SPELLING_BUCKETS
