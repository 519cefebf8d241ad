"""The numbers in an English sentence, however they are written."""

import functools
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.name_words import any_of
from classdict_tf.text.spans import Span

# The bounds keep a search linear, and a longer run of digits is a code.
DIGITS = r"[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])(?:\.[0-9]{1,12})?|[0-9]{1,24}(?:\.[0-9]{1,12})?"
_ROWS = read_lexicon("english_numbers.tsv")
MONTHS = {int(row["value"]): row["month"] for row in _ROWS if row["month"]}
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_WORDS = {word: int(row["value"]) for row in _ROWS for word in row["words"].split()}
_SHORT_SCALES = {"k": 10**3, "mn": 10**6, "bn": 10**9, "tn": 10**12}
_SCALES = any_of(word for word, value in _WORDS.items() if value >= 100)
_TENS = any_of(word for word, value in _WORDS.items() if 20 <= value < 100 and word[-1] == "y")
_UNITS = any_of(word for word, value in _WORDS.items() if 0 < value < 10)
_SMALL = f"(?:{_TENS})[- ](?:{_UNITS})|{any_of(w for w, value in _WORDS.items() if value < 100)}"
_INITIALS = "".join({word[0] for word in _WORDS})
_NUMERAL = re.compile(
    rf"""(?:(?<![\w])|(?<=\b[ap]m)|(?<=\bFY)|(?<=\bJPY)|(?<=\bUSD)|(?<=\dx))(?=[0-9a{_INITIALS}])(?:
        (?:(?:{DIGITS}|{_SMALL}|a)[ -])?(?:{_SCALES})\b
          (?:\ (?:and\ )?(?:{_SCALES}|{_SMALL})\b){{0,8}}
      | (?:{_SMALL})\b
      | (?:{DIGITS})(?:(?:st|nd|rd|th|{any_of(_SHORT_SCALES)})\b)?)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_VAGUE = re.compile(
    rf"""\b(?:(?:several|few|couple(?:\ of)?|some|many|a(?=\ dozen))
        (?:\ (?:ten|dozen|{_SCALES})\b){{1,3}}
    | (?:ten|dozen|score|{_SCALES})s(?:\ of\ (?:{_SCALES})s?){{0,2}}\b(?:\ of\b)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_PART = re.compile(f"{DIGITS}|[a-z]+")


class Numeral(NamedTuple):
    span: Span
    value: Fraction


@functools.lru_cache(maxsize=64)
def numerals(text: str) -> tuple[Numeral, ...]:
    return tuple(Numeral(Span(*m.span()), _value(m[0])) for m in _NUMERAL.finditer(text))


def vague_numerals(text: str) -> Iterator[Numeral]:
    """Finds "a few hundred" and "tens of thousands of", each with its order of magnitude."""
    for match in _VAGUE.finditer(text):
        words = (word.removesuffix("s") for word in match[0].lower().split())
        factors = (10 if word in ("dozen", "score") else _WORDS.get(word, 1) for word in words)
        yield Numeral(Span(*match.span()), Fraction(math.prod(factors)))


def _value(numeral: str) -> Fraction:
    total = current = Fraction(0)
    for part in _PART.findall(numeral.lower()):
        if part[0].isdigit():
            current += Fraction(part.replace(",", ""))
            continue
        value = _WORDS.get(part) or _SHORT_SCALES.get(part, 0)
        if value < 100:
            current += value
        elif value == 100:
            current = (current or 1) * Fraction(value)
        elif total < value:  # The million of "two hundred thousand million" counts all before it.
            total, current = ((total + current) or 1) * Fraction(value), Fraction(0)
        else:
            total, current = total + (current or 1) * value, Fraction(0)
    return total + current


def in_english(value: Fraction) -> str:
    """The number as English writes it: 32,000, or 1.5 million."""
    for word in ("trillion", "billion", "million"):
        if value >= _WORDS[word] and not value % (_WORDS[word] // 100):
            return f"{_in_digits(value / _WORDS[word])} {word}"
    return _in_digits(value)


def _in_digits(value: Fraction) -> str:
    if value.denominator == 1:
        return f"{value.numerator:,}"
    return f"{Decimal(value.numerator) / value.denominator:,f}"


@functools.cache
def _other_words(is_free: bool) -> dict[Fraction, re.Pattern[str]]:
    words = {row["value"]: f"{row['also']} {row['loose'] if is_free else ''}" for row in _ROWS}
    return {
        Fraction(value): re.compile(rf"\b(?:{any_of(its.split()).replace('_', ' ')})\b", re.I)
        for value, its in words.items()
        if its.strip()
    }


def in_other_words(value: Fraction, text: str, is_free: bool = False) -> list[Span]:
    """Where other words give this number: "twice" for 2, or if `is_free`, even "again"."""
    pattern = _other_words(is_free).get(value)
    return [Span(*word.span()) for word in pattern.finditer(text)] if pattern else []


def ordinal_ending(digits: str) -> str:
    if digits[-2:-1] == "1":
        return "th"
    return {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
