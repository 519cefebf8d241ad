"""The stretches of a Japanese line that must not change: numbers, codes, addresses and markup."""

import enum
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from classdict_tf.text.amounts import AMOUNT, COUNTERS, counter_after, shared_multiplier, value_of
from classdict_tf.text.japanese import analyse
from classdict_tf.text.numerals import MONTHS, in_english
from classdict_tf.text.span_patterns import LONGEST_TAG, MAY_HOLD_ANY, NESTED, PATTERN
from classdict_tf.text.spans import Span


class Kind(enum.StrEnum):
    NUMBER = "number"
    PRICE = "price"
    YEAR = "year"
    TIME = "time"
    DATE = "date"
    LABEL = "label"  # Room 305.
    WORD = "word"  # In Latin letters.
    CODE = "code"  # Also an address or a telephone number.
    VARIABLE = "variable"  # A format placeholder.
    MARKUP = "markup"  # It is no part of the sentence, so the engine never sees it.


class Protected(NamedTuple):
    span: Span
    kind: Kind
    english: str
    # The numbers that the translation must have, if the engine is allowed to reword the span.
    values: tuple[Decimal, ...] = ()
    month: str = ""
    unit: str = ""  # As in 5km. It may be spelt out too.
    stand_in: str = ""  # For a label: its stand-in's Japanese and English, with a space between.


_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "！？（）"}
_NARROW[ord("￥")] = ord("¥")
# Accented letters are matched as "a" or "A", because PATTERN knows only ASCII letters.
_UNACCENTED = {
    code: "aA"[chr(code).isupper()] for code in range(0xC0, 0x250) if chr(code).isalpha()
}
_LONGEST_AMOUNT = 24  # Characters. A longer one is a code.
_LONGEST_PLAIN_NUMBER = 9  # Digits. More, with no separator, are taken for a code.
_SMALLEST_LABEL = 100  # With a counter that has both uses, 3便 is a count and 305便 is a flight.
_ERA_YEAR_LIMIT = 100  # The year of a Japanese era has at most two digits.
# A shorter run of Latin letters is part of the Japanese: the T of Tシャツ, or the laughter "www".
_SHORTEST_WORD, _SHORTEST_LOWER_CASE_WORD = 2, 4
_MEASURE = re.compile(f"(.*?)({AMOUNT})(.*)")
_NEXT_PART = re.compile(r"\.? |(?P<range> ?[-~〜−–] ?)|[×→⇒]")
_A_FEW = re.compile(r"(?<![\d:])\d[、・,]\d(?![\d,:])")  # 2、3日
# 寛文4年（1664年）
_YEAR_IN_TWO_WAYS = re.compile(r"\d{3}年?[（(]\D{2,4}\d\d?年|\d年[（(、/]\d{3}")
_NEARBY = 10  # Characters on each side of a year that are searched for its other form.
_SIGNS = str.maketrans("ー−‐–〜", "-----")
_FOLLOWING_PARTICLE = re.compile(r"\s*[ぁ-ゖ]")
_CLAUSE_GOES_ON = re.compile("[はがをにでとのもへ、]")


def find_protected(line: str) -> Iterator[Protected]:
    """In order, without overlaps. Full-width letters and digits count, and come out narrow."""
    if not MAY_HOLD_ANY.search(line):
        return
    narrow, earlier = line.translate(_NARROW), None
    matches = PATTERN.finditer(narrow.translate(_UNACCENTED))
    for found in filter(None, (_protected(line, narrow, match) for match in matches)):
        if earlier and (joined := _joined(narrow, earlier, found)):
            found = joined
        elif earlier:
            yield _as_markup_if_outside(narrow, earlier)
        earlier = found
    if earlier:
        yield _as_markup_if_outside(narrow, earlier)


def _joined(line: str, first: Protected, second: Protected) -> Protected | None:
    """The two spans as one, if they are a range or a code of several parts: 2〜3時, iOS 18.2.

    They then need only one stand-in.
    """
    gap = _NEXT_PART.fullmatch(line, first.span.end, second.span.start)
    kinds, span = {first.kind, second.kind}, Span(first.span.start, second.span.end)
    if not gap or kinds & {Kind.MARKUP, Kind.LABEL} or span.end - span.start > LONGEST_TAG:
        return None
    is_version = second.kind in (Kind.NUMBER, Kind.CODE) and not counter_after(line, span.end)
    is_one_thing = (first.kind is Kind.WORD and is_version) or kinds == {Kind.DATE, Kind.TIME}
    if gap[0] == " " and not is_one_thing:
        return None
    if not gap["range"]:
        is_moment = kinds <= {Kind.DATE, Kind.TIME}
        english = f"{first.english}{gap[0]}{second.english}"
        return Protected(span, first.kind if is_moment else Kind.CODE, english)
    kind = Kind.CODE if kinds & {Kind.CODE, Kind.WORD, Kind.VARIABLE} else second.kind
    start = _start_of_range(first, second, second.span.of(line))
    is_plain = kinds <= {Kind.NUMBER, Kind.YEAR} and start == first.english and not second.unit
    values = first.values + second.values if is_plain and first.values and second.values else ()
    return Protected(span, kind, f"{start}-{second.english}", values)


def _start_of_range(first: Protected, second: Protected, written: str) -> str:
    """A bare number takes its unit from the end of the range: 3〜5万円, 3〜5月, 2〜3時."""
    if not (first.values and first.english.replace(",", "").replace(".", "").isdigit()):
        return first.english
    if second.month and not second.values:
        return MONTHS.get(int(first.values[0]), first.english)
    if second.kind is Kind.TIME and second.values:
        return f"{first.english}:00"
    multiplier = shared_multiplier(written)
    value = value_of(first.english + multiplier)
    return in_english(value) if multiplier and value <= value_of(written) else first.english


def _as_markup_if_outside(line: str, found: Protected) -> Protected:
    """Makes markup of a code that stands before or after a sentence, such as a time stamp."""
    (start, end), text = found.span, found.english
    if found.kind not in (Kind.CODE, Kind.VARIABLE) or text.isalnum() or text in NESTED:
        return found
    before, after = line[max(start - 2, 0) : start], line[end : end + 2]
    is_first = before.strip()[-1:] in "。！？!?]"
    is_tag = text[0] == "[" and text.islower()
    stands_before = is_first and (after[:1].isspace() or is_tag)
    stands_after = not after.strip() and not _CLAUSE_GOES_ON.match(before.strip()[-1:])
    if not (stands_before or stands_after) or _FOLLOWING_PARTICLE.match(after):
        return found
    spaced = f"{' ' * before[-1:].isspace()}{text}{' ' * after[:1].isspace()}"
    return found._replace(kind=Kind.MARKUP, english=spaced)


def _protected(line: str, narrow: str, match: re.Match[str]) -> Protected | None:
    """The span for one match of PATTERN, or None if it needs no protection."""
    span, group = Span(*match.span()), match.lastgroup
    text = span.of(narrow)
    if group == "markup":  # A face or a tag's attribute may be meant to have wide characters.
        is_as_written = match["face"] or line[span.start].isascii()
        return Protected(span, Kind.MARKUP, span.of(line) if is_as_written else text)
    if group in ("measure", "number") and len(text) > _LONGEST_AMOUNT:
        return Protected(span, Kind.CODE, text)
    if group == "measure":
        return _measure(span, text)
    if group == "number":
        return _number(match)
    if group == "date":
        month, day, year = MONTHS[int(match["month"])], match["day"], match["year"]
        days = [str(int(part)) for part in (day, match["last_day"]) if part]
        english = f"{month} {'-'.join(days)}{',' * bool(year)}" if day else month
        values = tuple(Decimal(part) for part in (*days, year) if part)
        return Protected(span, Kind.DATE, f"{english} {year or ''}".strip(), values, month)
    if group == "spoken_time":
        hour, minute = int(match["hour"]), 30 if match["half"] else int(match["minute"] or 0)
        values = (Decimal(hour), Decimal(minute))[: 1 + bool(minute)]
        return Protected(span, Kind.TIME, f"{hour}:{minute:02}", values)
    if group == "word":
        is_japanese = len(text) < (_SHORTEST_LOWER_CASE_WORD if text.islower() else _SHORTEST_WORD)
        return None if is_japanese else Protected(span, Kind.WORD, text)
    if group == "code":
        return Protected(span, Kind.CODE, text.translate(_SIGNS)) if text.strip("_") else None
    kinds = {"address": Kind.CODE, "numeric_date": Kind.DATE}
    return Protected(span, kinds.get(group or "") or Kind(group or ""), text)


def _measure(span: Span, text: str) -> Protected:
    parts = _MEASURE.fullmatch(text)
    assert parts
    sign, amount, unit = parts.groups()
    english = f"{sign}{amount if amount.isascii() else in_english(value_of(amount))}{unit}"
    if sign or not unit.isascii():  # An engine's rewording of these could not be checked.
        return Protected(span, Kind.NUMBER, english)
    return Protected(span, Kind.NUMBER, english, (value_of(amount),), unit=unit)


def _number(match: re.Match[str]) -> Protected | None:
    span, text = Span(*match.span()), match[0]
    # A leading zero, as in 007, also makes it a code.
    if re.match(r"0\d", text) or text.isdigit() and len(text) > _LONGEST_PLAIN_NUMBER:
        return Protected(span, Kind.CODE, text)
    value = value_of(text)
    english = text if text.isascii() else in_english(value)
    counter = counter_after(match.string, span.end)
    row = COUNTERS.get(counter, {"kind": ""})
    if row["kind"] == "label" or (row["kind"] == "count or label" and value >= _SMALLEST_LABEL):
        end = match.string.index(counter, span.end) + len(counter)
        label = row["en"].format(english)
        return Protected(Span(span.start, end), Kind.LABEL, label, stand_in=row["stand_in"])
    if _may_be_paraphrased(match, value):
        return None
    if row["kind"] == "price" and text.isascii():
        return Protected(span, Kind.PRICE, english, (value,))
    # A round number of three digits, as in 300年, is more likely a length of time.
    is_year = (
        counter == "年"
        and text.isdigit()
        and (len(text) == 4 or len(text) == 3 and value % 100 > 0)
    )
    return Protected(span, Kind.YEAR if is_year else Kind.NUMBER, english, (value,))


def _may_be_paraphrased(match: re.Match[str], value: Decimal) -> bool:
    """Whether a good translation may have no such number."""
    line, (start, end) = match.string, match.span()
    if value == 1 and not _NEXT_PART.match(line, end):  # It may become "a", "each" or "daily".
        return True
    # The year of an era may be converted: 昭和11年 is 1936.
    era = analyse(line[max(start - 2, 0) : start])[-1:] if line.startswith("年", end) else []
    around = line[max(start - _NEARBY, 0) : end + _NEARBY]
    is_era_year = (
        value < _ERA_YEAR_LIMIT and era and (era[0].is_proper or _YEAR_IN_TWO_WAYS.search(around))
    )
    return bool(is_era_year or value < 10 and _A_FEW.search(line, max(start - 2, 0), end + 3))
