"""Where an English text gives a date or a time of day."""

import re
from collections.abc import Iterator
from fractions import Fraction

from classdict_tf.text.quantities.numerals import MONTHS, WEEKDAYS, numerals
from classdict_tf.text.quantities.units import unit_beside
from classdict_tf.text.quantities.values import NOON, Moment
from classdict_tf.text.spans import Span

_MONTH_OF = {name[:3]: number for number, name in MONTHS.items()}
_MONTH = rf"\b(?P<month>{'|'.join([*MONTHS.values(), 'Sept', *_MONTH_OF])})\b\.?"
_ANY_MONTH = re.compile(_MONTH)
_NAMED = re.compile(
    rf"""\b(?P<weekday>{"|".join(WEEKDAYS)})
    | (?:(?<=\b[Ii]n\ )|(?<=th\ of\ )|(?=\w{{3,9}}\.?\ [0-9])){_MONTH}""",
    re.VERBOSE,
)
_DAY_AFTER = re.compile(" (?:the )?[0-9]")
_OTHER_DAY = r"(?:the )?[0-9]{1,2}(?:st|nd|rd|th)?(?: \(\w{3,9}\.?\))?"
_TO = r"(?: ?[-–~〜] ?|,? (?:to|and|or|through|until|till) |, )"
_MONTH_BEFORE = re.compile(rf"{_MONTH} ?(?:{_OTHER_DAY}{_TO}){{0,3}}(?:[A-Z]\w+day,? )?(?:the )?$")
_MONTH_AFTER = re.compile(rf"(?:{_TO}{_OTHER_DAY}){{0,3}}(?: day)?(?: of)? {_MONTH}")
_IN_DIGITS = re.compile(
    r"""(?<![0-9/])(?:(?P<year>[0-9]{4})[-/.](?P<m>[0-9]{1,2})[-/.](?P<d>[0-9]{1,2})
    | (?P<month>[0-9]{1,2})/(?P<day>[0-9]{1,2})(?:/(?P<y>[0-9]{4}))?)(?![0-9/])""",
    re.VERBOSE,
)
CLOCK_ENDING = re.compile(
    r"""(?:\ o'clock)?(?:\ ?(?P<half>[ap])\.?\ ?m\b(?:\.(?!\ [A-Z]|$))?
    | \ (?:in\ the|at)\ (?P<part>morning|afternoon|evening|night)|\ (?P<noon>noon|midnight))?""",
    re.VERBOSE | re.IGNORECASE,
)
_MINUTES_BEFORE = re.compile(r"(?:(half|quarter)|(?: minutes?)?) (past|after|to|before) $", re.I)
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b|noon|evening|night", re.IGNORECASE)
_MORNING = re.compile(r"[0-9 ]a\.? ?m\b|morning|night|dawn", re.IGNORECASE)
_IS_TIME = re.compile(r":[0-9]| ?[ap]\.?m\b")
_LOOK_BACK = 60  # Characters.


def find_moment(moment: Moment, text: str, is_loose: bool) -> Iterator[list[Span]]:
    """Each way in which the text has all its parts. Only the first span must be its alone.

    If `is_loose`, the year may be that of its era, and a day may be given by its name.
    """
    parts = []
    if moment.hour is not None:
        # "9:00 a.m." is more surely a time than "9" is.
        parts.append(sorted(_times(moment, text), key=lambda at: at.start - at.end))
    if moment.day or moment.month:
        parts.append(list(_dates(moment, text, is_loose)))
    if moment.year:
        in_full = [moment.year + 1900, moment.year + 2000] if moment.year < 100 else []
        years = [moment.year, moment.era_year, *in_full] if is_loose else [moment.year]
        found = [span for span, value in numerals(text) if value in years]
        parts.append([span for span in found if not unit_beside(text, span)[0]])
    if moment.weekday is not None:
        name = WEEKDAYS[moment.weekday]
        pattern = rf"\b(?:{name}s?|{name[:3]}|{name[:4]}|{name[:5]})\b"
        parts.append([Span(*match.span()) for match in re.finditer(pattern, text)])
    if all(parts):
        for own in parts[0]:
            yield [own, *(min(p, key=lambda at: abs(at.start - own.start)) for p in parts[1:])]


def months_of_days(text: str) -> Iterator[tuple[Span, int]]:
    """The name and the number of each month that has a day after it."""
    for month in _ANY_MONTH.finditer(text):
        if _DAY_AFTER.match(text, month.end()):
            yield Span(*month.span("month")), _MONTH_OF[month[0][:3]]


def calendar_names(text: str) -> Iterator[tuple[Span, Moment]]:
    """Each weekday, and each month that is surely one: "in May", "May 3"."""
    for name in _NAMED.finditer(text):
        if name["weekday"]:
            yield Span(*name.span()), Moment(weekday=WEEKDAYS.index(name[0]))
        else:
            yield Span(*name.span("month")), Moment(month=_MONTH_OF[name[0][:3]])


def _dates(moment: Moment, text: str, is_loose: bool) -> Iterator[Span]:
    if not moment.day:
        months = _ANY_MONTH.finditer(text)
        yield from (Span(*m.span("month")) for m in months if _MONTH_OF[m[0][:3]] == moment.month)
        return
    in_digits = list(_IN_DIGITS.finditer(text))
    for date in in_digits:
        month, day = int(date["month"] or date["m"]), int(date["day"] or date["d"])
        if day == moment.day and moment.month in (month, None):
            yield Span(*date.span())
    for span, value in numerals(text):
        if value != moment.day or any(span.overlaps(Span(*date.span())) for date in in_digits):
            continue
        before = _MONTH_BEFORE.search(text, max(span.start - _LOOK_BACK, 0), span.start)
        after = _MONTH_AFTER.match(text, span.end)
        if before and _MONTH_OF[before["month"][:3]] == moment.month:
            is_next_to_it = before.end("month") + 2 >= span.start
            yield Span(before.start(), span.end) if is_next_to_it else span
        elif after and _MONTH_OF[after["month"][:3]] == moment.month:
            yield (
                Span(span.start, after.end("month"))
                if after.start("month") < span.end + 5
                else span
            )
        elif (
            not moment.month
            and not unit_beside(text, span)[0]
            and not _IS_TIME.match(text, span.end)
        ):
            yield span
    if is_loose and moment.month == moment.day == 1:
        yield from (Span(*match.span()) for match in re.finditer("New Year's Day", text))


def _times(moment: Moment, text: str) -> Iterator[Span]:
    """Finds 15:30, 3:30 p.m., three thirty, half past three, and noon."""
    assert moment.hour is not None
    for span, hour, minute in clock_readings(text):
        ending = CLOCK_ENDING.match(text, span.end)
        assert ending
        if minute != moment.minute or (hour - moment.hour) % NOON or hour > moment.hour + NOON:
            continue
        if _is_right_half(moment, hour, ending, text) and not unit_beside(text, span)[0]:
            yield Span(span.start, ending.end())
    if not moment.minute and moment.hour % NOON == 0:
        words = "noon|midday" if moment.hour == NOON else "midnight"
        words = words if moment.knows_half else "noon|midnight"
        yield from (Span(*m.span()) for m in re.finditer(rf"\b(?:{words})\b", text, re.IGNORECASE))


def clock_readings(text: str) -> Iterator[tuple[Span, Fraction, Fraction]]:
    """Each numeral as an hour, with the minutes that stand beside it."""
    found = numerals(text)
    for index, (span, hour) in enumerate(found):
        if (
            text[span.start - 1 : span.start] == ":"
            and index
            and found[index - 1].span.end + 1 == span.start
        ):
            continue
        end, minute = span.end, Fraction(0)
        following = found[index + 1] if index + 1 < len(found) else None
        if (
            following
            and following.span.start == end + 1
            and _joins_minutes(text, span, following.span)
        ):
            end, minute = following.span.end, following.value
            end += 3 if re.match(":[0-9]{2}", text[end : end + 3]) else 0
        elif hour.denominator > 1:  # 9.30
            hour, minute = Fraction(hour // 1), hour % 1 * 100
        yield Span(span.start, end), hour, minute
        past = _MINUTES_BEFORE.search(text, max(span.start - 20, 0), span.start)
        if past and not minute:
            if past[1]:
                start, minute = past.start(), Fraction(30 if past[1].lower() == "half" else 15)
            elif index and found[index - 1].span.end == past.start():
                start, minute = found[index - 1].span.start, found[index - 1].value
            else:
                continue
            is_past = past[2].lower() in ("past", "after")
            yield (
                Span(start, end),
                hour if is_past else hour - 1,
                minute if is_past else 60 - minute,
            )


def _joins_minutes(text: str, hour: Span, minutes: Span) -> bool:
    return text[hour.end] == ":" or text[hour.end] in " -" and text[minutes.start].isalpha()


def _is_right_half(moment: Moment, hour: Fraction, ending: re.Match[str], text: str) -> bool:
    assert moment.hour is not None
    if not moment.knows_half:
        return True
    is_afternoon = moment.hour % 24 >= NOON
    if ending["half"]:
        return (ending["half"].lower() == "p") == is_afternoon
    if ending["part"] and ending["part"].lower() != "night":
        return (ending["part"].lower() != "morning") == is_afternoon
    if hour == moment.hour:  # On the clock of 24 hours.
        return is_afternoon or not _AFTERNOON.match(ending[0].strip())
    if hour > NOON:
        return False
    # The source's 13時 may well be "one o'clock", but its 午後 or 夜 must be said.
    return bool(moment.written_time or (_AFTERNOON if is_afternoon else _MORNING).search(text))
