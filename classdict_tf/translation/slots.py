"""What name slots and span slots share.

A slot is a name or a protected span, whose English is known and must reach the translation. A
carrier is what the engine is sent in its place: a stand-in, a placeholder, the slot's English, or
its Japanese as written.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.spans import Span
from classdict_tf.translation.mending import Replacement
from classdict_tf.translation.results import Kept, Method, Placed
from classdict_tf.translation.stand_ins import StandIns
from classdict_tf.translation.strategy import Strategy

# In choosing among translations, a stand-in of the name's class has a prior weight of 1. A
# placeholder, inline English or another class says less about the name.
FALLBACK_WEIGHT = 0.5


class Carrier(NamedTuple):
    """What the engine is given in a slot's place."""

    stand_in: StandIn
    method: Method
    weight: float = 1.0  # Its prior weight in choosing among translations.
    is_required: bool = True  # Whether an engine that enforces marks must give its English.
    span_class: str = ""  # The one of SPAN_CLASSES that the stand-in comes from, if any.
    after: str = ""  # Japanese that is put after it.


class Location(NamedTuple):
    """Where a slot is in a translation."""

    # The spans to replace with the slot's English. It is empty if the engine already wrote that
    # English, or if no trace of the carrier was found.
    places: list[Span]
    is_certain: bool  # If not, the slot counts as lost.
    written: Sequence[Span] = ()  # Where the engine itself wrote the right English.


class Claims:
    """The spans of a translation that slots have taken for their own."""

    def __init__(self) -> None:
        self.spans: list[Span] = []

    def is_free(self, span: Span) -> bool:
        return not any(map(span.overlaps, self.spans))

    def claim(self, span: Span) -> bool:
        """Reserves the span for one slot. Returns False if it overlaps one that is reserved."""
        if is_free := self.is_free(span):
            self.spans.append(span)
        return is_free


class Search(NamedTuple):
    """What a slot needs to find itself in a translation."""

    english: str
    aligned: Sequence[Span] | None  # The words that the engine aligns to this slot, if it tells.
    claims: Claims
    japanese: str
    slots: Sequence["Slot"]  # All those of the sentence.

    def among_aligned(self, spans: list[Span]) -> list[Span]:
        """The spans that the engine aligns to this slot, or all if it gives no alignment."""
        return [at for at in spans if self.aligned is None or any(map(at.overlaps, self.aligned))]


@dataclass
class Slot:
    """A slot with no kind, as in fitting stand-ins. NameSlot and SpanSlot extend it."""

    span: Span
    english: str
    carriers: Iterator[Carrier]  # Those not yet tried, the best first.
    neutral: str  # A word such as その人 that is sent in its place if every carrier is lost.

    is_name = False

    @property
    def may_go_as_written(self) -> bool:
        """If so, it gets its carrier before the other slots do, since it has no choice of word."""
        return True

    @property
    def is_doubtful(self) -> bool:
        """If so, its English is not appended when it is lost. The loss is only reported."""
        return False

    def locate_as_written(self, carrier: Carrier, search: Search) -> Location:
        """Finds the slot where it was sent as written, and checks that its English is right."""
        return Location([], False)

    def replacement(self, carrier: Carrier, place: Span, translation: str) -> Replacement:
        """What takes the carrier's place in the translation."""
        return Replacement(
            place,
            self.span,
            self.english,
            takes_article=not carrier.span_class,
            is_itself=carrier.method is Method.ITSELF,
            was_proper=carrier.stand_in.en[:1].isupper(),
        )

    def placed(self, carrier: Carrier, method: Method) -> list[Placed]:
        return []

    def kept(self, method: Method) -> list[Kept]:
        return []


@dataclass(frozen=True)
class SlotMaker:
    """What the carriers of any slot are chosen from."""

    stand_ins: StandIns
    strategy: Strategy
    enforces_marks: bool

    def as_written(self, itself: StandIn, is_unconstrained: bool) -> Iterator[Carrier]:
        """Carriers that send a slot unchanged: unconstrained, then with its English required."""
        if is_unconstrained:
            yield Carrier(itself, Method.ITSELF, is_required=False)
        if self.enforces_marks:
            yield Carrier(itself, Method.ITSELF)

    def placeholders(self) -> Iterator[Carrier]:
        for stand_in in self.stand_ins.placeholders():
            yield Carrier(stand_in, Method.PASTED, FALLBACK_WEIGHT)


def ranked(stand_ins: Sequence[StandIn]) -> list[Carrier]:
    return [
        Carrier(stand_in, Method.OTHER_STAND_IN if rank else Method.STAND_IN)
        for rank, stand_in in enumerate(stand_ins)
    ]


def distinct(*groups: Iterable[Carrier]) -> Iterator[Carrier]:
    """The carriers in order, without those that would send the same thing again."""
    seen = set()
    for carrier in itertools.chain(*groups):
        if (key := (carrier.stand_in.ja, carrier.is_required)) not in seen:
            seen.add(key)
            yield carrier
