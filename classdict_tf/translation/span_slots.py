"""The slots of protected spans: what is sent for one, and how it is checked."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.amounts import counter_after
from classdict_tf.text.families import NEUTRAL_WORDS
from classdict_tf.text.name_words import PERSONAL_SUFFIX, SUFFIXES
from classdict_tf.text.numerals import ordinal_ending
from classdict_tf.text.protected import Kind, Protected
from classdict_tf.text.spans import Span
from classdict_tf.translation import locating
from classdict_tf.translation import stand_ins as classes
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.mending import Replacement
from classdict_tf.translation.results import Kept, Method
from classdict_tf.translation.slots import (
    Carrier,
    Location,
    Search,
    Slot,
    SlotMaker,
    distinct,
    ranked,
)

_SHORT_CODE = 4  # Characters. MP3 is a word to most engines, and a longer code is not.
_SMALL_NUMBER = 100  # Most engines translate a smaller number correctly.
_CLASS_OF_KIND = {
    Kind.NUMBER: classes.NUMBER,
    Kind.PRICE: classes.NUMBER,
    Kind.YEAR: classes.YEAR,
    Kind.TIME: classes.TIME,
    Kind.DATE: classes.DATE,
}


@dataclass
class SpanSlot(Slot):
    protected: Protected

    def locate_as_written(self, carrier: Carrier, search: Search) -> Location:
        protected, text = self.protected, search.english
        found = locating.find_as_written(protected, text, search.claims.spans)
        others = (other.protected for other in search.slots if isinstance(other, SpanSlot))
        times = sum(
            protected.values[0] in other.values
            if protected.values
            else protected.english.lower() in other.english.lower()
            for other in others
        )
        if found is None or locating.is_repeated(protected, text, times):
            return Location([], False)
        search.claims.spans += found
        # A count may stay spelt out in words. The source's own spelling is restored for a price, a
        # Latin word, a code, and a number whose thousands separators were changed.
        written = found[0].of(text)
        is_alone = protected.kind is Kind.NUMBER and len(found) == 1 and not protected.unit
        is_regrouped = is_alone and written.replace(",", "").isdigit()
        is_restored = is_regrouped or protected.kind in (Kind.PRICE, Kind.WORD, Kind.CODE)
        return Location(found if is_restored and written != self.english else [], True)

    def replacement(self, carrier: Carrier, place: Span, translation: str) -> Replacement:
        plain, english = super().replacement(carrier, place, translation), self.english
        is_number = carrier.span_class in (classes.NUMBER, classes.YEAR)
        if is_number and place.of(translation).endswith(("st", "nd", "rd", "th")):
            english += ordinal_ending(english)
        takes_article = plain.takes_article and not plain.is_itself
        return replace(plain, english=english, takes_article=takes_article)

    def kept(self, method: Method) -> list[Kept]:
        return [Kept(self.protected.english, self.protected.kind, method)]


class SpanSlotMaker(SlotMaker):
    def slots(self, sentence: Sentence) -> Iterator[SpanSlot]:
        return (self._slot(sentence.text, protected) for protected in sentence.protected)

    def _slot(self, text: str, protected: Protected) -> SpanSlot:
        span, english = protected.span, protected.english
        span_class, own = _CLASS_OF_KIND.get(protected.kind, ""), []
        if protected.kind is Kind.VARIABLE and counter_after(text, span.end):
            span_class = classes.NUMBER
        elif title := PERSONAL_SUFFIX.match(text, span.end):
            kind, template, _ = SUFFIXES[title[0]]
            if kind != "role" and not span_class:
                keeps = kind != "honorific" or self.strategy.honorifics == "keep"
                span, english = Span(span.start, title.end()), template.format(english)
                english = english if keeps else protected.english
                own = self.stand_ins.of_family("person")
        if protected.stand_in:
            own = [StandIn(*protected.stand_in.split())]
        own = self.stand_ins.of(span_class) if span_class else own

        carriers: list[Carrier] = []
        if span == protected.span and _may_survive(protected):
            is_small = bool(protected.values) and max(protected.values) < _SMALL_NUMBER
            is_unconstrained = self.strategy.budget.allows_retry or (
                is_small and not self.enforces_marks
            )
            carriers += self.as_written(StandIn(span.of(text), english), is_unconstrained)
        numbers = [carrier._replace(span_class=span_class) for carrier in ranked(own)]
        placeholders = self.placeholders()
        # An engine that loses one number tends to lose the next, so placeholders take turns.
        turns = itertools.chain.from_iterable(zip(numbers, placeholders, strict=False))
        rest = itertools.chain(turns, placeholders)
        neutral = NEUTRAL_WORDS[span_class or "thing"]
        return SpanSlot(span, english, distinct(carriers, rest), neutral, protected)


def _may_survive(protected: Protected) -> bool:
    """Whether the engine should first be left to translate the span as it is written."""
    if protected.kind is Kind.CODE:
        return len(protected.english) <= _SHORT_CODE and protected.english.isalnum()
    return bool(protected.values or protected.month) or protected.kind is Kind.WORD
