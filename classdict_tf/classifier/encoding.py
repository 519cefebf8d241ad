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
        left, middle, right = (self._ids(part) for part in (before, name, after))
        if self._is_paper:
            return {"words": self._window(left, middle, right)}
        marker = tf.RaggedTensor.from_tensor(tf.fill([tf.shape(name)[0], 1], NAME))
        last = middle.row_splits[1:] * tf.sign(middle.row_lengths())
        return {
            "words": self._window(left, marker, right),
            "head": tf.gather(tf.concat([[PADDING], middle.values], 0), last),
            "spelling": _spelling(name, english),
        }

    def _ids(self, text: Tensor) -> Tensor:
        words = tf.strings.split(text)
        return words.with_values(self.table.lookup(words.values))

    def _window(self, left: Tensor, middle: Tensor, right: Tensor) -> Tensor:
        a, b, c = (part.row_lengths()[:, None] for part in (left, middle, right))
        room = tf.maximum(self._max_length - b, 0)
        skipped = a - tf.minimum(a, tf.maximum(room // 2, room - c))
        longest = tf.reduce_max(tf.concat([(a + b + c)[:, 0], [1]], 0))
        at = skipped + tf.range(tf.minimum(longest, self._max_length))
        # One gather from all three parts' words, laid end to end behind a PADDING.
        values = tf.concat([[PADDING], left.values, middle.values, right.values], 0)
        index, base = tf.zeros_like(at), tf.constant(1, tf.int64)
        for part, length in ((left, a), (middle, b), (right, c)):
            index = tf.where(
                (at >= 0) & (at < length), base + part.row_starts()[:, None] + at, index
            )
            at, base = at - length, base + part.row_splits[-1]
        return tf.gather(values, index)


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
