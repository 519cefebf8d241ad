"""The numbers in an English sentence, however they are written."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.name_words import any_of
from classdict_tf.text.spans import Span

DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?"
_ROWS = read_lexicon("numerals.tsv")
MONTHS = {int(row["value"]): row["month"] for row in _ROWS if row["month"]}
_WORDS = {word: int(row["value"]) for row in _ROWS for word in row["words"].split()}
_LOOSE = [(word, int(row["value"])) for row in _ROWS for word in row["loose"].split()]
_SCALES = any_of(word for word, value in _WORDS.items() if value >= 100)
_TENS = any_of(word for word, value in _WORDS.items() if 20 <= value < 100)
_UNITS = any_of(word for word, value in _WORDS.items() if 0 < value < 10)
_SMALL = f"(?:{_TENS})[- ](?:{_UNITS})|{any_of(w for w, value in _WORDS.items() if value < 100)}"
_NUMERAL = re.compile(
    rf"""(?<![\w.])(?<!\d,)(?:
        (?:(?:{DIGITS}|{_SMALL}|a)\ )?(?:{_SCALES})(?:\ (?:and\ )?(?:{_SCALES}|{_SMALL}))*\b
      | (?:{_SMALL})\b
      | (?:{DIGITS})(?:(?:st|nd|rd|th)\b)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_PART = re.compile(f"{DIGITS}|[a-z]+")


class Numeral(NamedTuple):
    span: Span
    value: Decimal


def numerals(text: str) -> Iterator[Numeral]:
    for match in _NUMERAL.finditer(text):
        total = current = Decimal(0)
        for part in _PART.findall(match[0].lower()):
            value = Decimal(part.replace(",", "") if part[0].isdigit() else _WORDS.get(part, 0))
            if part[0].isdigit() or value < 100:
                current += value
            elif value == 100:
                current = (current or 1) * value
            else:
                total, current = total + (current or 1) * value, Decimal(0)
        yield Numeral(Span(*match.span()), total + current)


def in_english(value: Decimal) -> str:
    """The number as English writes it: 32,000, or 1.5 million."""
    for word in ("trillion", "billion", "million"):
        if value >= _WORDS[word] and not value % (_WORDS[word] // 100):
            return f"{(value / _WORDS[word]).normalize():,f} {word}"
    return f"{value.normalize():,f}"


def loose_words(value: Decimal) -> list[str]:
    """Words other than numerals that can express this number, such as "twice" for 2."""
    return [word for word, its_value in _LOOSE if its_value == value]


def ordinal_ending(digits: str) -> str:
    if digits[-2:-1] == "1":
        return "th"
    return {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
