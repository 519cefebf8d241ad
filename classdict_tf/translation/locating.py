"""Finding what became of a carrier in a translation."""

import functools
import re
from fractions import Fraction
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from classdict_tf.text.english import find_phrase
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.quantities.english_moments import CLOCK_ENDING
from classdict_tf.text.quantities.numerals import numerals
from classdict_tf.text.spans import Span
from classdict_tf.translation import stand_ins as classes
from classdict_tf.translation.results import Method
from classdict_tf.translation.slots import Carrier

_CAPITALISED = re.compile(r"\b[A-Z]\w*")
_WORD = re.compile(r"\w+")
_JOINED_BEFORE = re.compile(r"(?:[0-9][:/,.]|(?<![^ ])-)$")
_JOINED_AFTER = re.compile(r"[:/,.][0-9]+")
_GARBLED_SIMILARITY = 0.75  # A word at least this similar to a stand-in is a garbled copy of it.
# English that was sent inline is corrected if it comes out at least this similar, out of 100.
_NEAR_COPY_RATIO = 80
_MAX_REPEATABLE = 12  # A good translation may add a number this small: "one of the two".
# Shorter stand-ins resemble too many other words to be matched by similarity.
_MIN_FUZZY_LENGTH = 4
_MIN_STEM_LENGTH = 4  # A shorter stem would match unrelated words.
_PLACE_ENDING_LENGTH = 2  # The letters at the end of a place's name that its adjective may change.


class Matches(NamedTuple):
    exact: list[Span]
    garbled: list[Span]  # "Canadian" for Canada, or "ABCD" for ABC.


def find_carrier(carrier: Carrier, text: str, source: str) -> Matches:
    """Where the translation `text` has the carrier, exactly or garbled.

    `source` is the Japanese sentence without its slots. A Latin word that it already has is not
    taken for a garbled copy.
    """
    ja, en = carrier.stand_in.ja, carrier.stand_in.en
    is_numeral = carrier.span_class in (classes.NUMBER, classes.YEAR, classes.TIME)
    if is_numeral and (found := numerals(en)):
        return _find_number(found[0].value, text, carrier.span_class == classes.TIME)
    exact = find_phrase(en, text)
    if ja != en and ja in text:  # Left untranslated.
        exact += find_phrase(ja, text)
    if carrier.method is Method.INLINE:
        exact = exact or _near_copy(en, text)
    garbled = [Span(*match.span()) for match in _derived_forms(en).finditer(text)]
    if en[0].isupper():
        words = (Span(*match.span()) for match in _CAPITALISED.finditer(text))
        is_placeholder = carrier.method is Method.PASTED
        garbled += [at for at in words if _is_garbled(at.of(text), en, is_placeholder)]
    if carrier.method is Method.PASTED and len(en) > 2:  # It may be fused with a word: Xan500.
        garbled += [Span(*word.span()) for word in _WORD.finditer(text) if en in word[0]]
    garbled = [at for at in dict.fromkeys(garbled) if not any(map(at.overlaps, exact))]
    return Matches(exact, [at for at in garbled if at.of(text) not in source])


def find_adjectives(english: str, text: str) -> list[Span]:
    return [at for word in ADJECTIVES.get(english, ()) for at in find_phrase(word, text)]


def find_derived(english: str, text: str) -> list[Span]:
    """Finds a place's people or language. For an unlisted place, any word with its stem counts."""
    stems = [rf"{word}s?" for word in ADJECTIVES.get(english, ())]
    stem_length = max(len(english) - _PLACE_ENDING_LENGTH, _MIN_STEM_LENGTH)
    pattern = "|".join(stems) or rf"{re.escape(english[:stem_length])}\w+"
    return [Span(*match.span()) for match in re.finditer(rf"\b(?:{pattern})\b", text)]


def _find_number(value: Fraction, text: str, is_time: bool) -> Matches:
    exact: list[Span] = []
    garbled: list[Span] = []
    for span, its_value in numerals(text):
        if its_value == value:
            ending = (
                CLOCK_ENDING.match(text, span.end + _zero_minutes(text, span)) if is_time else None
            )
            whole = Span(span.start, ending.end()) if ending else span
            # It is no longer the stand-in in 8:30, 1/50 or -50.
            before = _JOINED_BEFORE.search(text, max(span.start - 2, 0), span.start)
            if after := _JOINED_AFTER.match(text, whole.end):
                whole = Span(whole.start, after.end())
            (garbled if before or after else exact).append(whole)
        elif not is_time and its_value > _MAX_REPEATABLE and _differ_in_zeros(its_value, value):
            garbled.append(span)
    return Matches(exact, garbled)


def _differ_in_zeros(first: Fraction, second: Fraction) -> bool:
    """As 5000 and 500 do."""
    return str(first).rstrip("0") == str(second).rstrip("0")


def _zero_minutes(text: str, hour: Span) -> int:
    return len(":00") if text.startswith(":00", hour.end) else 0


def _is_garbled(word: str, english: str, is_placeholder: bool) -> bool:
    """A word in capitals is a garbled placeholder if it is part of one, or shares a bigram."""
    if is_placeholder and word.isupper() and word not in ("I", "A"):
        return word in english or any(
            english[at : at + 2] in word for at in range(max(len(english) - 1, 1))
        )
    return (
        len(english) >= _MIN_FUZZY_LENGTH
        and Indel.normalized_similarity(word, english) >= _GARBLED_SIMILARITY
    )


def _near_copy(english: str, text: str) -> list[Span]:
    """The whole words that are nearly `english`, as "Hoshinya" is for Hoshinoya."""
    best = fuzz.partial_ratio_alignment(english, text, score_cutoff=_NEAR_COPY_RATIO)
    if not best:
        return []
    near = Span(best.dest_start, best.dest_end)
    words = [at for match in _WORD.finditer(text) if (at := Span(*match.span())).overlaps(near)]
    ranges = (Span(a.start, b.end) for a in words[:2] for b in words[-2:] if a.start < b.end)
    span = max(ranges, key=lambda at: fuzz.ratio(english, at.of(text)), default=None)
    return [span] if span and fuzz.ratio(english, span.of(text)) >= _NEAR_COPY_RATIO else []


@functools.lru_cache(maxsize=1 << 12)
def _derived_forms(english: str) -> re.Pattern[str]:
    """Matches "Canadian", "French" and "hotels", but not the stand-in itself."""
    whole = re.escape(english)
    longer = (
        rf"{re.escape(english[:-1])}\w+" if len(english) > _MIN_STEM_LENGTH else rf"{whole}e?s\b"
    )
    forms = "|".join([longer, *(rf"{word}s?\b" for word in ADJECTIVES.get(english, ()))])
    return re.compile(rf"\b(?!{whole}\b)(?:{forms})", re.IGNORECASE)
