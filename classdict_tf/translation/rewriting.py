"""Writing a quantity's English over its carrier, and over the words that came with that."""

import re

from classdict_tf.text.quantities.numerals import ordinal_ending
from classdict_tf.text.quantities.units import NO_UNIT, needs_own_word, unit_beside
from classdict_tf.text.quantities.values import Amount, Link, Moment, Quantity
from classdict_tf.text.spans import Span

_PREPOSITION = re.compile(
    r"\b(?:up to|from|since|to|into|until|till|through|by|for|on|at|in)(?: the)? $", re.IGNORECASE
)
_ORDINAL = re.compile("(?:st|nd|rd|th)$")
_PLURAL = re.compile(r"'?s\b")
_OLD = re.compile(r"[ -]old\b")
_NO_SPACE = re.compile("[a-z][.,]$")
_LOOK_BACK = 12  # Characters.


def put_quantity(quantity: Quantity, place: Span, text: str, is_numeral: bool) -> tuple[Span, str]:
    """The span of `text` to replace, and its new text. `is_numeral`: the carrier was a number."""
    last, english = quantity.values[-1], quantity.english
    if isinstance(last, Amount) and is_numeral:
        place, english = _with_unit(quantity, last, place, text)
    if quantity.says_from and not english.startswith("from "):
        english = f"from {english}"
    preposition = _PREPOSITION.search(text, max(place.start - _LOOK_BACK, 0), place.start)
    right = _preposition(quantity, preposition[0].split()[0].lower()) if preposition else None
    if preposition and right is not None:
        place, english = Span(preposition.start(), place.end), right + english
    if english.endswith(".") and text.startswith(".", place.end):  # "9:30 p.m.."
        place = Span(place.start, place.end + 1)
    if _NO_SPACE.search(text, max(place.start - 2, 0), place.start):
        english = f" {english}"
    is_first = not text[: place.start].strip()
    return place, english[0].upper() + english[1:] if is_first else english


def _with_unit(quantity: Quantity, last: Amount, place: Span, text: str) -> tuple[Span, str]:
    """Keeps the engine's own word for the unit where that is right, and otherwise writes ours."""
    (word, whole), number, unit = unit_beside(text, place), quantity.number, last.unit
    if repeats := word and re.compile(rf"(?: {re.escape(word)}\b)+").match(text, whole.end):
        return Span(whole.start, repeats.end()), quantity.english  # "50 yen yen"
    left = re.compile(f" ?{last.counter}").match(text, place.end) if last.counter else None
    if left and unit.one != "{}":  # The engine has left the unit in Japanese.
        return Span(place.start, left.end()), quantity.english
    if not word and unit.one != "{}" and (plural := _PLURAL.match(text, place.end)):  # "50s"
        whole = Span(place.start, plural.end())
        return whole, quantity.english
    is_ordinal = _ORDINAL.search(place.of(text)) and number[-1:].isdigit()
    is_ordinal = is_ordinal and last.may_be_ordinal
    if not number or last.template or unit.kind in ("price", "measure"):
        return whole, quantity.english
    if unit == NO_UNIT and needs_own_word(word):  # "85,000 years old" for 8.5万.
        old = _OLD.match(text, whole.end)
        return Span(whole.start, old.end() if old else whole.end), number
    if is_ordinal:
        return place, number + ordinal_ending(number)
    if word and unit.kind and (word not in unit.spellings or last.value == 1 and unit.one != "{}"):
        return whole, quantity.english
    lacks_unit = not word and unit.kind == "time" and last.counter not in ("日", "年")
    return place, quantity.english if lacks_unit else number


def _preposition(quantity: Quantity, given: str) -> str | None:
    """What replaces the preposition that came with the carrier; None if that is right."""
    first = quantity.values[0]
    if quantity.says_from:
        return ""
    if isinstance(first, Amount) and first.unit.is_speed and given in ("in", "on", "for"):
        return "at "
    if quantity.change and given in ("to", "by") and isinstance(first, Amount):
        return f"{quantity.change} "
    if isinstance(first, Moment) and quantity.link is Link.RANGE and given != "for":
        return "from "
    if not isinstance(first, Moment) or given not in ("on", "at", "in"):
        return None
    if quantity.english.startswith("the end of"):
        return "at "
    if first.day or first.weekday is not None:
        return "on "
    return "in " if first.has_date else None
