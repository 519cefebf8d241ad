"""Reading a team's record, such as 3勝2敗1分け."""

import re

from classdict_tf.text.quantities.amounts import NUMBER, value_of
from classdict_tf.text.quantities.numerals import in_english
from classdict_tf.text.quantities.units import UNITS
from classdict_tf.text.quantities.values import Amount, Quantity
from classdict_tf.text.spans import Span

_WINS, _LOSSES = f"{NUMBER}勝(?!負)", f"{NUMBER}敗"
_SURE_DRAWS = f"{NUMBER}(?:引き?分け?|分け)"
# A bare 分 is a draw only after wins or losses, and where it is no length of time.
_DRAWS = f"(?:{_SURE_DRAWS}|{NUMBER}分(?![間後前]|{NUMBER}秒))"
RECORD = re.compile(
    f"(?:{_WINS}(?:{_LOSSES}{_DRAWS}?|{_DRAWS}(?:{_LOSSES})?)"
    f"|{_LOSSES}{_DRAWS}|{_SURE_DRAWS}{_LOSSES})"
)
_RESULT = re.compile(f"({NUMBER})([勝敗引分])")


def read_record(text: str, position: int) -> Quantity | None:
    if not (record := RECORD.match(text, position)):
        return None
    amounts = []
    for number, outcome in _RESULT.findall(record[0]):
        value, unit = value_of(number), UNITS[outcome if outcome in "勝敗" else "分け"]
        template = unit.one if value == 1 else unit.many
        amounts.append(Amount(value, in_english(value), unit, template=template))
    return Quantity(Span(*record.span()), tuple(amounts))
