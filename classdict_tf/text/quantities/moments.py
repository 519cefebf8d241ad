"""Reading one Japanese date or time of day."""

import functools
import re

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.name_words import any_of
from classdict_tf.text.quantities.amounts import KANJI_DIGITS, value_of
from classdict_tf.text.quantities.values import NOON, Moment

WEEKDAY_KANJI = "月火水木金土日"
_ROWS = read_lexicon("number_words.tsv")
HALVES = {ja: r["kind"] for r in _ROWS if r["kind"][:2] in ("am", "pm") for ja in r["ja"].split()}
HALF = any_of(ja for ja, kind in HALVES.items() if "keep" not in kind)
_HALF_BEFORE = re.compile(f"({any_of(HALVES)})[のは]?[ 、]?$")
SMALL = f"(?>[0-9]{{1,2}}|[二三四五]?十[一二三四五六七八九]?|[{KANJI_DIGITS}]{{1,2}})"
_IN_BRACKETS = rf" ?[(（]([{WEEKDAY_KANJI}])(?:曜日?)?(?:[・/]祝日?)?[)）]"
_DAY_KANJI = f"[{WEEKDAY_KANJI}]"
SHORT_WEEKDAY = (  # As at each end of 月〜金.
    f"(?<![0-9{KANJI}]){_DAY_KANJI}(?=[〜~]{_DAY_KANJI}(?:曜|(?![{KANJI}])))"
    f"|(?<={_DAY_KANJI}[〜~])(?<![0-9]..){_DAY_KANJI}(?![{KANJI}])"
)
_ERA_OF_INITIAL = {"M": "明治", "T": "大正", "S": "昭和", "H": "平成", "R": "令和"}
ERA_INITIAL = f"(?<![A-Za-z])[{''.join(_ERA_OF_INITIAL)}]"
_WEEKDAY = re.compile(rf"{_IN_BRACKETS}|[ の、]?({_DAY_KANJI})曜日?|({SHORT_WEEKDAY})")
_YEAR = re.compile(
    rf"""(?: (?P<era>[{KANJI}]{{2}}|{ERA_INITIAL})(?P<count>{SMALL}|元)
           | ['’]?(?P<short>[1-9][0-9])(?=年[0-9]{{1,2}}月)
           | (?:西暦)?(?<![約後築業設立])
             (?P<year>[12][0-9]{{3}}|[1-9](?!00)[0-9]{{2}}|[一二][{KANJI_DIGITS}]{{3}}
                     | (?<=紀元前)[1-9][0-9]{{0,3}} | [1-9]0(?=年代)))
    年(?![間前後]|以上|ぶり|もの|の歴史)""",
    re.VERBOSE,
)
_MONTH = re.compile(f"[ の]?({SMALL})月(?!曜)")
_DAY = re.compile(f"[ の]?({SMALL})日(?![間目曜])")
_IN_DIGITS = re.compile(
    r"""(?: (?P<year>[12][0-9]{3})(?P<mark>[-/.])(?=[0-9]{1,2}(?P=mark)) )?
    (?P<month>1[0-2]|0?[1-9]) (?(mark)(?P=mark)|/) (?P<day>3[01]|[12][0-9]|0?[1-9]) (?![0-9])""",
    re.VERBOSE,
)
_TIME = re.compile(
    rf"""(?:(?P<half>{HALF})[の\ ]?)?
    (?: (?P<digits>(?P<hh>[0-2]?[0-9]):(?P<mm>[0-5][0-9])(?::[0-5][0-9])?)(?![0-9])
      | (?P<hour>{SMALL})時(?![間代的期]|限(?!定))
        (?:(?P<minute>{SMALL})分(?!間)(?P<early>前)?|(?P<thirty>半))?)
    (?:\ ?(?P<after>[AP]M|[ap]m)(?![A-Za-z]))?""",
    re.VERBOSE,
)
_SOME_MONTH = re.compile("[毎翌今来先]月の?$")
_BEFORE_TIME = re.compile("[ の、]?")
_LAST_HOUR = 29  # Timetables count on past midnight.
_LAST_SMALL_HOUR = 4  # 夜の2時 is in the morning.


def read_moment(text: str, position: int) -> tuple[Moment, int] | None:
    """The date or time that starts at the position, and where it ends."""
    date, end = _date(text, position)
    gap = _BEFORE_TIME.match(text, end) if date.has_date else None
    if time := _time(text, gap.end() if gap else position, date):
        return time
    # 25日 alone may as well be a length of time, so it is an amount.
    names_month = date.day and _SOME_MONTH.search(text, max(position - 3, 0), position)
    is_day_alone = date == Moment(day=date.day) and not names_month
    return None if is_day_alone else (date, end)


def _date(text: str, position: int) -> tuple[Moment, int]:
    if digits := _IN_DIGITS.match(text, position):
        year, month, day = digits["year"], int(digits["month"]), int(digits["day"])
        date = Moment(int(year) if year else None, month, day, written_date=digits[0])
        end = digits.end()
    else:
        date, end = _year(text, position)
        month_match = _MONTH.match(text, end)
        if month_match and 1 <= (month := int(value_of(month_match[1]))) <= 12:
            date, end = date._replace(month=month), month_match.end()
        day_match = _DAY.match(text, end) if date.month or not date.year else None
        if day_match and 1 <= (day := int(value_of(day_match[1]))) <= 31:
            date, end = date._replace(day=day), day_match.end()
    if (date.day or end == position) and (weekday := _WEEKDAY.match(text, end)):
        return date._replace(
            weekday=WEEKDAY_KANJI.index(weekday[weekday.lastindex or 0])
        ), weekday.end()
    return date, end


def _year(text: str, position: int) -> tuple[Moment, int]:
    """A year, which may be given in both ways: 寛文4年（1664年）."""
    year, end = _one_year(text, position)
    if year.year and text.startswith(("(", "（"), end):
        again, its_end = _one_year(text, end + 1)
        if again.year == year.year and text.startswith((")", "）"), its_end):
            return year._replace(era_year=year.era_year or again.era_year), its_end + 1
    return year, end


def _one_year(text: str, position: int) -> tuple[Moment, int]:
    match = _YEAR.match(text, position)
    if match and (year := match["year"] or match["short"]):
        return Moment(int(value_of(year))), match.end()
    if match and (first := _first_years().get(_ERA_OF_INITIAL.get(match["era"], match["era"]))):
        count = 1 if match["count"] == "元" else int(value_of(match["count"]))
        return Moment(first + count - 1, era_year=count), match.end()
    return Moment(), position


@functools.cache
def _first_years() -> dict[str, int]:
    import japanera

    eras = [*japanera.ERA_DATA_DAIKAKUJI, *japanera.ERA_DATA_JIMYOUIN, *japanera.ERA_DATA_GENERAL]
    # An era that was proclaimed late in a lunar year began in the next year of our calendar.
    return {
        era.kanji: era.since.year - (era.since.year < 1868 and era.since.month == 1) for era in eras
    }


def _time(text: str, position: int, date: Moment) -> tuple[Moment, int] | None:
    if text.startswith("正午", position):
        return date._replace(hour=NOON, knows_half=True, written_time="noon"), position + 2
    if not (match := _TIME.match(text, position)):
        return None
    hour = int(value_of(match["hh"] or match["hour"]))
    minute = 30 if match["thirty"] else int(value_of(match["mm"] or match["minute"] or "0"))
    if hour > _LAST_HOUR or minute > 59:
        return None
    before = _HALF_BEFORE.search(text, max(position - 6, 0), position)
    word = match["half"] or match["after"] or (before[1] if before else "")
    if word and hour <= NOON:
        hour = hour % NOON + NOON * _is_afternoon(word, hour)
        knows_half, day = True, 24
    else:
        knows_half, day, word = not 0 < hour <= NOON, 24 if hour > NOON else NOON, ""
    if match["early"]:  # 10時5分前 is 9:55.
        hour, minute = (hour - 1) % day or (0 if knows_half else NOON), 60 - minute
    written = "" if word else match["digits"] or f"{hour}:{minute:02}"
    time = date._replace(hour=hour, minute=minute, knows_half=knows_half, written_time=written)
    return time, match.end()


def _is_afternoon(word: str, hour: int) -> bool:
    if "夜" in word or "晩" in word:
        return hour % NOON > _LAST_SMALL_HOUR
    if word == "昼":  # 昼の11時 is before noon.
        return hour % NOON < 9
    return HALVES[word].startswith("pm")
