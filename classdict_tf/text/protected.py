"""The protected spans of a line: which of its opaque pieces are words of the sentence."""

import enum
import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.text.japanese import KANJI, KATAKANA, analyse
from classdict_tf.text.name_words import HONORIFIC, PERSONAL_SUFFIX
from classdict_tf.text.opaque.finding import closed_names, find_pieces
from classdict_tf.text.opaque.pieces import BLOCKS, EMOJI, LETTERS, NESTED, Piece, Shape
from classdict_tf.text.quantities.units import counter_after
from classdict_tf.text.quantities.values import Amount, Quantity
from classdict_tf.text.spans import Span


class Kind(enum.StrEnum):
    NUMBER = "number"
    PRICE = "price"
    YEAR = "year"
    TIME = "time"
    DATE = "date"
    LABEL = "label"  # Room 305.
    WORD = "word"  # In another script.
    CODE = "code"  # Also an address or a telephone number.
    VARIABLE = "variable"  # A format placeholder.
    SIGN = "sign"  # It joins two words, as & and → do.
    MARKUP = "markup"  # It is no part of the sentence, so the engine never sees it.


class Protected(NamedTuple):
    span: Span
    kind: Kind
    english: str
    quantity: Quantity | None = None


SEPARATORS = ("|", "｜", "│", "/", "\t")  # Between the cells of a line.
_JOINING_SIGNS = ("&", "＆", "&amp;", "+", "＋", "×", "=", "＝", "→", "⇒", "←", "⇔", "↔")
_BRACKETS = "[]{}<>＜＞［］｛｝@＠"
_TAG_NAME = re.compile(r"[<\[{]([A-Za-z][\w:-]*)")
# Of the tags, these may stand for a word. An escape, a closing tag or a bracket never does.
_MAY_BE_A_WORD = re.compile(rf"<[^/!]|\{{[a-z]+\}}|\[[a-z]|:|[{EMOJI}]")
_PRINTS_TEXT = re.compile(rf"[%$#{NESTED}]|\\|\{{[{{}}0-9:]")  # As %s and {0} surely do.
# Each starts with what is also a particle or a copula.
_OPENING_WORD = re.compile(
    "はい|でも|では[、，]|だから|だけど|だが|だって|です(?:が|から)|ところで|やった"
)
_NOUN_END = re.compile(rf"(?:[{KANJI}{KATAKANA}\w」』）](?<![ぁ-ゖ])|{HONORIFIC.pattern})$")
_WORD_END = re.compile(rf"[\w{LETTERS}」』）)>}}\]%]\s?$")
_WORD_START = re.compile(rf"\s?[\w{LETTERS}「『（(<{{\[%$¥]")
_SENTENCE_START = re.compile(r"(?:^|[。！？!?\]】>])\s*$")
_CLAUSE_GOES_ON = re.compile(r"[はがをにでとのもへ、:：]\s*$")
_CLAUSE_END = re.compile(r"[ぁ-ゖ。！？!?\s]$")
_CONTEXT = 8  # The characters on each side of a piece that show its part in the sentence.


def find_protected(line: str, protect: Sequence[re.Pattern[str]] = ()) -> list[Protected]:
    """In order, without overlaps. `protect` are the user's own patterns."""
    pieces = find_pieces(line, protect)
    closed = closed_names(pieces)
    return [_protected(line, piece, closed) for piece in pieces]


def _protected(line: str, piece: Piece, closed: set[str]) -> Protected:
    (start, end), shape, text, quantity = piece
    if quantity:
        return Protected(piece.span, _kind_of(quantity), text, quantity)
    before, after = line[max(start - _CONTEXT, 0) : start], line[end : end + _CONTEXT]
    if shape is Shape.WORD:
        return Protected(piece.span, Kind.WORD, text)
    if shape in (Shape.TAG, Shape.SIGN):
        if _may_be_a_word(piece, before, closed) and _has_particle(after):
            return Protected(piece.span, Kind.VARIABLE, text)
        joins = text in _JOINING_SIGNS and _WORD_END.search(before) and _WORD_START.match(after)
        return Protected(piece.span, Kind.SIGN if joins else Kind.MARKUP, text)
    if text.isalnum() or _has_particle(after) or not _stands_outside(piece, before, after):
        return Protected(piece.span, Kind.CODE if shape is Shape.CODE else Kind.VARIABLE, text)
    # English needs the spaces that Japanese does without.
    is_after_sentence = before.endswith(tuple("。！？")) and not after[:1].strip()
    lead = " " if before[-1:].isalnum() or is_after_sentence else ""
    return Protected(piece.span, Kind.MARKUP, lead + text + (" " if after[:1].isalnum() else ""))


def _kind_of(quantity: Quantity) -> Kind:
    value = quantity.values[-1]
    if isinstance(value, Amount):
        return {"price": Kind.PRICE, "label": Kind.LABEL}.get(value.unit.kind, Kind.NUMBER)
    if value.year and not value.month:
        return Kind.YEAR
    first = quantity.values[0]
    return Kind.TIME if not (isinstance(first, Amount) or first.has_date) else Kind.DATE


def _may_be_a_word(piece: Piece, before: str, closed: set[str]) -> bool:
    """Whether a particle after this tag or sign would be its own, and not an earlier noun's."""
    text, name = piece.text, _TAG_NAME.match(piece.text)
    is_empty_element = text.endswith("/>") or "</" in text
    if name and (name[1].lower() in BLOCKS or name[1].lower() in closed and not is_empty_element):
        return False
    if piece.shape is Shape.SIGN:
        is_punctuation = text in (*SEPARATORS, *_JOINING_SIGNS, *_BRACKETS)
        return not (is_punctuation or _NOUN_END.search(before))
    return bool(_MAY_BE_A_WORD.match(text)) and (is_empty_element or not _NOUN_END.search(before))


def _has_particle(after: str) -> bool:
    """Whether the text starts with what follows a noun: a particle, です, さん or a counter."""
    after = after.lstrip(" ")
    if PERSONAL_SUFFIX.match(after):
        return True
    if not re.match(f"[{LETTERS}]", after) or _OPENING_WORD.match(after):
        return False
    word = analyse(f"ABC{after}")[1]
    return word.major in ("助詞", "助動詞") or word.surface == counter_after(after, 0)


def _stands_outside(piece: Piece, before: str, after: str) -> bool:
    """Whether a code with no particle after it stands beside the sentence, as a time stamp does."""
    if piece.text in NESTED or piece.text.startswith("〒"):
        return False
    if not after.strip():
        return bool(_CLAUSE_END.search(before)) and not _CLAUSE_GOES_ON.search(before)
    if after[0].isspace() and _SENTENCE_START.search(before):
        return True
    if piece.shape is Shape.CODE or _PRINTS_TEXT.match(piece.text):
        return False
    if not re.match(f"[{LETTERS}]", after):
        return False
    # Before a common noun it is part of a compound: {color}ペン.
    following = analyse(after)[0]
    return not following.tag.startswith("名詞-普通名詞") or "副詞可能" in following.tag
