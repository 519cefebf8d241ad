"""What a quantity is, and how English writes it."""

import enum
from fractions import Fraction
from typing import NamedTuple

from classdict_tf.text.english import indefinite_article
from classdict_tf.text.quantities.numerals import MONTHS, WEEKDAYS, ordinal_ending
from classdict_tf.text.quantities.units import NO_UNIT, Unit
from classdict_tf.text.spans import Span

NOON = 12


class Amount(NamedTuple):
    value: Fraction
    number: str  # In English, without the unit: -3,000, 1.5 million or 2/3.
    unit: Unit = NO_UNIT
    counter: str = ""  # The Japanese for the unit, if it should follow a stand-in.
    template: str = ""  # The English, with {} for the number, if the source wrote it so: ${}, {}km.
    may_be_ordinal: bool = False  # As in 第3回, 2人目 and 25日.
    limit: Fraction | None = None  # A vague amount, such as 数百, lies between `value` and this.

    @property
    def english(self) -> str:
        return self.with_unit(self.number)

    def with_unit(self, number: str) -> str:
        if self.template and number[0] in "+-":
            return number[0] + self.template.format(number[1:])
        is_one = 0 < abs(self.value) <= 1
        return (self.template or (self.unit.one if is_one else self.unit.many)).format(number)


class Moment(NamedTuple):
    """A date, a time of day or both, with None for each part that the source leaves out."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None  # Monday is 0.
    hour: int | None = None  # Of 24 if `knows_half`, and otherwise as written.
    minute: int = 0
    knows_half: bool = False  # Whether the source says which half of the day it is.
    era_year: int | None = None  # The year as the source counts it, in its era or its century.
    written_date: str = ""  # A date or a time in digits, which English keeps as it is: 4/5, 15:30.
    written_time: str = ""

    @property
    def has_date(self) -> bool:
        return (self.year, self.month, self.day, self.weekday) != (None, None, None, None)

    @property
    def english(self) -> str:
        return " at ".join(filter(None, [self.date_english, self.time_english]))

    @property
    def date_english(self) -> str:
        weekday = "" if self.weekday is None else WEEKDAYS[self.weekday]
        year = f"'{self.year}" if self.month and self.year and self.year < 100 else self.year
        if self.written_date:
            date = self.written_date
        elif self.month and self.day:
            date = ", ".join(map(str, filter(None, [f"{MONTHS[self.month]} {self.day}", year])))
        elif self.day:
            return f"{weekday} the {self.day}{ordinal_ending(str(self.day))}".strip()
        else:
            date = f"{MONTHS[self.month] if self.month else ''} {year or ''}".strip()
        return ", ".join(filter(None, [weekday, date]))

    @property
    def time_english(self) -> str:
        if self.hour is None or self.written_time:
            return self.written_time
        if not self.knows_half:
            return f"{self.hour}:{self.minute:02}"
        half = "p.m." if self.hour >= NOON else "a.m."
        return f"{self.hour % NOON or NOON}:{self.minute:02} {half}"


Value = Amount | Moment


class Link(enum.Enum):
    """How the values of a quantity belong together. Each is the English between the last two."""

    RANGE = " to "
    LIST = " and "
    CHOICE = " or "  # 2、3日
    SUM = " "  # 1時間30分
    RATE = ""  # 1泊1名12,000円


class Leeway(enum.IntEnum):
    """How far English may depart from a value's own number and unit."""

    NONE = 0
    SAME_MEANING = 1  # "Half an hour" for 30分.
    FREE = 2  # "Sophomore" for 2年生, and a price with no currency.


class Qualifier(NamedTuple):
    """A word that changes what a number means, as 未満 and 紀元前 do."""

    english: str  # With {} for the value.
    denied: str  # A pattern for English that says the opposite, if any does.


class Quantity(NamedTuple):
    span: Span
    values: tuple[Value, ...]
    link: Link = Link.LIST
    says_from: bool = False  # A range that is written with から.
    qualifier: Qualifier | None = None
    change: str = ""  # "to" in 3割に減った, and "by" in 3割減った.

    @property
    def english(self) -> str:
        last = self.values[-1]
        if self.link is Link.RATE:
            first, *others = (value.english.removeprefix("1 ") for value in self.values[:-1])
            first = f"{'per' if first[0].isdigit() else indefinite_article(first)} {first}"
            return " per ".join([f"{self._qualified(last.english)} {first}", *others])
        if self.number and isinstance(last, Amount) and not self.qualifier:
            return "from " * self.says_from + last.with_unit(self.number)
        parts = [value.english for value in self.values]
        return "from " * self.says_from + self._joined(parts)

    @property
    def number(self) -> str:
        """The English without the unit, if these are amounts that can share one."""
        amounts = [value for value in self.values if isinstance(value, Amount)]
        if not amounts or len({(amount.unit, amount.template) for amount in amounts}) > 1:
            return ""
        if len(amounts) > 1 and amounts[0].template:
            return ""
        firsts = [amount.number.removesuffix(" of") for amount in amounts[:-1]]
        return self._joined([*firsts, amounts[-1].number])

    def _joined(self, parts: list[str]) -> str:
        if self.link is Link.SUM:
            return self._qualified(" ".join(parts))
        start = ", ".join(parts[:-1])
        return self.link.value.join(filter(None, [start, self._qualified(parts[-1])]))

    def _qualified(self, english: str) -> str:
        return self.qualifier.english.format(english) if self.qualifier else english
