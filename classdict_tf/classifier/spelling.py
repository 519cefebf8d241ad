"""The features of a name itself, in stock TensorFlow ops: its characters, English and tags.

They do not depend on how the name was tokenised. A feature is an int64 key: the number of its
template, above the hash of a piece of text or the tags of one or two pieces. Stored
classifiers hold these keys, so a new template goes at the end.
"""

import functools
from typing import NamedTuple

import numpy as np

from classdict_tf.classifier import jmnedict, unidic
from classdict_tf.classifier.tables import Tensor, hash_table
from classdict_tf.lexicon.kinds import cue_table, kinds
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.text.japanese import KANJI, KATAKANA

_VALUES = 1 << 48  # The size of the range of keys that each template has.
_MAX_BYTES = 300  # No real name is longer, so the rest of a name or its English is not read.
# A word's code has UniDic's bits, then its kind's number if it is a cue, and then JMnedict's bits.
_CUE_SHIFT, _KINDS, _TYPE_SHIFT = 16, 1 << 6, 22
_LONGEST_END = 8  # In characters.
# The texts that pieces are cut from. A foreign name's parts are those that ・ divides.
_NAME, _FIRST_PART, _LAST_PART, _FIRST_WORD, _LAST_WORD, _SHAPE, _ENGLISH_SHAPE = range(7)
# A name's shape has a sign for each kanji, and for each run of another script: 字字ア.
_SHAPES = {
    f"[{KATAKANA}]+": "ア",
    "[ぁ-ゖ]+": "あ",
    f"[{KANJI}]": "字",
    "[a-z]+": "a",
    "[A-Z]{2,}": "+",
    "[B-Z]": "A",
    "[0-9]+": "0",
}


class _Piece(NamedTuple):
    """Some characters of a text, as in a slice. It is empty if the text is too short for it."""

    text: int
    start: int = 0
    stop: int | None = None


class Feature(NamedTuple):
    """One piece of a name's text, the UniDic tags of two pieces, or what `Spelling` looks up."""

    group: str  # characters, english, tags, cue or types.
    template: str  # Features with one template share their weights.
    pieces: tuple[_Piece, ...] = ()
    masks: tuple[int, ...] = ()  # For tags: the bits of each piece's code that count.


def _text_features() -> list[Feature]:
    """The whole name, its suffixes, prefixes and n-grams, and the ends of its English."""
    whole = {"name": _NAME, "first part": _FIRST_PART, "last part": _LAST_PART, "shape": _SHAPE}
    japanese = [(template, _Piece(text)) for template, text in whole.items()]
    japanese += [("end", _Piece(_NAME, -size)) for size in range(1, _LONGEST_END + 1)]
    japanese += [("start", _Piece(_NAME, 0, size)) for size in range(1, 6)]
    japanese += [
        ("inside", _Piece(_NAME, at, at + size)) for size in (1, 2, 3) for at in range(12 - size)
    ]
    japanese += [("shape's end", _Piece(_SHAPE, -size)) for size in (1, 2, 3)]
    japanese += [("shape's start", _Piece(_SHAPE, 0, size)) for size in (1, 2, 3)]
    english = [("first word", _Piece(_FIRST_WORD)), ("last word", _Piece(_LAST_WORD))]
    english += [("English end", _Piece(_LAST_WORD, -size)) for size in (1, 2, 3)]
    english += [("English shape", _Piece(_ENGLISH_SHAPE, 0, stop)) for stop in (1, None)]
    groups = {"characters": japanese, "english": english}
    return [Feature(g, template, (piece,)) for g in groups for template, piece in groups[g]]


def _tag_features() -> list[Feature]:
    """What UniDic takes the name, its ends and its halves for, if it lists them as nouns."""
    likeliest, every = 0xFF << unidic.LIKELIEST, 0xFF
    people = unidic.SURNAME | unidic.GIVEN_NAME | unidic.FOREIGN_NAME
    name = _Piece(_NAME)
    single = [("likeliest", name, likeliest), ("possible", name, every)]
    single += [("may be", name, 1 << bit) for bit in range(8)]
    single += [("first part's", _Piece(_FIRST_PART), likeliest)]
    single += [("last part's", _Piece(_LAST_PART), likeliest)]
    for size in range(2, 8):
        single += [(f"start's {min(size, 4)}", _Piece(_NAME, 0, size), likeliest)]
        single += [(f"end's {min(size, 4)}", _Piece(_NAME, -size), likeliest)]
    single += [(f"stem's {size}", _Piece(_NAME, 0, -size), likeliest) for size in (1, 2, 3)]
    features = [Feature("tags", t, (piece, piece), (mask, mask)) for t, piece, mask in single]
    for size in (1, 2, 3, 4):  # A full name has no space to show where its surname ends.
        halves = _Piece(_NAME, 0, size), _Piece(_NAME, size)
        features += [
            Feature("tags", f"full name {size}", halves, (unidic.SURNAME, unidic.GIVEN_NAME)),
            Feature("tags", f"halves {size}", halves, (likeliest, likeliest)),
        ]
    parts = _Piece(_FIRST_PART), _Piece(_LAST_PART)
    return [*features, Feature("tags", "parts", parts, (people, people))]


FEATURES = [
    *_text_features(),
    *_tag_features(),
    *(Feature("cue", template) for template in ("cue's kind", "cue's size", "cue's stem")),
    Feature("types", "types"),
    *(Feature("types", "has type") for _ in jmnedict.TYPES),
]


def hashes(texts: Tensor) -> Tensor:
    return tf.strings.to_hash_bucket_fast(texts, _VALUES)


class Tags(NamedTuple):
    keys: Array  # The hashes of UniDic's nouns, the cues and JMnedict's names.
    codes: Array


@functools.cache
def tag_table() -> Tags:
    codes = dict(unidic.noun_codes())
    numbers = {name: number for number, name in enumerate(kinds(), 1)}
    for cue, (_, kind) in cue_table().items():
        codes[cue] = codes.get(cue, 0) | numbers[kind.name] << _CUE_SHIFT
    for name, types in jmnedict.type_codes().items():
        codes[name] = codes.get(name, 0) | types << _TYPE_SHIFT
    keys, rows = np.unique(hashes(list(codes)), return_index=True)
    return Tags(keys, np.array(list(codes.values()), np.int32)[rows])


def is_present(keys: Array) -> Array:
    """False where a name is too short for a piece, or the table lacks it."""
    return ~np.isin(keys % _VALUES, [0, int(hashes(""))])


class Spelling(keras.layers.Layer):  # type: ignore[misc]
    """From names and their English, each string [names], to int64 [names, FEATURES]."""

    def __init__(self, tags: Tags) -> None:
        super().__init__(name="spelling")
        self.table = hash_table(tags.keys, tags.codes)
        tagged = [feature for feature in FEATURES if feature.masks]
        # The text features come first, so that they are the first pieces too.
        pieces = [feature.pieces[0] for feature in FEATURES if len(feature.pieces) == 1]
        self._text_count = len(pieces)
        ends = [_Piece(_NAME, -size) for size in range(1, _LONGEST_END + 1)]
        tagged_pieces = (piece for feature in tagged for piece in feature.pieces)
        looked_up = list(dict.fromkeys([_Piece(_NAME), *ends, *tagged_pieces]))
        pieces += [piece for piece in looked_up if piece not in pieces]
        self._looked_up = [pieces.index(piece) for piece in looked_up]
        self._pairs = [[looked_up.index(piece) for piece in f.pieces] for f in tagged]
        self._masks = np.array([feature.masks for feature in tagged], np.int32)
        templates = list(dict.fromkeys(feature.template for feature in FEATURES))
        self._templates = np.array([templates.index(f.template) * _VALUES for f in FEATURES])
        self._texts = [piece.text for piece in pieces]
        # [2, 1, pieces]: a start and a stop are offsets from a text's start, or from its end.
        edges = [(piece.start, piece.stop or 0) for piece in pieces]
        self._offsets = np.array(edges, np.int32).T[:, None]
        from_end = [(piece.start < 0, (piece.stop or 0) <= 0) for piece in pieces]
        self._from_end = np.array(from_end).T[:, None]

    def compute_output_shape(self, shape: tuple[int | None]) -> tuple[int | None, int]:
        return shape[0], len(FEATURES)

    def call(self, name: Tensor, english: Tensor) -> Tensor:
        texts = _texts(name, english)
        lengths = tf.gather(tf.strings.length(texts, "UTF8_CHAR"), self._texts, axis=1)
        start, stop = tf.unstack(tf.where(self._from_end, lengths, 0) + self._offsets)
        fits = tf.minimum(tf.minimum(start, stop - start), lengths - stop) >= 0
        start, size = tf.where(fits, start, 0), tf.where(fits, stop - start, 0)
        texts = tf.gather(texts, self._texts, axis=1)
        pieces = hashes(tf.strings.substr(texts, start, size, "UTF8_CHAR"))
        codes = self.table.lookup(tf.gather(pieces, self._looked_up, axis=1))
        tags = tf.bitwise.bitwise_and(tf.gather(codes, self._pairs, axis=1), self._masks)
        first, second = tf.unstack(tf.cast(tags, tf.int64), axis=2)
        pairs = first * second * (first + 1)  # 0 unless both have a tag, and it keeps their order.
        codes = tf.cast(codes, tf.int64)
        cue = _cue_features(codes[:, 1 : _LONGEST_END + 1], tf.cast(lengths[:, :1], tf.int64))
        values = [pieces[:, : self._text_count], pairs, cue, _type_features(codes[:, :1])]
        return tf.concat(values, 1) + self._templates


def _cue_features(ends: Tensor, length: Tensor) -> Tensor:
    """[names, 3], from the codes of each name's endings, shortest first, and its length.

    The longest cue counts. All the cues of a kind share their weights, so that a rare cue can
    outweigh the rest of a long name. A cue of one character is less sure, and so is a short stem.
    """
    found = ends // (1 << _CUE_SHIFT) % _KINDS
    found += tf.minimum(found, 1) * (np.arange(1, _LONGEST_END + 1) * _KINDS)
    longest = tf.reduce_max(found, 1, keepdims=True)
    kind, size = longest % _KINDS, longest // _KINDS
    is_long, stem = tf.minimum(size - 1, 1), tf.minimum(length - size, 3)
    details = tf.concat([is_long, tf.minimum(size, 3), 2 * stem + is_long], 1)
    return tf.minimum(kind, 1) * (kind + details * _KINDS)


def _type_features(code: Tensor) -> Tensor:
    """From [names, 1]: all of a name's types in JMnedict together, and then each alone."""
    bits = 1 << np.arange(len(jmnedict.TYPES))
    return tf.bitwise.bitwise_and(code // (1 << _TYPE_SHIFT), np.array([bits.sum(), *bits]))


def _texts(name: Tensor, english: Tensor) -> Tensor:
    """string [names, 7], in the order of _NAME to _ENGLISH_SHAPE."""
    replace = tf.strings.regex_replace
    both = tf.strings.substr(tf.stack([name, english]), 0, _MAX_BYTES)
    name, english = tf.unstack(tf.strings.unicode_transcode(both, "UTF-8", "UTF-8", "ignore"))
    name = replace(name, r"\s|\([^)]*\)", "")  # 法雲寺 (上郡町)
    english = replace(english, r"^\s*(?:(?i:the)|an?) |^\s+|\s*\(.*|\s+$", "")
    lower = tf.strings.lower(english)
    shapes = tf.stack([name, english], 1)
    for pattern, sign in _SHAPES.items():
        shapes = replace(shapes, pattern, sign)
    parts = replace(name, "[・=].*|^[^・=]*$", ""), replace(name, ".*[・=]|^[^・=]*$", "")
    words = replace(lower, "[ -].*", ""), replace(lower, ".*[ -]", "")
    return tf.concat([tf.stack([name, *parts, *words], 1), shapes], 1)
