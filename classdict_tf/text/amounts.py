"""Japanese amounts in digits, and the counters that follow them."""

import re
from decimal import Decimal

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.name_words import any_of
from classdict_tf.text.numerals import DIGITS

COUNTERS = {row["ja"]: row for row in read_lexicon("counters.tsv")}
_MULTIPLIERS = {ja: int(row["en"]) for ja, row in COUNTERS.items() if row["kind"] == "multiplier"}
_MULTIPLIER = f"[{''.join(_MULTIPLIERS)}]"
AMOUNT = f"(?>{DIGITS})(?:{_MULTIPLIER}+(?:{DIGITS})?)*+"
_COUNTER = re.compile(rf" ?({any_of(COUNTERS.keys() - _MULTIPLIERS.keys())})")
_PART = re.compile(f"(?=.)({DIGITS})?({_MULTIPLIER})?")
_ENDING = re.compile(f"(?:{DIGITS})({_MULTIPLIER}+)")


def counter_after(text: str, position: int) -> str:
    counter = _COUNTER.match(text, position)
    return counter[1] if counter else ""


def value_of(amount: str) -> Decimal:
    """The value of an amount such as 1,250, 3万千 or 1億2千万."""
    total = group = Decimal(0)
    for digits, multiplier in _PART.findall(amount):
        number, factor = Decimal(digits.replace(",", "") or 0), _MULTIPLIERS.get(multiplier, 1)
        if factor < _MULTIPLIERS["万"]:
            group += (number if digits or not multiplier else 1) * factor
        else:
            total, group = total + (group + number) * factor, Decimal(0)
    return total + group


def shared_multiplier(second: str) -> str:
    """The multiplier at the end of a range, which may apply to its start too: the 万 of 3〜5万."""
    ending = _ENDING.fullmatch(second)
    return ending[1] if ending else ""
