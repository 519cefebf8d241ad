"""The slots of protected spans: what is sent for one, and how it is found again."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.english import LOOK_ALIKES, find_phrase
from classdict_tf.text.families import NEUTRAL_WORDS, PEOPLE, PLACES, THINGS
from classdict_tf.text.name_words import PERSONAL_SUFFIX, SUFFIXES
from classdict_tf.text.protected import Kind, Protected
from classdict_tf.text.quantities.checking import read_english
from classdict_tf.text.quantities.english_moments import CLOCK_ENDING
from classdict_tf.text.quantities.numerals import numerals
from classdict_tf.text.quantities.units import UNITS, counter_after, unit_beside
from classdict_tf.text.quantities.values import Amount, Leeway, Link, Moment, Quantity
from classdict_tf.text.spans import Span
from classdict_tf.translation import remarking
from classdict_tf.translation import stand_ins as classes
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.mending import Replacement
from classdict_tf.translation.results import Kept, Method
from classdict_tf.translation.rewriting import put_quantity
from classdict_tf.translation.slots import (
    FALLBACK_WEIGHT,
    Carrier,
    Claims,
    Location,
    Search,
    Slot,
    SlotMaker,
    distinct,
    ranked,
)

_SHORT_CODE = 4  # Characters. MP3 is a word to most engines, and a longer code is not.
_LONGEST_WORD = 12  # Characters. An engine seldom copies more without a slip.
_SMALL_NUMBER = 100  # Most engines translate a smaller number correctly.
_PLACEHOLDERS_FIRST = 2
_LAST_DAY = 31
_ANY_MEASURE = "メートル"  # Its English is replaced by that of the real unit.
_CLASS_OF_KIND = {
    Kind.NUMBER: classes.NUMBER,
    Kind.PRICE: classes.NUMBER,
    Kind.YEAR: classes.YEAR,
    Kind.TIME: classes.TIME,
    Kind.DATE: classes.DATE,
}
_SAYS_AND = ("&", "＆", "&amp;", "+", "＋", "×")
_CONJUNCTION = re.compile(",? and |, | with ")


@dataclass
class SpanSlot(Slot):
    """A code, a variable or a word in another script. It must come out as it went in."""

    protected: Protected

    def locate_as_written(self, carrier: Carrier, search: Search) -> Location:
        text, word = search.english, self.english
        found = find_phrase(word, text)
        if f"{word}s".lower() not in LOOK_ALIKES:  # "As" is no plural of A.
            found += [Span(at.start, at.end - 1) for at in find_phrase(f"{word}s", text)]
        times = sum(word.lower() in other.english.lower() for other in search.slots)
        place = next(filter(search.claims.claim, found), None) if len(found) <= times else None
        return Location([place] if place else [], bool(place))

    def replacement(self, carrier: Carrier, place: Span, translation: str) -> Replacement:
        plain = super().replacement(carrier, place, translation)
        return replace(plain, takes_article=plain.takes_article and not plain.is_itself)

    def kept(self, method: Method) -> list[Kept]:
        return [Kept(self.protected.english, self.protected.kind, method)]


@dataclass
class SignSlot(SpanSlot):
    """A sign between two words. It is sent as "and" or a comma, and takes the place of that."""

    def locate_as_written(self, carrier: Carrier, search: Search) -> Location:
        text, share = search.english, self.span.start / len(search.japanese)
        found = (Span(*match.span()) for match in _CONJUNCTION.finditer(text))
        free = filter(search.claims.is_free, found)
        place = min(free, key=lambda at: abs(at.start - share * len(text)), default=None)
        if not place:
            gap = remarking.nearest_gap(text, share)
            place = Span(gap.start, min(gap.end + 1, len(text)))
        return Location([place], True) if search.claims.claim(place) else Location([], False)


@dataclass
class QuantitySlot(SpanSlot):
    """`Draft` locates those that are sent as written, all at once."""

    quantity: Quantity

    def replacement(self, carrier: Carrier, place: Span, translation: str) -> Replacement:
        is_numeral = carrier.method is Method.ITSELF or carrier.span_class == classes.NUMBER
        is_numeral = is_numeral or bool(carrier.after) or carrier.span_class == classes.YEAR
        place, english = put_quantity(self.quantity, place, translation, is_numeral)
        takes_article = self.protected.kind is Kind.LABEL
        return Replacement(place, self.span, english, takes_article=takes_article, was_proper=False)


def locate_quantities(
    slots: Sequence[QuantitySlot], english: str, rest: str, claims: Claims
) -> tuple[list[Location], list[Span]]:
    """Locates quantities that were sent as written, and the numbers that the source lacks."""
    # A stand-in can be tried next, so a free translation is not given the benefit of the doubt.
    quantities = [slot.quantity for slot in slots]
    places, added = read_english(english, quantities, rest, claims.spans, Leeway.SAME_MEANING)
    claims.spans += [at for spans in places for at in spans]
    locations = []
    for slot, found in zip(slots, places, strict=True):
        if found and _adds_half_of_day(slot.quantity, found[0].of(english)):
            locations.append(Location(found[:1], True))
        elif not found and (slip := _with_wrong_unit(slot.quantity, english, claims)):
            locations.append(Location([slip], True))
            added = [at for at in added if at != slip]
        else:
            locations.append(Location([], bool(found), found))
    return locations, added


def _adds_half_of_day(quantity: Quantity, written: str) -> bool:
    """Whether the engine has made up the p.m. of "7 p.m.". The time is then written anew."""
    moment = quantity.values[0]
    is_open = isinstance(moment, Moment) and moment.hour is not None and not moment.knows_half
    return is_open and any(
        ending["half"] or ending["part"] for ending in CLOCK_ENDING.finditer(written)
    )


def _with_wrong_unit(quantity: Quantity, english: str, claims: Claims) -> Span | None:
    """The right number with another unit of its kind, as in "three days" for 3泊. It is mended."""
    amount = quantity.values[0]
    if not isinstance(amount, Amount) or not amount.unit.is_definite:
        return None
    for span, value in numerals(english):
        word = unit_beside(english, span)[0]
        is_akin = any(word in u.spellings and u.kind == amount.unit.kind for u in UNITS.values())
        if value == amount.value and is_akin and claims.claim(span):
            return span
    return None


class SpanSlotMaker(SlotMaker):
    def slots(self, sentence: Sentence) -> Iterator[SpanSlot]:
        for item in sentence.protected:
            if item.quantity:
                yield self._quantity_slot(sentence.text, item, item.quantity)
            elif item.kind is Kind.SIGN:
                word = StandIn("と" if item.english in _SAYS_AND else "、", "")
                carriers = iter([Carrier(word, Method.ITSELF, is_required=False)])
                yield SignSlot(item.span, f" {item.english} ", carriers, word.ja, item)
            else:
                yield self._code_slot(sentence.text, item)

    def _code_slot(self, text: str, item: Protected) -> SpanSlot:
        span, english, span_class, own = item.span, item.english, "", []
        title = PERSONAL_SUFFIX.match(text, span.end)
        if item.kind is not Kind.WORD and counter_after(text, span.end):
            span_class, own = classes.NUMBER, self.stand_ins.of(classes.NUMBER)
        elif title and SUFFIXES[title[0]].kind != "role":
            kind, template, _ = SUFFIXES[title[0]]
            if kind != "honorific" or self.strategy.honorifics == "keep":
                english = template.format(english)
            span, own = Span(span.start, title.end()), self.stand_ins.of_family(PEOPLE)
        longest = _LONGEST_WORD if item.kind is Kind.WORD else _SHORT_CODE
        may_survive = english.isalnum() and english.isascii() and len(english) <= longest
        carriers = self._itself(text, span, english) if may_survive and span == item.span else []
        neutral = NEUTRAL_WORDS[span_class or THINGS]
        rest = self._in_turns(own, span_class) if own else self._for_any_code()
        return SpanSlot(span, english, distinct(carriers, rest), neutral, item)

    def _quantity_slot(self, text: str, item: Protected, quantity: Quantity) -> QuantitySlot:
        last, span_class = quantity.values[-1], _CLASS_OF_KIND.get(item.kind, "")
        counter = "年" if item.kind is Kind.YEAR else ""
        if isinstance(last, Amount) and not span_class:
            own = [StandIn(*last.unit.stand_in.split())]
        else:
            own = self.stand_ins.of(span_class)
        if isinstance(last, Amount) and span_class:
            counter = "人" if last.counter == "名" else last.counter  # 名 is also "name".
            if counter == "日" and last.value <= _LAST_DAY:  # It may be a day of the month.
                own.sort(key=lambda stand_in: len(stand_in.ja) > 2 or stand_in.ja > str(_LAST_DAY))
        span = item.span
        # Only the engine can translate a counter such as 階, so it stays in the sentence.
        is_count = isinstance(last, Amount) and (last.unit.kind, last.unit.one) == ("count", "{}")
        if is_count and span.of(text).endswith(counter):
            span, counter = Span(span.start, span.end - len(counter)), ""
        itself = self._itself(text, span, item.english) if _is_simple(quantity) else []
        # A placeholder stands for the unit too, if that has an English of its own.
        has_unit = isinstance(last, Moment) or last.unit.one != "{}" or last.template
        rest: Iterator[Carrier] = (
            carrier if has_unit and not carrier.span_class else carrier._replace(after=counter)
            for carrier in self._in_turns(own, span_class)
        )
        if isinstance(last, Amount) and last.unit.kind == "measure" and not counter:
            rest = _later_with_a_unit(rest)
        if self.enforces_marks and isinstance(last, Amount) and counter and not last.may_be_ordinal:
            # Such an engine would move the number away from its unit, unless one mark holds both.
            itself = [carrier for carrier in itself if carrier.is_required]
            rest = (_with_unit(carrier, last) for carrier in rest)
        neutral = NEUTRAL_WORDS[span_class or THINGS] + counter
        carriers = distinct(itself, rest)
        return QuantitySlot(span, item.english, carriers, neutral, item, quantity)

    def _itself(self, text: str, span: Span, english: str) -> list[Carrier]:
        is_unconstrained = self.strategy.budget.allows_retry or not self.enforces_marks
        return list(self.as_written(StandIn(span.of(text), english), is_unconstrained))

    def _for_any_code(self) -> Iterator[Carrier]:
        """Placeholders first. An engine that drops those may still keep a real name."""
        placeholders = self.placeholders()
        yield from itertools.islice(placeholders, _PLACEHOLDERS_FIRST)
        names = zip(
            self.stand_ins.of_family(PLACES), self.stand_ins.of_family(PEOPLE), strict=False
        )
        for stand_in in itertools.chain.from_iterable(names):
            yield Carrier(stand_in, Method.OTHER_CLASS, FALLBACK_WEIGHT)
        yield from placeholders

    def _in_turns(self, own: Sequence[StandIn], span_class: str) -> Iterator[Carrier]:
        """An engine that loses one number tends to lose the next, so placeholders take turns."""
        placeholders = self.placeholders()
        carriers = [carrier._replace(span_class=span_class) for carrier in ranked(own)]
        turns = itertools.chain.from_iterable(zip(carriers, placeholders, strict=False))
        return itertools.chain(turns, placeholders)


def _later_with_a_unit(carriers: Iterator[Carrier]) -> Iterator[Carrier]:
    """A bare number reads best, but the engine may give it the unit of a number beside it."""
    yield from itertools.islice(carriers, 1)
    for carrier in carriers:
        yield carrier._replace(after=_ANY_MEASURE) if carrier.span_class else carrier


def _with_unit(carrier: Carrier, amount: Amount) -> Carrier:
    if not carrier.span_class:
        return carrier
    number = carrier.stand_in
    whole = StandIn(number.ja + carrier.after, amount.unit.many.format(number.en))
    return carrier._replace(stand_in=whole, after="")


def _is_simple(quantity: Quantity) -> bool:
    """Whether the engine should first be left to translate it as it is written."""
    *others, value = quantity.values
    if quantity.says_from or quantity.qualifier or (others and quantity.link is not Link.CHOICE):
        return False
    if isinstance(value, Amount):
        is_sign = value.unit.kind == "measure" and not value.counter.isalpha()  # As ㎡ and % are.
        is_plain = value.unit.kind != "label" and not (value.template or is_sign)
        return is_plain and value.number.isdigit() and value.value < _SMALL_NUMBER
    if not value.has_date:
        return not (value.minute or value.knows_half)
    parts = Moment(year=value.year), Moment(month=value.month), Moment(weekday=value.weekday)
    return value in parts
