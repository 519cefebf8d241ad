"""Where an English text gives an amount."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from classdict_tf.text.english import find_phrase
from classdict_tf.text.name_words import any_of
from classdict_tf.text.quantities.numerals import Numeral, in_other_words, numerals, vague_numerals
from classdict_tf.text.quantities.units import (
    NO_UNIT,
    UNITS,
    is_other_result,
    needs_own_word,
    unit_beside,
)
from classdict_tf.text.quantities.values import Amount, Leeway, Value
from classdict_tf.text.spans import Span

_MINUS = re.compile(r"(?:(?<![\w%.)])(?<!\d )[-−–▲△]|\b(?:minus|negative) )[¥$€£]?$", re.IGNORECASE)
_LOSS = re.compile(r"\b(?:loss|deficit|red|down|below|overdrawn|decrease|decline|drop|fell)", re.I)
_SCALE_LATER = re.compile(r"(?: ?[-–~] ?| (?:to|or|and) )[¥$€£]?")
_VULGAR = {Fraction(1, 2): "½", Fraction(1, 4): "¼", Fraction(3, 4): "¾", Fraction(1, 3): "⅓"}
_BETWEEN_PARTS = re.compile(r"[/ -]| out of (?:every )?| in (?:every )?")
_PARTS = {
    2: "half",
    3: "third",
    4: "quarter|fourth",
    5: "fifth",
    6: "sixth",
    8: "eighth",
    10: "tenth",
}
_UNIT_BY_SPELLING = {word: u for u in UNITS.values() if u.base for word in u.spellings}
_PERIODS: dict[Fraction, str] = {Fraction(120): "decade", Fraction(1200): "centur"}  # By months.
_IN_A_TIME = re.compile(r"(?<=[0-9]:)[0-9]{2}|[0-9]+:[0-9]{2}")


def find_amount(
    amount: Amount, text: str, leeway: Leeway, beside: Sequence[Value] = ()
) -> Iterator[list[Span]]:
    """Each place that has the amount's value and sign, and no other unit.

    `beside` are the values of its range or list, which may share their unit and their "million".
    """
    if amount.limit:
        yield from ([span] for span in _as_vague(amount, amount.limit, text))
        return
    size, unit = abs(amount.value), amount.unit
    for span in _with_value(size, text, is_shared=len(beside) > 1):
        word, whole = unit_beside(text, span)
        is_ordinal = span.of(text).endswith(("st", "nd", "rd", "th"))
        if not _has_sign(amount, text, whole) or is_other_result(unit, text, span):
            continue
        if is_ordinal and not amount.may_be_ordinal and leeway is not Leeway.FREE:
            continue
        is_bare = unit == NO_UNIT and amount.counter != "%"
        if is_bare and needs_own_word(word) and leeway is not Leeway.FREE:
            continue
        if word in unit.spellings or not unit.spellings and not (unit.kind and word):
            yield [whole]
            continue
        may_be_apart = len(beside) > 1 or leeway is Leeway.FREE  # A range gives its unit once.
        is_implied = not word and (is_ordinal or may_be_apart and _has_unit(amount, text))
        if leeway and (is_implied or _may_lack_unit(amount, word, leeway)):
            yield [span]
    if leeway and amount.value >= 0:
        yield from ([span] for span in _paraphrases(amount, text, leeway is Leeway.FREE))


def _as_vague(amount: Amount, limit: Fraction, text: str) -> Iterator[Span]:
    """Finds "hundreds of" for 数百, and "over 20" for 二十数. A bare "100" will not do for 数百."""
    least, unit = abs(amount.value), amount.unit
    found = [span for span, value in vague_numerals(text) if value == least]
    if amount.number.endswith("-odd"):
        found += [span for span, value in numerals(text) if least <= value <= limit]
    for span in found:
        word, whole = unit_beside(text, span)
        if not word or not unit.is_definite or word in unit.spellings:
            yield whole
    if unit.base == "month" and (period := _PERIODS.get(least * unit.size)):
        yield from (Span(*match.span()) for match in re.finditer(period, text, re.IGNORECASE))


def _may_lack_unit(amount: Amount, word: str, leeway: Leeway) -> bool:
    """`word` is the unit that the number has in place of its own, if any."""
    unit = amount.unit
    if word:
        may_count_people = leeway is Leeway.FREE and word in ("people", "person")
        return not unit.is_definite and (may_count_people or word == "point")
    return not unit.is_definite or unit.kind != "measure" and leeway is Leeway.FREE


def _with_value(value: Fraction, text: str, is_shared: bool) -> Iterator[Span]:
    found = numerals(text)
    for numeral, following in zip(found, [*found[1:], None], strict=False):
        is_exact = numeral.value == value and not _IN_A_TIME.match(text, numeral.span.start)
        if is_exact or is_shared and following and _shares_scale(numeral, following, value, text):
            yield numeral.span
    if value.denominator > 1:
        yield from _as_fraction(value, text)


def _shares_scale(first: Numeral, second: Numeral, value: Fraction, text: str) -> bool:
    """As the 3 of "3 to 5 million" does."""
    if not _SCALE_LATER.fullmatch(text, first.span.end, second.span.start):
        return False
    scales = (10**power for power in (2, 3, 6, 9, 12))
    return any(
        first.value * scale == value and scale <= second.value < scale * 1000 for scale in scales
    )


def _as_fraction(value: Fraction, text: str) -> Iterator[Span]:
    """Finds 2/3, two-thirds, two out of three, 1½, and an hour and a half."""
    whole, part = divmod(value, 1)
    found = numerals(text)
    parts = [
        Span(a.span.start, b.span.end)
        for a, b in zip(found, found[1:], strict=False)
        if a.value == part * b.value and _BETWEEN_PARTS.fullmatch(text, a.span.end, b.span.start)
    ]
    if name := _PARTS.get(part.denominator):
        numerator = ["", "(?:(?:an?|one)[ -])?", "two[ -]", "three[ -]", "four[ -]", "five[ -]"]
        spelt = rf"\b{numerator[min(part.numerator, 5)]}(?:{name})s?\b|{_VULGAR.get(part, '$^')}"
        parts += [Span(*match.span()) for match in re.finditer(spelt, text, re.IGNORECASE)]
    if not whole:
        yield from parts
        return
    starts = [numeral.span for numeral in found if numeral.value == whole]
    for start in [*starts, *(in_other_words(Fraction(1), text) if whole == 1 else ())]:
        between = re.compile(r"(?:[ -][a-z]+)?[ -]and[ -]| ?")
        ends = (at.end for at in parts if between.fullmatch(text, start.end, at.start))
        yield from (Span(start.start, end) for end in ends)


def signed_numerals(text: str) -> Iterator[Numeral]:
    for span, value in numerals(text):
        yield Numeral(span, -value if _has_minus(text, span) else value)


def _has_minus(text: str, span: Span) -> bool:
    return bool(_MINUS.search(text, max(span.start - 10, 0), span.start))


def _has_sign(amount: Amount, text: str, span: Span) -> bool:
    is_negative = _has_minus(text, span)
    if amount.value < 0:
        return is_negative or bool(_LOSS.search(text))
    return not is_negative


def _has_unit(amount: Amount, text: str) -> bool:
    pattern = rf"(?<![a-z'])(?:{any_of(amount.unit.spellings)})s?(?![a-z²])"
    return bool(re.search(pattern, text, re.IGNORECASE))


def _paraphrases(amount: Amount, text: str, is_free: bool) -> Iterator[Span]:
    """Finds 90 minutes for 1.5 hours, "a day" for 24 hours, "twice" for 2, and 2020 for 20年."""
    value, unit = amount.value, amount.unit
    for span, number in numerals(text):
        word, whole = unit_beside(text, span)
        other = _UNIT_BY_SPELLING.get(word)
        if other and other.base == unit.base and number * other.size == value * unit.size:
            yield whole
        elif amount.counter == "年" and not word and number in (1900 + value, 2000 + value):
            yield span
    if unit == NO_UNIT:  # It may be part of a name: Nogizaka46.
        glued = re.finditer(rf"(?<=[A-Za-z]){re.escape(amount.number)}(?![0-9])", text)
        yield from (Span(*match.span()) for match in glued)
    if unit.kind == "time":
        yield from _one_unit(amount, text)
    elif unit.is_definite and value == 1:
        articles = re.finditer(r"\ban?\b", text, re.IGNORECASE)
        beside = (unit_beside(text, Span(*article.span())) for article in articles)
        yield from (whole for word, whole in beside if word in unit.spellings)
    if is_free and value == 24 and unit.size == 3600:
        yield from find_phrase("the clock", text)
    if unit.size == 60 and value in (15, 30, 45) and "hour" in text:
        yield from in_other_words(value, text)
    if not unit.is_definite or is_free and unit.kind != "price" and value != 1:
        yield from in_other_words(value, text, is_free)
    # English has many ways to say "one", and a wrong number in its place is found as added.
    may_be_implied = not unit.is_definite or amount.counter in ("日", "年")
    if is_free and value == 1 and may_be_implied and unit.kind != "result":
        yield Span(0, 0)


def _one_unit(amount: Amount, text: str) -> Iterator[Span]:
    """Finds a unit that has no number before it, and is as long as the amount: a week, daily."""
    unit, numbered = amount.unit, [unit_beside(text, n.span)[1] for n in numerals(text)]
    words = set(unit.spellings) if amount.value == 1 else set()
    for word, other in _UNIT_BY_SPELLING.items():
        if other.base == unit.base and other.size == amount.value * unit.size:
            words.add(word)
    for word in words:
        pattern = rf"\b(?:over)?{word}(?:ly)?\b" + {"day": "|daily", "year": "|annual"}.get(
            word, ""
        )
        spans = (Span(*match.span()) for match in re.finditer(pattern, text, re.IGNORECASE))
        yield from (span for span in spans if not any(map(span.overlaps, numbered)))
