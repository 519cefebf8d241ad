"""One attempt at translating a sentence, and the search for its carriers in the English.

`slots.py` explains slots and carriers.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.numerals import ordinal_ending
from classdict_tf.text.protected import Kind
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation import locating
from classdict_tf.translation.engine import Mark, Source, Translation
from classdict_tf.translation.mending import Spot, append_names, may_be_adjective, put_back
from classdict_tf.translation.results import Kept, Method, Placed, Result
from classdict_tf.translation.slots import Carrier, Slot
from classdict_tf.translation.stand_ins import NUMBER, YEAR


class Attempt:
    """A sentence with one carrier chosen for each of its slots."""

    def __init__(
        self, text: str, rest: str, slots: Sequence[Slot], carriers: Sequence[Carrier]
    ) -> None:
        """`rest` is the text without its slots, normalised by `fold`."""
        self.text, self.rest, self.slots, self.carriers = text, rest, slots, carriers

    @cached_property
    def source(self) -> Source:
        """What the engine is sent: the sentence with its carriers, and a mark on each."""
        pairs = zip(self.slots, self.carriers, strict=True)
        text, spans = splice(self.text, [(s.span, c.stand_in.ja + c.after) for s, c in pairs])
        marks = [
            Mark(
                Span(start, end - len(c.after)),
                c.stand_in.en if c.is_required else "",
                c.method is not Method.ITSELF,
            )
            for (start, end), c in zip(spans, self.carriers, strict=True)
        ]
        return Source(text, tuple(marks))

    def result(self, text: str, lost: Sequence[int], calls: int, error: str = "") -> Result:
        """`text` is the finished English, and `lost` has the indices of the lost slots."""
        names, protected = [], []
        for index, (slot, carrier) in enumerate(zip(self.slots, self.carriers, strict=True)):
            method = Method.APPENDED if index in lost else carrier.method
            if slot.phrase:
                names += [Placed(e, method, carrier.stand_in.ja) for e in slot.phrase.entries]
            elif slot.protected:
                protected.append(Kept(slot.protected.english, slot.protected.kind, method))
        return Result(text, names, protected, (), calls, error)


def uses(stand_in: StandIn, rest: str, others: Sequence[StandIn]) -> int:
    """How often the stand-in already occurs in `rest`, or in the other slots' stand-ins."""
    english = stand_in.en.lower()
    in_slots = sum(stand_in.ja in other.ja or english in other.en.lower() for other in others)
    return in_slots + rest.count(stand_in.ja) + len(find_phrase(stand_in.en, rest))


class _Location(NamedTuple):
    # The spans to replace with the slot's English. It is empty if the engine already wrote that
    # English, or if no trace of the carrier was found.
    places: list[Span]
    is_certain: bool  # If not, the slot counts as lost.


class Draft:
    """One translation of an attempt. `lost` lists the slots that have no certain place in it."""

    def __init__(self, attempt: Attempt, translation: Translation) -> None:
        self.attempt, self.translation = attempt, translation
        self._taken: list[Span] = []
        carriers = attempt.carriers
        # Stand-ins are located first, because a slot that was sent as written can take any
        # occurrence that they leave.
        order = sorted(range(len(carriers)), key=lambda i: carriers[i].method is Method.ITSELF)
        located = {index: self._locate(index) for index in order}
        self._locations = [located[index] for index in range(len(carriers))]
        self.lost = [i for i, location in enumerate(self._locations) if not location.is_certain]

    @cached_property
    def text(self) -> str:
        """The translation with each slot's English put in, or appended if it has no place.

        Repeated and garbled copies of a carrier are replaced too, so that the reader sees none.
        """
        attempt, spots, missing = self.attempt, [], []
        for slot, carrier, at in zip(attempt.slots, attempt.carriers, self._locations, strict=True):
            spots += [self._spot(slot, carrier, place) for place in at.places]
            missing += [] if at.places or at.is_certain else [slot.english]
        return append_names(put_back(attempt.text, self.translation.text, spots), missing)

    def result(self, calls: int) -> Result:
        error = self.translation.error
        return self.attempt.result("" if error else self.text, self.lost, calls, error)

    def _spot(self, slot: Slot, carrier: Carrier, place: Span) -> Spot:
        english, is_itself = slot.english, carrier.method is Method.ITSELF
        is_derived = slot.phrase and slot.phrase.derives
        is_number = carrier.span_class in (NUMBER, YEAR)
        if is_number and place.of(self.translation.text).endswith(("st", "nd", "rd", "th")):
            english += ordinal_ending(english)
        return Spot(
            place,
            slot.span,
            english,
            form=slot.phrase.form if slot.phrase else "",
            is_name=bool(slot.phrase),
            takes_article=not (carrier.span_class or is_derived or (is_itself and slot.protected)),
            is_itself=is_itself,
            was_proper=carrier.stand_in.en[:1].isupper(),
        )

    def _locate(self, index: int) -> _Location:
        slot, carrier = self.attempt.slots[index], self.attempt.carriers[index]
        if carrier.method is Method.APPENDED:
            return _Location([], False)
        if carrier.method is not Method.ITSELF:
            return self._locate_stand_in(index, carrier)
        return self._locate_as_written(slot) if slot.protected else self._locate_name(index, slot)

    def _locate_stand_in(self, index: int, carrier: Carrier) -> _Location:
        """The place is certain if exactly one occurrence can be this slot's, and none is extra."""
        attempt, (text, aligned, *_) = self.attempt, self.translation
        others = [c.stand_in for i, c in enumerate(attempt.carriers) if i != index]
        exact, garbled = locating.find_carrier(carrier, text, attempt.rest)
        theirs = [at for other in others for at in find_phrase(other.en, text)] if garbled else []
        garbled = [at for at in garbled if not any(map(at.overlaps, theirs))]
        expected = 1 + uses(carrier.stand_in, attempt.rest, others)
        is_certain = len(exact) + len(garbled) <= expected and (
            aligned is not None or expected == 1
        )
        own = exact if aligned is None else self._aligned(index, exact)
        is_certain = is_certain and len(own) == 1 and self._is_free(own[0])
        # If the sentence has the same word for another reason, that occurrence must be left alone.
        traces = own if is_certain or expected > 1 else [*exact, *garbled]
        return _Location([at for at in traces if self._claim(at)], is_certain)

    def _locate_name(self, index: int, slot: Slot) -> _Location:
        """Locates a name that was sent as written. A place may have become an adjective.

        Further copies of the name are left alone, since they are not a stand-in's English.
        """
        assert slot.phrase
        text, english = self.translation.text, self.attempt.carriers[index].stand_in.en
        found = find_phrase(english, text)
        adjectives = []
        if slot.phrase.derives:
            adjectives = locating.find_derived(without_article(english), text)
            # The bare name is right only where it has no adjective: Esperanto, but not Thailand.
            adjectives += find_phrase(slot.english, text)
            found = []
        elif may_be_adjective(self.attempt.text, slot.phrase):
            adjectives = locating.find_adjectives(english, text)
        places = self._aligned(index, found + adjectives)
        place = next(filter(self._claim, places), None)
        return _Location([place] if place and place in found else [], bool(place))

    def _locate_as_written(self, slot: Slot) -> _Location:
        """Locates a protected span that was sent as written, and checks that it is right."""
        protected, text = slot.protected, self.translation.text
        assert protected
        found = locating.find_as_written(protected, text, self._taken)
        others = (other.protected for other in self.attempt.slots if other.protected)
        times = sum(
            protected.values[0] in other.values
            if protected.values
            else protected.english.lower() in other.english.lower()
            for other in others
        )
        if found is None or locating.is_repeated(protected, text, times):
            return _Location([], False)
        self._taken += found
        # A count may stay spelt out in words. The source's own spelling is restored for a price, a
        # Latin word, a code, and a number whose thousands separators were changed.
        written = found[0].of(text)
        is_alone = protected.kind is Kind.NUMBER and len(found) == 1 and not protected.unit
        is_regrouped = is_alone and written.replace(",", "").isdigit()
        is_restored = is_regrouped or protected.kind in (Kind.PRICE, Kind.WORD, Kind.CODE)
        return _Location(found if is_restored and written != slot.english else [], True)

    def _aligned(self, index: int, spans: list[Span]) -> list[Span]:
        """The spans that the engine aligns to this slot, or all if it gives no alignment."""
        places = self.translation.places
        return [at for at in spans if places is None or any(map(at.overlaps, places[index]))]

    def _is_free(self, span: Span) -> bool:
        return not any(map(span.overlaps, self._taken))

    def _claim(self, span: Span) -> bool:
        """Reserves the span for one slot. Returns False if it overlaps one that is reserved."""
        if is_free := self._is_free(span):
            self._taken.append(span)
        return is_free
