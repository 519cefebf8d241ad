"""One attempt at translating a sentence, and the search for its carriers in the English.

`slots.py` explains slots and carriers.
"""

from collections.abc import Sequence
from functools import cached_property

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.english import find_phrase
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation import locating
from classdict_tf.translation.engine import Mark, Source, Translation
from classdict_tf.translation.mending import append_names, put_back
from classdict_tf.translation.results import Method, Result
from classdict_tf.translation.slots import Carrier, Claims, Location, Search, Slot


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
            names += slot.placed(carrier, method)
            protected += slot.kept(method)
        return Result(text, names, protected, (), calls, error)


def uses(stand_in: StandIn, rest: str, others: Sequence[StandIn]) -> int:
    """How often the stand-in already occurs in `rest`, or in the other slots' stand-ins."""
    english = stand_in.en.lower()
    in_slots = sum(stand_in.ja in other.ja or english in other.en.lower() for other in others)
    return in_slots + rest.count(stand_in.ja) + len(find_phrase(stand_in.en, rest))


class Draft:
    """One translation of an attempt. `lost` lists the slots that have no certain place in it."""

    def __init__(self, attempt: Attempt, translation: Translation) -> None:
        self.attempt, self.translation = attempt, translation
        carriers, claims = attempt.carriers, Claims()
        # Stand-ins are located first, because a slot that was sent as written can take any
        # occurrence that they leave.
        order = sorted(range(len(carriers)), key=lambda i: carriers[i].method is Method.ITSELF)
        located = {index: self._locate(index, claims) for index in order}
        self._locations = [located[index] for index in range(len(carriers))]
        self.lost = [i for i, location in enumerate(self._locations) if not location.is_certain]

    @cached_property
    def text(self) -> str:
        """The translation with each slot's English put in, or appended if it has no place.

        Repeated and garbled copies of a carrier are replaced too, so that the reader sees none.
        """
        attempt, english = self.attempt, self.translation.text
        replacements, missing = [], []
        for slot, carrier, at in zip(attempt.slots, attempt.carriers, self._locations, strict=True):
            replacements += [slot.replacement(carrier, place, english) for place in at.places]
            if not (at.places or at.is_certain):
                missing.append(slot.english)
        return append_names(put_back(attempt.text, english, replacements), missing)

    def result(self, calls: int) -> Result:
        error = self.translation.error
        return self.attempt.result("" if error else self.text, self.lost, calls, error)

    def _locate(self, index: int, claims: Claims) -> Location:
        attempt, (text, places, *_) = self.attempt, self.translation
        slot, carrier = attempt.slots[index], attempt.carriers[index]
        if carrier.method is Method.APPENDED:
            return Location([], False)
        aligned = None if places is None else places[index]
        search = Search(text, aligned, claims, attempt.text, attempt.slots)
        if carrier.method is Method.ITSELF:
            return slot.locate_as_written(carrier, search)
        others = [c.stand_in for i, c in enumerate(attempt.carriers) if i != index]
        return _locate_stand_in(carrier, search, attempt.rest, others)


def _locate_stand_in(
    carrier: Carrier, search: Search, rest: str, others: Sequence[StandIn]
) -> Location:
    """The place is certain if exactly one occurrence can be this slot's, and none is extra."""
    text = search.english
    exact, garbled = locating.find_carrier(carrier, text, rest)
    theirs = [at for other in others for at in find_phrase(other.en, text)] if garbled else []
    garbled = [at for at in garbled if not any(map(at.overlaps, theirs))]
    expected = 1 + uses(carrier.stand_in, rest, others)
    own = search.among_aligned(exact)
    is_certain = (
        len(exact) + len(garbled) <= expected
        and (search.aligned is not None or expected == 1)
        and len(own) == 1
        and search.claims.is_free(own[0])
    )
    # If the sentence has the same word for another reason, that occurrence must be left alone.
    traces = own if is_certain or expected > 1 else [*exact, *garbled]
    return Location([at for at in traces if search.claims.claim(at)], is_certain)
