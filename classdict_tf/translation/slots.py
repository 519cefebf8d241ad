"""The slots of a sentence, and the carriers to try for each.

A slot is a name or a protected span, whose English is known and must reach the translation. A
carrier is what the engine is sent in its place: a stand-in, a placeholder, the slot's English, or
its Japanese as written.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.amounts import counter_after
from classdict_tf.text.english import without_article
from classdict_tf.text.families import NEUTRAL_WORDS
from classdict_tf.text.name_words import DERIVING_LINKS, HEADS, PERSONAL_SUFFIX, SUFFIXES
from classdict_tf.text.protected import Kind, Protected
from classdict_tf.text.spans import Span
from classdict_tf.translation import stand_ins as classes
from classdict_tf.translation.mending import may_be_adjective
from classdict_tf.translation.phrases import Phrase, name_phrases
from classdict_tf.translation.results import Method, Request
from classdict_tf.translation.stand_ins import StandIns

_OWN_STAND_INS = 3  # This many stand-ins of a name's class are tried before a placeholder.
# Below this confidence, the classifier's second class is tried early: after this many stand-ins.
_RUNNER_UP_THRESHOLD, _STAND_INS_BEFORE_RUNNER_UP = 0.8, 2
_PLACEHOLDERS_BEFORE_INLINE = 3  # For a name with a suffix such as 人, which gets no stand-in.
# Prior weights in choosing among translations, where a stand-in of the name's class has 1.
_FALLBACK_WEIGHT = 0.5  # A placeholder, inline English or another class says less about the name.
_HEAD_WEIGHT = 3.0  # A head such as 駅 says exactly what kind of thing is named.
_SHORT_CODE = 4  # Characters. MP3 is a word to most engines, and a longer code is not.
_SMALL_NUMBER = 100  # Most engines translate a smaller number correctly.
_CLASS_OF_KIND = {
    Kind.NUMBER: classes.NUMBER,
    Kind.PRICE: classes.NUMBER,
    Kind.YEAR: classes.YEAR,
    Kind.TIME: classes.TIME,
    Kind.DATE: classes.DATE,
}


class Carrier(NamedTuple):
    """What the engine is given in a slot's place."""

    stand_in: StandIn
    method: Method
    weight: float = 1.0  # Its prior weight in choosing among translations.
    is_required: bool = True  # Whether an engine that enforces marks must give its English.
    span_class: str = ""  # The one of SPAN_CLASSES that the stand-in comes from, if any.
    after: str = ""  # Japanese that is put after it.


@dataclass(frozen=True)
class Strategy:
    """Which carriers may be tried, and how many engine calls they may cost."""

    compared: int = 1  # How many translations of a sentence with a name are compared.
    most_calls: int = 0  # For one sentence; 0 for as many as its fallbacks need.
    leaves_class: bool = True  # Whether a lost name may be carried by another class, or inline.
    first_method: Method = Method.STAND_IN  # An evaluation's baselines use PASTED or INLINE.
    honorifics: str = "drop"
    asks_variants: bool = False  # Whether the engine is asked through `translate_variants`.


class Slot(NamedTuple):
    span: Span
    english: str
    carriers: Iterator[Carrier]  # Those not yet tried, the best first.
    neutral: str  # A word such as その人 that is sent in its place if every carrier is lost.
    phrase: Phrase | None = None
    protected: Protected | None = None


class SlotMaker:
    def __init__(self, stand_ins: StandIns, strategy: Strategy, enforces_marks: bool) -> None:
        self._stand_ins, self._strategy, self._enforces = stand_ins, strategy, enforces_marks

    def slots(self, request: Request) -> list[Slot]:
        """The request's slots, from left to right."""
        text, mentions, protected = request
        spans, family = [p.span for p in protected], self._stand_ins.family
        slots = [self._protected_slot(text, span) for span in protected]
        for phrase in name_phrases(text, mentions, spans, family, self._strategy.honorifics):
            neutral = NEUTRAL_WORDS[family(phrase.entries[0].word_class)]
            carriers = _distinct(self._name_carriers(text, phrase))
            slots.append(Slot(phrase.span, phrase.english, carriers, neutral, phrase))
        return sorted(slots, key=lambda slot: slot.span)

    def _name_carriers(self, text: str, phrase: Phrase) -> Iterator[Carrier]:
        """The carriers for a name, in the order in which they are tried."""
        entry, form, strategy = phrase.entries[0], phrase.form, self._strategy
        english = without_article(phrase.english)
        inline = Carrier(StandIn(english, english), Method.INLINE, _FALLBACK_WEIGHT)
        placeholders = self._placeholders()
        if phrase.derives:
            yield from self._derived_carriers(text, phrase)
            return
        if entry.is_familiar and phrase.is_bare:
            # The engine knows this name, so it is first sent as written. With no constraint, the
            # engine translates as it would with no dictionary, which does no harm.
            is_unconstrained = entry.is_usual or may_be_adjective(text, phrase)
            is_unconstrained = is_unconstrained if self._enforces else self._may_retry
            yield from self._as_written(StandIn(entry.ja, english), is_unconstrained)
        if strategy.first_method is Method.INLINE:
            yield inline
        if strategy.first_method is not Method.STAND_IN:
            yield from itertools.islice(placeholders, max(strategy.compared, _OWN_STAND_INS))

        own = self._stand_ins.of(entry.word_class, form)
        own_carriers = _ranked(own)
        if phrase.head:  # 駅 itself gets "at the station" right, where the place's class would not.
            head = StandIn(phrase.head, HEADS[phrase.head][0])
            own_carriers.insert(0, Carrier(head, Method.STAND_IN, _HEAD_WEIGHT))
        if not strategy.leaves_class:
            yield from own_carriers[:_OWN_STAND_INS]
            yield from placeholders
            return
        yield from own_carriers[:_STAND_INS_BEFORE_RUNNER_UP]
        if entry.runner_up and entry.confidence < _RUNNER_UP_THRESHOLD:
            odds = min((1 - entry.confidence) / max(entry.confidence, 0.5), 1)
            for stand_in in self._stand_ins.of(entry.runner_up, form)[:1]:
                yield Carrier(stand_in, Method.OTHER_CLASS, odds)
        others = (
            Carrier(stand_in, Method.OTHER_CLASS, _FALLBACK_WEIGHT)
            for stand_in in self._stand_ins.of_other_classes(entry.word_class, form)
        )
        yield from own_carriers[_STAND_INS_BEFORE_RUNNER_UP:_OWN_STAND_INS]
        yield next(placeholders)
        yield from own_carriers[_OWN_STAND_INS:]
        yield inline
        for other, placeholder in zip(others, placeholders, strict=False):
            yield from (other, placeholder)
        yield from placeholders

    def _derived_carriers(self, text: str, phrase: Phrase) -> Iterator[Carrier]:
        """Carriers for a name with a suffix such as 人.

        A stand-in would merge with the suffix (Canadian), so placeholders are used instead.
        """
        entry = phrase.entries[0]
        if self._may_retry:
            yield Carrier(StandIn(phrase.span.of(text), entry.en), Method.ITSELF, is_required=False)
        is_place = self._stand_ins.family(entry.word_class) == "place"
        lacks_adjective = is_place and phrase.english == without_article(entry.en)
        link = DERIVING_LINKS[phrase.derives] * lacks_adjective  # "A person from Slovenia."
        inline = Carrier(StandIn(phrase.english, phrase.english), Method.INLINE)
        placeholders = self._placeholders()
        early = itertools.islice(placeholders, _PLACEHOLDERS_BEFORE_INLINE)
        for carrier in itertools.chain(early, [inline], placeholders):
            yield carrier._replace(after=link)

    def _protected_slot(self, text: str, protected: Protected) -> Slot:
        span, english = protected.span, protected.english
        span_class, own = _CLASS_OF_KIND.get(protected.kind, ""), []
        if protected.kind is Kind.VARIABLE and counter_after(text, span.end):
            span_class = classes.NUMBER
        elif title := PERSONAL_SUFFIX.match(text, span.end):
            kind, template, _ = SUFFIXES[title[0]]
            if kind != "role" and not span_class:
                keeps = kind != "honorific" or self._strategy.honorifics == "keep"
                span, english = Span(span.start, title.end()), template.format(english)
                english = english if keeps else protected.english
                own = self._stand_ins.of_family("person")
        if protected.stand_in:
            own = [StandIn(*protected.stand_in.split())]
        own = self._stand_ins.of(span_class) if span_class else own

        carriers: list[Carrier] = []
        if span == protected.span and _may_survive(protected):
            is_small = bool(protected.values) and max(protected.values) < _SMALL_NUMBER
            is_unconstrained = self._may_retry or (is_small and not self._enforces)
            carriers += self._as_written(StandIn(span.of(text), english), is_unconstrained)
        ranked = [carrier._replace(span_class=span_class) for carrier in _ranked(own)]
        placeholders = self._placeholders()
        # An engine that loses one number tends to lose the next, so placeholders take turns.
        turns = itertools.chain.from_iterable(zip(ranked, placeholders, strict=False))
        rest = itertools.chain(turns, placeholders)
        neutral = NEUTRAL_WORDS[span_class or "thing"]
        return Slot(span, english, _distinct(carriers, rest), neutral, protected=protected)

    @property
    def _may_retry(self) -> bool:
        return self._strategy.most_calls != 1

    def _as_written(self, itself: StandIn, is_unconstrained: bool) -> Iterator[Carrier]:
        """Carriers that send a slot unchanged: unconstrained, then with its English required."""
        if is_unconstrained:
            yield Carrier(itself, Method.ITSELF, is_required=False)
        if self._enforces:
            yield Carrier(itself, Method.ITSELF)

    def _placeholders(self) -> Iterator[Carrier]:
        for stand_in in self._stand_ins.placeholders():
            yield Carrier(stand_in, Method.PASTED, _FALLBACK_WEIGHT)


def _may_survive(protected: Protected) -> bool:
    """Whether the engine should first be left to translate the span as it is written."""
    if protected.kind is Kind.CODE:
        return len(protected.english) <= _SHORT_CODE and protected.english.isalnum()
    return bool(protected.values or protected.month) or protected.kind is Kind.WORD


def _ranked(stand_ins: Sequence[StandIn]) -> list[Carrier]:
    return [
        Carrier(stand_in, Method.OTHER_STAND_IN if rank else Method.STAND_IN)
        for rank, stand_in in enumerate(stand_ins)
    ]


def _distinct(*groups: Iterable[Carrier]) -> Iterator[Carrier]:
    """The carriers in order, without those that would send the same thing again."""
    seen = set()
    for carrier in itertools.chain(*groups):
        if (key := (carrier.stand_in.ja, carrier.is_required)) not in seen:
            seen.add(key)
            yield carrier
