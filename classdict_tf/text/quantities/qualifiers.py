"""Words that change what a number means, such as 未満. The facts are in lexicon/qualifiers.tsv."""

import re
from typing import NamedTuple

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.quantities.units import NO_UNIT, UNITS, Unit
from classdict_tf.text.quantities.values import Amount, Qualifier, Quantity, Value
from classdict_tf.text.spans import Span


class _Rule(NamedTuple):
    before: re.Pattern[str]
    after: re.Pattern[str]
    kind: str
    qualifier: Qualifier


_RULES = [
    _Rule(
        re.compile(f"(?:{row['before']})\\Z"),
        re.compile(row["after"]),
        row["of"],
        Qualifier(row["english"], row["denied"]),
    )
    for row in read_lexicon("qualifiers.tsv")
]
# "No one under 18" and "only those over 18" are right for the opposite bound.
_TURNS_ROUND = re.compile(r"\b(?:no|not|cannot|never|only|must|unless)\b|n['’]t\b", re.IGNORECASE)
_SPOON = re.compile("[大小](?:さじ|匙)\\Z")
_LOOK_BACK = 20  # Characters.
# The Japanese and the English for a rise, and then for a fall.
_RISE = (
    re.compile("増|[上揚]が|[上揚]げ|上昇|上回|向上|騰|黒字|利益|伸|拡大|高|アップ|プラス|回復|超"),
    re.compile(r"\b(?:rose|risen|rises?|rising|increas\w+|profit|surplus|up(?= \d))\b"),
)
_FALL = (
    re.compile("減|下が|下げ|低|下回|落|赤字|損|縮|安|引|割|ダウン|マイナス|オフ|[▲△]"),
    re.compile(r"\b(?:fell|fallen|decreas\w+|declin\w+|reduc\w+|loss|deficit|down(?= \d))\b"),
)


def qualified(text: str, quantity: Quantity) -> Quantity | None:
    """The quantity with the words beside it that qualify it, if it has any."""
    return _qualified(text, quantity, _kinds(quantity.values[-1]))


def with_unit_before(text: str, quantity: Quantity) -> Quantity | None:
    """An amount after a word such as 大さじ or 時速, which goes into its unit."""
    last, (start, end) = quantity.values[-1], quantity.span
    if not isinstance(last, Amount):
        return None
    spoon = _SPOON.search(text, max(start - _LOOK_BACK, 0), start)
    if spoon and last.unit in (NO_UNIT, UNITS["杯"]):
        return _in_unit(quantity, last.unit, UNITS[spoon[0]], Span(spoon.start(), end))
    length = UNITS["km"] if last.unit == UNITS["キロ"] else last.unit
    holds = {"short length": length.size == 1, "long length": length.size > 1}
    kinds = {"length", *filter(holds.get, holds)}
    speed = _qualified(text, quantity, kinds) if length.base == "m" else None
    if not (speed and speed.qualifier):
        return None
    one, many = map(speed.qualifier.english.format, (length.one, length.many))
    return _in_unit(quantity, last.unit, length._replace(one=one, many=many), speed.span)


def _in_unit(quantity: Quantity, old: Unit, new: Unit, span: Span) -> Quantity:
    values = tuple(
        value._replace(unit=new, counter="", template="")
        if isinstance(value, Amount) and value.unit == old
        else value
        for value in quantity.values
    )
    return quantity._replace(span=span, values=values)


def _qualified(text: str, quantity: Quantity, kinds: set[str]) -> Quantity | None:
    start, end = quantity.span
    for rule in (rule for rule in _RULES if rule.kind in kinds):
        after = rule.after.match(text, end)
        if after and (before := rule.before.search(text, max(start - _LOOK_BACK, 0), start)):
            span = Span(before.end(1) if before.lastindex else before.start(), after.end())
            return quantity._replace(span=span, qualifier=rule.qualifier)
    return None


def _kinds(value: Value) -> set[str]:
    if isinstance(value, Amount):
        holds = {
            "counted": value.unit.kind,
            "measure": value.unit.kind in ("price", "measure"),
            "price": value.unit.kind == "price" or value.unit == UNITS["%"],
        }
        return {"amount", value.counter, *filter(holds.get, holds)}
    if value.year and not value.month:
        return {"moment", "year", "era" if value.era_year else "year"}
    is_of = {
        "day": value.day and not value.month,
        "month": value.month and not value.day,
        "time": value.hour is not None and not value.has_date,
    }
    return {"moment", *filter(is_of.get, is_of)}


def is_denied(qualifier: Qualifier | None, english: str, place: Span) -> bool:
    """Whether the number at this place has the opposite qualifier before it."""
    if not (qualifier and qualifier.denied) or _TURNS_ROUND.search(english):
        return False
    opposite = re.compile(rf"\b(?:{qualifier.denied}) (?:the age of )?$", re.IGNORECASE)
    return bool(opposite.search(english, max(place.start - _LOOK_BACK, 0), place.start))


def opposite_trends(japanese: str, english: str) -> list[Span]:
    """The English words for a rise where the source has only a fall, and the reverse."""
    japanese = japanese.replace("売上高", "")
    for (source, said), (other, opposite) in ((_RISE, _FALL), (_FALL, _RISE)):
        if source.search(japanese) and not other.search(japanese) and not said.search(english):
            return [Span(*word.span()) for word in opposite.finditer(english)]
    return []
