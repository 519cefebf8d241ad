"""From a raw sentence and a name to the classifier's Context, in stock TensorFlow ops.

TF Serving cannot run MeCab, so a text is split into the likeliest words of the model's vocabulary.

A batch of texts is held as two flat tensors, as in a RaggedTensor: `codes` has the code points of
all the texts, and text i is `codes[splits[i]:splits[i + 1]]`.
"""

import functools
import unicodedata
from typing import Any

import numpy as np

from classdict_tf.classifier.encoding import UNKNOWN
from classdict_tf.classifier.tables import Tensor
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.text.normalising import fold

# Words up to this many characters are looked up in the vocabulary. Longer ones are rare, and each
# extra character costs one more look-up at every position.
_LONGEST_WORD = 8
_MAX_NAME = 100  # Only this many characters of a name are read, which bounds a request's work.
_HASH_BASE = 1_000_003  # A prime, for the polynomial hash in `_find`.

# The tokenizer minimises the total cost of a text's words. Costs are negative log-probabilities.
_WORD_COST = 2.0  # Added to each word, so that fewer and longer words are preferred.
_RUN_COST = 4.0  # For ending a word inside a run of katakana, Latin letters or digits.
_UNKNOWN_COST = 22.0  # Above the cost of any known word, so an unknown word is the last resort.

# The context is cut to a number of characters before it is tokenised.
_CHARACTERS_PER_WORD = 4  # Few stretches of text have longer words on average.
_MAX_REACH = 250  # The most characters on each side of the name. It bounds the tokenizer's passes.

_TABLE_SIZE = 0x10000  # Characters are normalised within Unicode's Basic Multilingual Plane.
_KANA_END = 0x3100  # The first code point after hiragana and katakana.
_SURROGATES = range(0xD800, 0xE000)
_SPACE, _DROPPED = 32, 0  # Code points. `_DROPPED` marks a character that is to be removed.
_VOICING_MARKS = "\u3099\u309a"  # The combining dakuten and handakuten.
# Scripts whose characters form runs, each as ranges from a first character to a last one.
_RUN_SCRIPTS = (
    [("ァ", "ヺ"), ("ー", "ー")],
    [("A", "Z"), ("a", "z")],
    [("0", "9")],
)


def split_context(
    vocabulary: Tensor, sentence: Tensor, name: Tensor, words: int
) -> tuple[Tensor, Tensor, Tensor]:
    """The words before the name's first occurrence, its own, and those after it.

    A name that is not in its sentence stands alone. `vocabulary` is the encoder's table. Only
    about `words` words are kept on each side, so that a long sentence costs little.
    """
    reach = min(_CHARACTERS_PER_WORD * words, _MAX_REACH)
    codes, splits = _fold(tf.concat([sentence, _trimmed(name)], 0))
    (first, name_first), (end, name_end) = (tf.split(x, 2) for x in (splits[:-1], splits[1:]))
    size = tf.minimum(name_end - name_first, _MAX_NAME)
    start = _find(codes, first, end, name_first, size)
    is_found = start <= end
    starts = [tf.maximum(start - reach, first), name_first, start + size]
    stops = [start, name_first + size, tf.minimum(start + size + reach, end)]
    for side in (0, 2):  # Before and after the name.
        starts[side], stops[side] = (tf.where(is_found, x[side], 0) for x in (starts, stops))
    kept = _ranges(tf.concat(starts, 0), tf.concat(stops, 0))
    text = _tokenize(vocabulary, tf.gather(codes, kept.rt_dense_values), kept.rt_nested_splits)
    before, name, after = tf.split(text, 3)
    return before, name, after


def _trimmed(text: Tensor) -> Tensor:
    return tf.strings.regex_replace(text, r"^[\s\pZ]+|[\s\pZ]+$", "")


def _ranges(starts: Tensor, stops: Tensor) -> Any:
    """Concatenates `range(start, stop)` for each pair. Returns the splits, then the values."""
    return tf.raw_ops.RaggedRange(starts=starts, limits=stops, deltas=1, Tsplits=tf.int32)


def _decode(text: Tensor) -> tuple[Tensor, Tensor]:
    """Code points, and where each text starts among them. Bytes that are not UTF-8 are dropped."""
    splits, codes = tf.raw_ops.UnicodeDecode(
        input=text, input_encoding="UTF-8", errors="ignore", Tsplits=tf.int32
    )
    return codes, splits


def _encode(codes: Tensor, splits: Tensor) -> Tensor:
    return tf.raw_ops.UnicodeEncode(
        input_values=codes, input_splits=splits, output_encoding="UTF-8"
    )


def _look_up(table: Array, codes: Tensor) -> Tensor:
    """The table's value for each code point, or 0 for one beyond the table."""
    return tf.gather(np.append(table, 0).astype(np.int32), tf.minimum(codes, len(table)))


def _fold(text: Tensor) -> tuple[Tensor, Tensor]:
    """Normalises texts as `text.normalising.fold` does, and returns their codes and splits.

    A character that `fold` would expand to several is left as it is.
    """
    codes, splits = _decode(text)
    codes += _look_up(_folding_shifts(), codes)
    # A mark that opens a text has no kana before it, whatever the previous text ends in.
    opens = tf.math.unsorted_segment_sum(tf.ones_like(splits), splits, tf.size(codes) + 1)
    following = tf.where(opens > 0, 0, tf.pad(codes, [[0, 1]]))[1:]
    for mark in _VOICING_MARKS:
        shift = tf.where(following == ord(mark), _look_up(_voicing_shifts(mark), codes), 0)
        codes = tf.where(tf.pad(shift, [[1, 0]])[:-1] != 0, _DROPPED, codes + shift)
    return _keep(codes, splits, codes != _DROPPED)


@functools.cache
def _folding_shifts() -> Array:
    """For each code point, what to add to it to get its normalised form."""
    shifts = np.zeros(_TABLE_SIZE, int)
    for code in [*range(_SURROGATES.start), *range(_SURROGATES.stop, _TABLE_SIZE)]:
        folded = " " if chr(code).isspace() else fold(chr(code))
        if len(folded) <= 1:
            shifts[code] = (ord(folded) if folded else _DROPPED) - code
    return shifts


def _voicing_shifts(mark: str) -> Array:
    """For each code point, what to add to it when `mark` follows, or 0 if they do not combine."""
    voiced = (unicodedata.normalize("NFC", chr(code) + mark) for code in range(_KANA_END))
    return np.array([ord(c) - code if len(c) == 1 else 0 for code, c in enumerate(voiced)])


def _keep(codes: Tensor, splits: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """The codes and splits of the texts, with only the characters where `wanted` is true."""
    earlier = tf.pad(tf.cumsum(tf.cast(wanted, tf.int32)), [[1, 0]])
    return tf.gather(codes, tf.where(wanted)[:, 0]), tf.gather(earlier, splits)


def _find(codes: Tensor, first: Tensor, end: Tensor, name: Tensor, size: Tensor) -> Tensor:
    """For each row, the index in `codes` of the name's first occurrence, or `end + 1` if none.

    The sentence is `codes[first:end]`, and the name is `codes[name:name + size]`.
    It compares 64-bit rolling hashes, so its memory is linear in the batch's text.
    """
    base = tf.fill([tf.size(codes) + 1], tf.constant(_HASH_BASE, tf.int64))
    powers = tf.math.cumprod(base)
    sums = tf.pad(tf.cumsum(tf.cast(codes, tf.int64) * powers[:-1]), [[1, 0]])
    splits, places = _ranges(first, tf.maximum(end - size + 1, first))
    rows = tf.searchsorted(splits[1:], tf.range(tf.size(places)), "right")
    own, length = tf.gather(name, rows), tf.gather(size, rows)

    def hashed(start: Tensor, other: Tensor) -> Tensor:
        """The hash at `start`, multiplied by the power at `other` so that the two compare."""
        return (tf.gather(sums, start + length) - tf.gather(sums, start)) * tf.gather(powers, other)

    matching = tf.where(hashed(places, own) == hashed(own, places), rows, -1)
    return tf.minimum(tf.math.unsorted_segment_min(places, matching, tf.size(first)), end + 1)


def _tokenize(vocabulary: Tensor, codes: Tensor, splits: Tensor) -> Tensor:
    """Returns each text as a string with a space before each word."""
    count = tf.size(codes)
    here = tf.range(count)
    script = tf.pad(_look_up(_script_numbers(), codes), [[1, 1]])
    text_end = tf.gather(splits, tf.searchsorted(splits, here, "right"))
    # An edge inside a run of katakana, Latin letters or digits is a poor place to end a word.
    in_run = (script[1:] == script[:-1]) & (script[1:] > 0)
    free_edges = tf.cast(tf.where(~in_run)[:, 0], tf.int32)
    run_end = tf.minimum(
        tf.gather(free_edges, tf.searchsorted(free_edges, here, "right")), text_end
    )

    # The candidate words, [characters, _LONGEST_WORD]: every length from every position.
    characters = _encode(codes, tf.range(count + 1))
    offsets = tf.pad(tf.cumsum(tf.strings.length(characters)), [[1, 0]])
    ends = tf.minimum(here[:, None] + tf.range(1, _LONGEST_WORD + 1), text_end[:, None])
    sizes = tf.gather(offsets, ends) - offsets[:-1, None]
    starts = tf.broadcast_to(offsets[:-1, None], tf.shape(sizes))
    pieces = tf.strings.substr(tf.strings.reduce_join(characters), starts, sizes)
    # Ids follow frequency, so by Zipf's law a word costs about the logarithm of its id.
    ids = vocabulary.lookup(pieces)
    costs = tf.math.log(tf.cast(ids, tf.float32)) + _WORD_COST
    cuts_run = tf.gather(in_run, ends) & (ends < text_end[:, None])
    costs += tf.where(cuts_run, _RUN_COST, 0.0)
    costs = tf.where(ids != UNKNOWN, costs, np.inf)
    # One more candidate at each position: an unknown word that goes to the end of the run.
    costs = tf.pad(costs, [[0, 0], [0, 1]], constant_values=_UNKNOWN_COST)
    ends = tf.concat([ends, run_end[:, None]], 1)
    following = tf.concat([_cheapest_ends(costs, ends, text_end), [count]], 0)

    # Words start where a text does, and where a word ends. Each pass doubles the reach of a jump.
    is_start = tf.math.unsorted_segment_sum(tf.ones_like(splits), splits, count + 1)
    for _ in range(_MAX_REACH.bit_length()):
        is_start = tf.minimum(
            is_start + tf.math.unsorted_segment_sum(is_start, following, count + 1), 1
        )
        following = tf.gather(following, following)
    spaced = tf.reshape(tf.stack([is_start[:-1] * _SPACE, codes], 1), [-1])
    return _encode(*_keep(spaced, 2 * splits, spaced != _DROPPED))


def _script_numbers() -> Array:
    """For each code point, the number of its script in `_RUN_SCRIPTS`, from 1, or else 0."""
    numbers = np.zeros(_KANA_END, int)
    for number, ranges in enumerate(_RUN_SCRIPTS, 1):
        for first, last in ranges:
            numbers[ord(first) : ord(last) + 1] = number
    return numbers


def _cheapest_ends(costs: Tensor, ends: Tensor, text_end: Tensor) -> Tensor:
    """For each character, where its word ends on the cheapest way to the end of its text.

    `costs` and `ends` are [characters, words that start there]. All characters of the batch are
    updated at once, until nothing changes.
    """
    onward = tf.where(ends < text_end[:, None], ends, tf.size(text_end))

    def totals(best: Tensor) -> Tensor:
        return costs + tf.gather(tf.pad(best, [[0, 1]]), onward)

    best, _ = tf.while_loop(
        lambda best, last: tf.reduce_any(best != last),
        lambda best, _: (tf.reduce_min(totals(best), 1), best),
        (costs[:, -1] * np.inf, costs[:, -1]),
        shape_invariants=(tf.TensorShape([None]),) * 2,
    )
    return tf.gather(ends, tf.argmin(totals(best), 1), batch_dims=1)
