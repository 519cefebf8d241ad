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
_GARBLED_SIMILARITY = 0.75  # A word at least this similar to a stand-in is a garbled copy of it.
# English that was sent inline is corrected if it comes out at least this similar, out of 100.
_NEAR_COPY_RATIO = 80
_MAX_REPEATABLE = 12  # A good translation may add a number this small: "one of the two".
# Shorter stand-ins resemble too many other words to be matched by similarity.
_MIN_FUZZY_LENGTH = 4
_MIN_STEM_LENGTH = 4  # A shorter stem would match unrelated words.
_PLACE_ENDING_LENGTH = 2  # The letters at the end of a place's name that its adjective may change.
_NOON = 12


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
        is_placeholder = carrier.method is Method.PASTED
        garbled += [at for at in words if _is_garbled(at.of(text), en, is_placeholder)]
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


def find_as_written(protected: Protected, text: str, taken: list[Span]) -> list[Span] | None:
    """The words that translate a protected span that was sent as written; None if it is wrong.

    Words in `taken` belong to other slots.
    """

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
    return value > _MAX_REPEATABLE and sum(n.value == value for n in numerals(text)) > times


def _find_time(protected: Protected, text: str) -> list[Span]:
    """Where the hour stands with the right minutes: 15:30, 3:30 p.m., or half past three."""
    hour, minute = (*protected.values, Decimal(0))[:2]
    found, spans = list(numerals(text)), []
    for (start, end), value in found:
        if value not in (hour, hour - _NOON) or text[start - 1 : start] == ":":
            continue
        following = next((n for n in found if n.span.start == end + 1 and text[end] in ": -"), None)
        past = _PAST.search(text, 0, start)
        minutes_found = [following.value] if following else [Decimal(0)] * (not past)
        minutes_found += [n.value for n in found if past and n.span.end == past.start()]
        minutes_found += [minute] * bool(
            past and text[: past.start()].lower().endswith(tuple(loose_words(minute)))
        )
        is_morning = hour > _NOON and _MORNING.match(text, following.span.end if following else end)
        spans += [Span(start, end)] * (minute in minutes_found and not is_morning)
    loose = (
        at
        for word in loose_words(hour)
        if word in ("noon", "midnight")
        for at in find_phrase(word, text)
    )
    return spans + list(loose) * (not minute)


def _renderings(value: Decimal, text: str, kind: Kind) -> list[Span]:
    """Where the text gives this number. Except for a price, a word such as "twice" counts."""
    spans = [numeral.span for numeral in numerals(text) if numeral.value == value]
    if kind is not Kind.PRICE:
        spans += [at for word in loose_words(value) for at in find_phrase(word, text)]
    return spans


def _find_number(value: Decimal, text: str, is_time: bool) -> Matches:
    exact, garbled = [], []
    for span, its_value in numerals(text):
        if its_value == value:
            ending = _CLOCK_ENDING.match(text, span.end) if is_time else None
            exact.append(Span(span.start, ending.end()) if ending else span)
        elif not is_time and str(its_value).rstrip("0") == str(value).rstrip("0") != "":
            garbled += [span] * (its_value > _MAX_REPEATABLE)  # 5000 for 500.
    if is_time and any(text[at.end : at.end + 1] == ":" for at in exact):  # "7:30" for 7時.
        return Matches([], exact)
    return Matches(exact, garbled)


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
