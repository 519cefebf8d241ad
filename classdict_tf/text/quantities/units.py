"""Units and counters. The facts are in lexicon/units.tsv."""

import re
from fractions import Fraction
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KATAKANA
from classdict_tf.text.name_words import any_of
from classdict_tf.text.spans import Span


class Unit(NamedTuple):
    kind: str = ""  # price, measure, time, count, label, "count or label", or result.
    one: str = "{}"
    many: str = "{}"
    spellings: frozenset[str] = frozenset()  # In lower case.
    size: Fraction = Fraction(1)  # In `base`.
    base: str = ""
    stand_in: str = ""  # For a label: its stand-in's Japanese and English, with a space between.

    @property
    def is_definite(self) -> bool:
        """Whether English gives this unit by one word, whatever is counted."""
        return self.kind in ("price", "measure", "time")

    @property
    def is_speed(self) -> bool:
        return " per " in self.one


def _unit(row: dict[str, str]) -> Unit:
    size, _, base = (row["size"] or "1").partition(" ")
    spellings = frozenset(word.replace("_", " ").lower() for word in row["spellings"].split())
    one = row["one"] or "{}"
    many = row["many"] or one
    return Unit(row["kind"], one, many, spellings, Fraction(size), base, row["stand_in"])


NO_UNIT = Unit()
UNITS = {ja: _unit(row) for row in read_lexicon("units.tsv") for ja in row["ja"].split()}
CURRENCY_SIGNS = {"¥": UNITS["円"], "$": UNITS["ドル"], "€": UNITS["ユーロ"], "£": UNITS["ポンド"]}
# A unit does not end inside a word: the m of 5min, the トン of 2トンネル, the 分 of 3分野.
_GOES_ON = (
    r"(?<=[A-Za-z])(?![\d,]{1,7}円)[A-Za-z\d/]|曜|(?<=分)(?:野(?!菜)|類|割(?![引増り])|冊)"
    f"|(?<=[{KATAKANA}])(?!オフ|アップ|ダウン)[{KATAKANA}]"
)
_COUNTERS = {ja: unit for ja, unit in UNITS.items() if unit.kind != "result"}
COUNTER = f"(?:{any_of(_COUNTERS)})(?!{_GOES_ON})"
_COUNTER = re.compile(f" ?({COUNTER}|[時月])")
_SPELLINGS = {word for unit in _COUNTERS.values() for word in unit.spellings} - {"c", "l", "time"}
_NEVER_IMPLIED = {
    word for unit in UNITS.values() if unit.kind in ("measure", "time") for word in unit.spellings
} - {"day", "night", "degree"}
_AFTER = re.compile(rf"[ -]?({any_of(_SPELLINGS)})(?:e?s|(?<=°)[cf])?(?![a-z²])", re.IGNORECASE)
_RESULTS = {word for unit in UNITS.values() if unit.kind == "result" for word in unit.spellings}
_RESULT = re.compile(rf" ({any_of(_RESULTS)})(?:e?s)?\b", re.IGNORECASE)
_BEFORE = re.compile(r"([¥$€£₩]|\b(?:JPY|USD|EUR|GBP)) ?$")


def needs_own_word(spelling: str) -> bool:
    """Whether English can have this unit only if the Japanese has it. 5連休 may be "5 days"."""
    return spelling in _NEVER_IMPLIED


def counter_after(text: str, position: int) -> str:
    counter = _COUNTER.match(text, position)
    return counter[1] if counter else ""


def is_other_result(unit: Unit, english: str, number: Span) -> bool:
    """Whether a number of wins, losses or draws is given as one of the others."""
    word = _RESULT.match(english, number.end) if unit.kind == "result" else None
    return bool(word and word[1].lower() not in unit.spellings)


def unit_beside(english: str, number: Span) -> tuple[str, Span]:
    """The spelling of the unit that an English number has, if any, and the span of the two."""
    if sign := _BEFORE.search(english, max(number.start - 4, 0), number.start):
        return sign[1].lower(), Span(sign.start(), number.end)
    if word := _AFTER.match(english, number.end):
        return word[1].lower(), Span(number.start, word.end())
    return "", number
