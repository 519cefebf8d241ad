"""Finding what became of a carrier in a translation."""

import functools
import re
from decimal import Decimal
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from classdict_tf.text.english import find_phrase
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.numerals import loose_words, numerals
from classdict_tf.text.protected import Kind, Protected
from classdict_tf.text.spans import Span
from classdict_tf.translation import stand_ins as classes
from classdict_tf.translation.results import Method
from classdict_tf.translation.slots import Carrier

_CAPITALISED = re.compile(r"\b[A-Z]\w*")
_WORD = re.compile(r"\w+")
_CLOCK_ENDING = re.compile(r"(?::00)?(?: o'clock)?(?: ?[ap]\.?m\b(?:\.(?! [A-Z]|$))?)?", re.I)
_WITHIN_DATE = re.compile(r"\W*(?:[a-z']+\W+){0,2}")  # As in "the fifth of March".
_PAST = re.compile(r"(?: minutes?)? (?:past|after) $")
_MORNING = re.compile(r"(?: o'clock)? ?(?:a\.?m\b|in the morning)", re.IGNORECASE)
_GARBLED = 0.75  # A word at least this similar to a stand-in is a garbled copy of it.
_NEAR_COPY = 80  # Out of 100. English that was sent inline is mended if it comes out this similar.
_LOOSE_UP_TO = 12  # A small number may come out twice by right: "one of the two".
_NOON = 12


class Sighting(NamedTuple):
    exact: list[Span]
    garbled: list[Span]  # "Canadian" for Canada, or "ABCD" for ABC.


def find_carrier(carrier: Carrier, text: str, source: str) -> Sighting:
    """`source` is the sentence without its slots; its own Latin words are nobody's copies."""
    ja, en = carrier.stand_in.ja, carrier.stand_in.en
    is_numeral = carrier.span_class in (classes.NUMBER, classes.YEAR, classes.TIME)
    if is_numeral and (numeral := next(numerals(en), None)):
        return _find_number(numeral.value, text, carrier.span_class == classes.TIME)
    exact = find_phrase(en, text)
    if ja != en and ja in text:  # Left untranslated.
        exact += find_phrase(ja, text)
    if carrier.method is Method.INLINE:
        exact = exact or _near_copy(en, text)
    garbled = [Span(*match.span()) for match in _derived_forms(en).finditer(text)]
    if en[0].isupper():
        words = (Span(*match.span()) for match in _CAPITALISED.finditer(text))
        is_made_up = carrier.method is Method.PASTED
        garbled += [at for at in words if _is_garbled(at.of(text), en, is_made_up)]
    garbled = [at for at in dict.fromkeys(garbled) if not any(map(at.overlaps, exact))]
    return Sighting(exact, [at for at in garbled if at.of(text) not in source])


def find_adjectives(english: str, text: str) -> list[Span]:
    return [at for word in ADJECTIVES.get(english, ()) for at in find_phrase(word, text)]


def find_derived(english: str, text: str) -> list[Span]:
    """A place's people or language. If the table lacks the place, any word on its stem counts."""
    stems = [rf"{word}s?" for word in ADJECTIVES.get(english, ())]
    pattern = "|".join(stems) or rf"{re.escape(english[: max(len(english) - 2, 4)])}\w+"
    return [Span(*match.span()) for match in re.finditer(rf"\b(?:{pattern})\b", text)]


def find_as_written(protected: Protected, text: str, taken: list[Span]) -> list[Span] | None:
    """The words that render a span which the engine was left to translate; None if it is wrong."""

    def first_free(spans: list[Span]) -> Span | None:
        return next((at for at in spans if not any(map(at.overlaps, [*taken, *found]))), None)

    found: list[Span] = []
    if protected.kind is Kind.TIME:
        time = first_free(_find_time(protected, text))
        return [time] if time else None
    wanted = [_renderings(value, text, protected.kind) for value in protected.values]
    if protected.unit:
        initial = re.compile(f"[ -]?{protected.unit[0]}", re.IGNORECASE)
        wanted = [[at for at in wanted[0] if initial.match(text, at.end)]]
    if protected.month:
        spellings = f"{protected.month}|{protected.month[:3]}"  # Not "may" or "march".
        wanted.append([Span(*month.span()) for month in re.finditer(rf"\b(?:{spellings})\b", text)])
    if not wanted:
        wanted.append([*find_phrase(protected.english, text)])
        wanted[0] += [
            Span(at.start, at.end - 1) for at in find_phrase(f"{protected.english}s", text)
        ]
    for spans in wanted:
        if not (span := first_free(spans)):
            return None
        found.append(span)
    ordered = sorted(found)
    gaps = (text[a.end : b.start] for a, b in zip(ordered, ordered[1:], strict=False))
    return found if all(map(_WITHIN_DATE.fullmatch, gaps)) else None


def is_repeated(protected: Protected, text: str, times: int) -> bool:
    """Whether the span came out more often than the `times` that the source has it."""
    if not protected.values:
        return len(find_phrase(protected.english, text)) > times and not protected.month
    value = protected.values[0]
    return value > _LOOSE_UP_TO and sum(n.value == value for n in numerals(text)) > times


def _find_time(protected: Protected, text: str) -> list[Span]:
    """Where the hour stands with the right minutes: 15:30, 3:30 p.m., or half past three."""
    hour, minute = (*protected.values, Decimal(0))[:2]
    found, spans = list(numerals(text)), []
    for (start, end), value in found:
        if value not in (hour, hour - _NOON) or text[start - 1 : start] == ":":
            continue
        following = next((n for n in found if n.span.start == end + 1 and text[end] in ": -"), None)
        past = _PAST.search(text, 0, start)
        said = [following.value] if following else [Decimal(0)] * (not past)
        said += [n.value for n in found if past and n.span.end == past.start()]
        said += [minute] * bool(
            past and text[: past.start()].lower().endswith(tuple(loose_words(minute)))
        )
        is_morning = hour > _NOON and _MORNING.match(text, following.span.end if following else end)
        spans += [Span(start, end)] * (minute in said and not is_morning)
    loose = (
        at
        for word in loose_words(hour)
        if word in ("noon", "midnight")
        for at in find_phrase(word, text)
    )
    return spans + list(loose) * (not minute)


def _renderings(value: Decimal, text: str, kind: Kind) -> list[Span]:
    spans = [numeral.span for numeral in numerals(text) if numeral.value == value]
    if kind is not Kind.PRICE:
        spans += [at for word in loose_words(value) for at in find_phrase(word, text)]
    return spans


def _find_number(value: Decimal, text: str, is_time: bool) -> Sighting:
    exact, garbled = [], []
    for span, its_value in numerals(text):
        if its_value == value:
            ending = _CLOCK_ENDING.match(text, span.end) if is_time else None
            exact.append(Span(span.start, ending.end()) if ending else span)
        elif not is_time and str(its_value).rstrip("0") == str(value).rstrip("0") != "":
            garbled += [span] * (its_value > _LOOSE_UP_TO)  # 5000 for 500.
    if is_time and any(text[at.end : at.end + 1] == ":" for at in exact):  # "7:30" for 7時.
        return Sighting([], exact)
    return Sighting(exact, garbled)


def _is_garbled(word: str, english: str, is_made_up: bool) -> bool:
    if is_made_up and word.isupper() and word not in ("I", "A"):
        return word in english or any(
            english[at : at + 2] in word for at in range(max(len(english) - 1, 1))
        )
    return len(english) > 3 and Indel.normalized_similarity(word, english) >= _GARBLED


def _near_copy(english: str, text: str) -> list[Span]:
    """The whole words that are nearly `english`, as "Hoshinya" is for Hoshinoya."""
    best = fuzz.partial_ratio_alignment(english, text, score_cutoff=_NEAR_COPY)
    if not best:
        return []
    near = Span(best.dest_start, best.dest_end)
    words = [at for match in _WORD.finditer(text) if (at := Span(*match.span())).overlaps(near)]
    ranges = (Span(a.start, b.end) for a in words[:2] for b in words[-2:] if a.start < b.end)
    span = max(ranges, key=lambda at: fuzz.ratio(english, at.of(text)), default=None)
    return [span] if span and fuzz.ratio(english, span.of(text)) >= _NEAR_COPY else []


@functools.lru_cache(maxsize=1 << 12)
def _derived_forms(english: str) -> re.Pattern[str]:
    """Matches "Canadian", "French" and "hotels", but not the stand-in itself."""
    whole = re.escape(english)
    longer = rf"{re.escape(english[:-1])}\w+" if len(english) > 4 else rf"{whole}e?s\b"
    forms = "|".join([longer, *(rf"{word}s?\b" for word in ADJECTIVES.get(english, ()))])
    return re.compile(rf"\b(?!{whole}\b)(?:{forms})", re.IGNORECASE)
