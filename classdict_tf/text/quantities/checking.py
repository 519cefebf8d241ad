"""Whether an English text holds the quantities of its source, and which numbers it has besides."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeVar

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI
from classdict_tf.text.name_words import any_of
from classdict_tf.text.normalising import fold
from classdict_tf.text.quantities.amounts import KANJI_NUMERALS, NUMBER, value_of
from classdict_tf.text.quantities.english_amounts import find_amount, signed_numerals
from classdict_tf.text.quantities.english_moments import calendar_names, find_moment, months_of_days
from classdict_tf.text.quantities.moments import WEEKDAY_KANJI
from classdict_tf.text.quantities.numerals import numerals
from classdict_tf.text.quantities.qualifiers import is_denied
from classdict_tf.text.quantities.units import unit_beside
from classdict_tf.text.quantities.values import Amount, Leeway, Link, Quantity
from classdict_tf.text.spans import Span, covered

_Key = TypeVar("_Key")
_IMPLIED = {
    ja: [Fraction(number) for number in row["numbers"].split()]
    for row in read_lexicon("number_words.tsv")
    if row["kind"] == "implies"
    for ja in row["ja"].split()
}
_IMPLYING = re.compile(any_of(_IMPLIED))
_ANY_NUMBER = re.compile(f"{NUMBER}|[万億兆]")
_PREPOSITION = re.compile(
    r"""\b(?:(?P<start>from|since)|(?P<end>to|until|till|through))
    \ (?:(?:the|about|around|[A-Z][a-z]{2,5}day,?)\ ){0,2}[-¥$€£]{0,2}$""",
    re.VERBOSE | re.IGNORECASE,
)
_ROLE = re.compile("(?:頃|ごろ|くらい|ぐらい)?(?:(?P<start>から|以降)|(?P<end>まで))")
# English has these numbers where Japanese has none: "one of them", "at first", "you two".
_FREE = re.compile(r"one|first|second|third|two(?= of\b)|(?<=\b(?:the|you) )two|(?<=se )two", re.I)
_RATE = re.compile(r" (?:an?|per) (hour|day|night|week|month|year|person)\b")
_PERIODS = {
    "hour": "時",
    "day": "日",
    "night": "泊晩夜",
    "week": "週",
    "month": "月",
    "year": "年",
    "person": "人名各",
}
_BOUND = re.compile(r"\b(?:at least|(?:more|less|fewer) than)(?= [¥$]?(\w))", re.IGNORECASE)
_MAY_BOUND = re.compile(
    r"""[以未超過越余少最低]|[上下]回|より|あまり|くとも|すぎ|ない|なかっ|ません|らず|せめて|突破|オーバー
    |を切|前(?:まで)?に|はかか|様から""",
    re.VERBOSE,
)
# Japanese that may name a month or a weekday, though no quantity is read in it: 正月, 土日, 3.11.
_MAY_NAME_MONTH = re.compile("(?<![今来先毎翌かヶカ])月|盆|年度?[末始初]|[0-9][-/.・]?[0-9]")
_MAY_NAME_WEEKDAY = re.compile(
    f"曜|週末|週明|平日|[花華]金|デ[ーイ]|[{WEEKDAY_KANJI}][{WEEKDAY_KANJI}祝]"
    f"|(?<![{KANJI}])[{WEEKDAY_KANJI}](?![{KANJI}])"
)
_FEW = re.compile(r"\b(?:few|several|couple(?: of)?)(?: more| short)?\b", re.IGNORECASE)
_OR = re.compile(",? (?:or|to|and) | ?[-–~] ?")
_MOST_IN_A_FEW = 7
_ARROWS = ("→", "⇒")
_LARGEST_REPEATABLE = 12  # A good translation may say a number this small twice.
_MOST_QUANTITIES = 40  # The search for more in one text would take too long.
_LOOK_BACK = 40  # Characters.


class Reading(NamedTuple):
    """What an English text made of the quantities of its source."""

    places: list[list[Span]]  # The words of each quantity; none if it is missing or wrong.
    added: list[Span]  # The numbers that the source lacks.


def read_english(
    english: str,
    quantities: Sequence[Quantity],
    rest: str,
    taken: Sequence[Span] = (),
    most_leeway: Leeway = Leeway.FREE,
) -> Reading:
    """`rest` is the source without these quantities, and the English in `taken` is passed over."""
    if not quantities and not numerals(english):
        return Reading([], [])
    if len(quantities) > _MOST_QUANTITIES:
        return _read_numbers(english, quantities, rest, taken)
    claimed = list(taken)
    places: list[list[Span]] = [[] for _ in quantities]
    # A date is surer of its words than a bare number is, and a loose match takes what is left.
    order = sorted(range(len(quantities)), key=lambda i: _vagueness(quantities[i]))
    for leeway in map(Leeway, range(most_leeway + 1)):
        for index in order:
            if not places[index]:
                found = _find(quantities[index], english, claimed, leeway)
                if found and not is_denied(quantities[index].qualifier, english, found[-1]):
                    places[index] = found
                claimed += places[index]
    for index, quantity in enumerate(quantities if most_leeway is Leeway.FREE else ()):
        if not places[index] and any(quantity.values == other.values for other in quantities):
            # English says once what Japanese repeats.
            twins = (
                at
                for other, at in zip(quantities, places, strict=True)
                if at and other.values == quantity.values
            )
            places[index] = next(twins, [])
    if most_leeway is Leeway.FREE:
        return Reading(places, list(_added(english, quantities, rest, claimed)))
    added = [*_added(english, [], rest, claimed), *_added_words(english, quantities, rest, claimed)]
    return Reading(places, added)


def _added_words(
    english: str, quantities: Sequence[Quantity], rest: str, claimed: Sequence[Span]
) -> Iterator[Span]:
    """A month, rate or bound that English puts beside a number, as in "February 25" for 25日."""
    values = (value for quantity in quantities for value in quantity.values)
    months = {value.month for value in values if not isinstance(value, Amount)}
    words = [span for span, month in months_of_days(english) if month not in months]
    ends = {unit_beside(english, numeral.span)[1].end for numeral in numerals(english)}
    for rate in _RATE.finditer(english):
        if rate.start() in ends and not any(kanji in rest for kanji in _PERIODS[rate[1]]):
            words.append(Span(rate.start() + 1, rate.end()))
    if claimed and not _MAY_BOUND.search(rest):
        offsets = covered(numeral.span for numeral in numerals(english))
        bounds = (bound for bound in _BOUND.finditer(english) if bound.start(1) in offsets)
        words += [Span(*bound.span()) for bound in bounds]
    return (word for word in words if not any(map(word.overlaps, claimed)))


def added_dates(
    english: str, quantities: Sequence[Quantity], rest: str, taken: Sequence[Span]
) -> Iterator[Span]:
    """The months and weekdays that the source lacks. The arguments are those of `read_english`."""
    moments = [v for quantity in quantities for v in quantity.values if not isinstance(v, Amount)]
    months, weekdays = {m.month for m in moments}, {m.weekday for m in moments}
    rest = fold(rest)
    may_name_month, may_name_weekday = _MAY_NAME_MONTH.search(rest), _MAY_NAME_WEEKDAY.search(rest)
    offsets, latin = covered(taken), rest.lower()
    for span, named in calendar_names(english):
        if named.month:
            is_given = may_name_month or named.month in months
        else:
            is_given = may_name_weekday or named.weekday in weekdays
        if not (is_given or span.start in offsets or span.of(english)[:3].lower() in latin):
            yield span


def _read_numbers(
    english: str, quantities: Sequence[Quantity], rest: str, taken: Sequence[Span]
) -> Reading:
    """Compares only the numbers and their signs, which takes linear time."""
    found: dict[Fraction, list[Span]] = defaultdict(list)
    for span, value in signed_numerals(english):
        found[value].append(span)
    places = []
    for quantity in quantities:
        wanted = [value for _, value in signed_numerals(quantity.english)]
        own = [found[value].pop() for value in wanted if found[value]]
        places.append(own or [Span(0, 0)] if len(own) == len(wanted) else [])
    claimed = [*taken, *(span for spans in places for span in spans)]
    return Reading(places, list(_added(english, [], rest, claimed)))


def role_of(japanese: str, span: Span) -> str:
    """Its role in a range: "start" if から follows the span, "end" if まで does, or nothing."""
    role = _ROLE.match(japanese, span.end)
    return role.lastgroup or "" if role else ""


def reversed_roles(english: str, roles: Mapping[_Key, tuple[str, Sequence[Span]]]) -> list[_Key]:
    """The starts that English gives as ends, and the reverse, if the source has both.

    Each item of `roles` has its `role_of` in the source, and its places in the English.
    """
    if not {"start", "end"} <= {role for role, _ in roles.values()}:
        return []
    return [
        key
        for key, (role, places) in roles.items()
        if role and places and _role_in(english, min(places)) not in (role, "")
    ]


def crossed_arrows(
    japanese: str, english: str, items: Mapping[_Key, tuple[Span, Sequence[Span]]]
) -> list[_Key]:
    """The items on each side of an arrow that have changed places: 3,980円→2,980円.

    Each item, in the source's order, has its span there and its places in the English.
    """
    crossed = []
    for (first, (start, starts)), (second, (end, ends)) in pairwise(items.items()):
        has_arrow = japanese[start.end : end.start].strip() in _ARROWS
        if has_arrow and starts and ends and _is_reversed(english, min(starts), min(ends)):
            crossed += [first, second]
    return crossed


def _role_in(english: str, place: Span) -> str:
    """The same for English, by the "from" or "to" that stands before the place."""
    role = _PREPOSITION.search(english, max(place.start - _LOOK_BACK, 0), place.start)
    return role.lastgroup or "" if role else ""


def _vagueness(quantity: Quantity) -> tuple[int, int]:
    first = quantity.values[0]
    if isinstance(first, Amount):
        return 2 if first.unit.is_definite else 3, -len(quantity.values)
    return 0 if first.month or first.hour is not None else 1, -len(quantity.english)


def _find(quantity: Quantity, english: str, claimed: Sequence[Span], leeway: Leeway) -> list[Span]:
    found: list[list[Span]] = []
    for value in quantity.values:
        taken = [*claimed, *(at for spans in found for at in spans)]
        candidates = (
            find_amount(value, english, leeway, quantity.values)
            if isinstance(value, Amount)
            else find_moment(value, english, bool(leeway))
        )
        free = [c for c in candidates if not any(at.overlaps(t) for at in c[:1] for t in taken)]
        if not free:
            return _find_whole(quantity, english) if leeway else []
        # Of several places, the one after the previous value is this value's.
        found.append(next((c for c in free if found and c[0] > found[-1][0]), free[0]))
    if quantity.link is Link.RANGE and _is_reversed(english, min(found[0]), min(found[1])):
        return []
    must_be_joined = quantity.link is Link.CHOICE and leeway is not Leeway.FREE
    if must_be_joined and not _OR.fullmatch(english, max(found[0]).end, min(found[1]).start):
        return []  # "Seven is eight" for 7、8人.
    return [at for spans in found for at in spans]


def _find_whole(quantity: Quantity, english: str) -> list[Span]:
    """Finds 2、3日 as "a few days", and 1時間30分 as "90 minutes"."""
    amounts = [value for value in quantity.values if isinstance(value, Amount)]
    if quantity.link is Link.CHOICE:
        unit, found = amounts[-1].unit, _FEW.finditer(english)
        beside = [unit_beside(english, Span(*few.span())) for few in found]
        fitting = [
            whole for word, whole in beside if word in unit.spellings or not unit.is_definite
        ]
        return fitting[:1] if amounts[0].value <= _MOST_IN_A_FEW else []
    if quantity.link is not Link.SUM or not amounts[0].unit.base:
        return []
    total = sum(amount.value * amount.unit.size for amount in amounts) / amounts[0].unit.size
    return next(find_amount(amounts[0]._replace(value=total), english, Leeway.SAME_MEANING), [])


def _is_reversed(english: str, start: Span, end: Span) -> bool:
    if _role_in(english, end) == "start":
        return True
    return end < start and _role_in(english, start) != "start"


def _added(
    english: str, quantities: Sequence[Quantity], rest: str, claimed: Sequence[Span]
) -> Iterator[Span]:
    allowed: set[Fraction] | None = None
    offsets = covered(claimed) if numerals(english) else set()
    for span, value in numerals(english):
        if not offsets.isdisjoint(range(*span)) or _is_free(english, span):
            continue
        if allowed is None:
            allowed = set(_numbers_of(fold(rest)))
        word = unit_beside(english, span)[0]
        if value not in allowed and not _is_repeatable(value, word, quantities):
            yield span


def _is_free(english: str, span: Span) -> bool:
    free = _FREE.match(english, span.start)
    if not free or free.end() != span.end:
        return False
    return free[0].lower() != "two" or not unit_beside(english, span)[0]


def _numbers_of(japanese: str) -> Iterable[Fraction]:
    """The numbers that a translation may have for text in which no quantity was found."""
    for number in _ANY_NUMBER.findall(japanese):
        yield value_of(number) or value_of(f"1{number}")
        yield from (value_of(kanji) for kanji in number if kanji in KANJI_NUMERALS)
    for digits in re.findall("[0-9]{1,24}", japanese):
        yield Fraction(digits)
        if len(digits) == 2:  # A year, as in FW21.
            yield Fraction(f"20{digits}")
    yield from (numeral.value for numeral in numerals(japanese))
    for word in _IMPLYING.findall(japanese):
        yield from _IMPLIED[word]


def _is_repeatable(number: Fraction, word: str, quantities: Sequence[Quantity]) -> bool:
    """English may say twice a year, an amount with its unit, or a small number with no other."""
    for value in (value for quantity in quantities for value in quantity.values):
        if not isinstance(value, Amount):
            if number in (value.year, value.era_year):
                return True
            continue
        has_other_unit = word and value.unit.kind and word not in value.unit.spellings
        is_harmless = number <= _LARGEST_REPEATABLE or word in value.unit.spellings
        if number == abs(value.value) and is_harmless and not has_other_unit:
            return True
    return False
