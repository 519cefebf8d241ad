"""One attempt at translating a sentence, and the search for its carriers in the English.

`slots.py` explains slots and carriers.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.english import find_phrase
from classdict_tf.text.quantities.checking import crossed_arrows, reversed_roles, role_of
from classdict_tf.text.quantities.qualifiers import opposite_trends
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation import locating
from classdict_tf.translation.engine import Mark, Source, Translation
from classdict_tf.translation.mending import Replacement, append_names, put_back
from classdict_tf.translation.results import Method, Problem, Result
from classdict_tf.translation.slots import Carrier, Claims, Location, Search, Slot
from classdict_tf.translation.span_slots import QuantitySlot, SignSlot, SpanSlot, locate_quantities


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
        edits: list[tuple[Span, str]] = []
        marks, shift, previous_end = [], 0, -1
        for slot, carrier in pairs:
            # Without a space, two carriers that touch could be read as one word.
            ja = carrier.stand_in.ja
            is_fused = slot.span.start == previous_end and (edits[-1][1][-1] + ja[0]).isascii()
            sent = (" " if is_fused else "") + ja + carrier.after
            end = slot.span.start + shift + len(sent) - len(carrier.after)
            english = carrier.stand_in.en if carrier.is_required else ""
            marks.append(
                Mark(Span(end - len(ja), end), english, carrier.method is not Method.ITSELF)
            )
            edits.append((slot.span, sent))
            shift, previous_end = shift + len(sent) - len(slot.span.of(self.text)), slot.span.end
        text = splice(self.text, edits)[0]
        return Source(text, tuple(marks))

    def result(self, text: str, lost: Sequence[int], calls: int, error: str = "") -> Result:
        """`text` is the finished English, and `lost` has the indices of the lost slots."""
        names, protected = [], []
        for index, (slot, carrier) in enumerate(zip(self.slots, self.carriers, strict=True)):
            method = Method.APPENDED if index in lost else carrier.method
            names += slot.placed(carrier, method)
            protected += slot.kept(method)
        return Result(text, names, protected, (), calls, error)


def added_number(number: str) -> Problem:
    return Problem("number", number, "is not in the source")


def _apart(replacements: Sequence[Replacement]) -> list[Replacement]:
    """Cuts back any place that has grown into the one before it."""
    apart, end = [], 0
    for item in sorted(replacements, key=lambda item: item.place):
        if item.place.start < end:
            item = replace(item, place=Span(end, max(end, item.place.end)))
        apart.append(item)
        end = item.place.end
    return apart


def uses(stand_in: StandIn, rest: str, others: Sequence[StandIn]) -> int:
    """How often the stand-in already occurs in `rest`, or in the other slots' stand-ins."""
    english = stand_in.en.lower()
    in_slots = sum(stand_in.ja in other.ja or english in other.en.lower() for other in others)
    return in_slots + rest.count(stand_in.ja) + len(find_phrase(stand_in.en, rest))


class Draft:
    """One translation of an attempt.

    `lost` lists the slots that have no certain place in it, and `added` the numbers that it has and
    the source lacks.
    """

    def __init__(self, attempt: Attempt, translation: Translation) -> None:
        self.attempt, self.translation = attempt, translation
        carriers, claims = attempt.carriers, Claims()
        # Stand-ins are located first, because a slot that was sent as written can take any
        # occurrence that they leave.
        order = sorted(range(len(carriers)), key=lambda i: carriers[i].method is Method.ITSELF)
        quantities = {
            index: slot
            for index, slot in enumerate(attempt.slots)
            if isinstance(slot, QuantitySlot) and carriers[index].method is Method.ITSELF
        }
        located = {index: self._locate(index, claims) for index in order if index not in quantities}
        as_written = list(quantities.values())
        locations, added = locate_quantities(as_written, translation.text, attempt.rest, claims)
        located.update(zip(quantities, locations, strict=True))
        self._locations = [located[index] for index in range(len(carriers))]
        if any(isinstance(slot, QuantitySlot) for slot in attempt.slots):
            added += opposite_trends(attempt.text, translation.text)
        self.added = [span.of(translation.text) for span in added]
        self.lost = [i for i, location in enumerate(self._locations) if not location.is_certain]
        self.lost = sorted({*self.lost, *self._reversed()})

    @property
    def is_sound(self) -> bool:
        return not (self.lost or self.added)

    @cached_property
    def text(self) -> str:
        """The translation with each slot's English put in, or appended if it has no place.

        Repeated and garbled copies of a carrier are replaced too, so that the reader sees none. A
        code or a number must come out once, so its further copies are removed.
        """
        attempt, english = self.attempt, self.translation.text
        replacements, missing = [], []
        for slot, carrier, at in zip(attempt.slots, attempt.carriers, self._locations, strict=True):
            for count, place in enumerate(at.places):
                replacement = slot.replacement(carrier, place, english)
                if count and slot.kept(carrier.method):
                    start = place.start - (1 if english.endswith(" ", 0, place.start) else 0)
                    replacement = Replacement(
                        Span(start, place.end), slot.span, "", takes_article=False, is_itself=True
                    )
                replacements.append(replacement)
            if not (at.places or at.is_certain or slot.is_doubtful):
                missing.append(slot.english.strip())
        return append_names(put_back(attempt.text, english, _apart(replacements)), missing)

    def result(self, calls: int) -> Result:
        error = self.translation.error
        result = self.attempt.result("" if error else self.text, self.lost, calls, error)
        return result._replace(faults=list(map(added_number, self.added))) if self.added else result

    def _reversed(self) -> list[int]:
        """The quantities and codes whose "from" and "to" have changed places."""
        attempt, text = self.attempt, self.translation.text
        if len(attempt.slots) < 2:
            return []
        items = {
            index: (slot.span, at.places or at.written)
            for index, (slot, at) in enumerate(zip(attempt.slots, self._locations, strict=True))
            if isinstance(slot, SpanSlot) and not isinstance(slot, SignSlot)
        }
        roles = {
            index: (role_of(attempt.text, span), places)
            for index, (span, places) in items.items()
            if not attempt.slots[index].english.startswith("from ")
        }
        return reversed_roles(text, roles) + crossed_arrows(attempt.text, text, items)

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
