"""Class-based translation (Okuma et al. 2008), above any engine.

A name is swapped for a stand-in of its class, the sentence is translated, and the name's English
takes the stand-in's place. If the stand-in cannot be told for certain in the output, the sentence
goes back with another one, and then with a made-up word. A translation is used only once each of
its stand-ins is accounted for, so none leaks out. A familiar name is first sent as it is.
"""

import enum
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.parallel import chunks, map_threads
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.normalising import fold
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation.engine import Engine, Mark, Source, Translation, batch_size
from classdict_tf.translation.mending import (
    Spot,
    absorb_suffix,
    append_name,
    may_be_adjective,
    put_names_back,
)
from classdict_tf.word_classes import StandIn, WordClass

_MAX_STAND_INS = 3  # Tried for one name.
_REQUESTS_PER_JOB = 64


class Method(enum.StrEnum):
    """How a name got into a translation, from the best way to the worst."""

    ITSELF = "itself"  # The engine knew the name.
    STAND_IN = "stand_in"
    OTHER_STAND_IN = "other_stand_in"
    PASTED = "pasted"  # Over a made-up word that the engine copied through.
    APPENDED = "appended"  # At the end, in no proper place. This counts as wrong.


class Request(NamedTuple):
    text: str
    mentions: Sequence[Mention]  # In order, without overlaps.


class Placed(NamedTuple):
    entry: Entry
    method: Method
    sent_as: str  # What the engine was given in the name's place.


class Result(NamedTuple):
    text: str
    names: Sequence[Placed]

    @property
    def lost_a_name(self) -> bool:
        return any(name.method is Method.APPENDED for name in self.names)


@dataclass
class _Slot:
    """One mention, on its way through the fallbacks."""

    mention: Mention
    untried: list[StandIn]
    stand_in: StandIn | None = None
    tries: int = 0
    is_made_up: bool = False
    is_itself: bool = False  # Sent as it is, which the engine knows the company of.
    is_free: bool = False  # Its English is not required of the engine.
    is_adjective: bool = False
    places: list[Span] = field(default_factory=list)  # In the latest translation.

    @property
    def method(self) -> Method:
        if self.is_itself:
            return Method.ITSELF
        if self.is_made_up:
            return Method.PASTED if self.places else Method.APPENDED
        return Method.STAND_IN if self.tries == 1 else Method.OTHER_STAND_IN


class _Sentence:
    """One request, between its trips to the engine."""

    def __init__(self, text: str, slots: list[_Slot]) -> None:
        self._text, self._slots = text, slots
        self._rest = fold(splice(text, [(slot.mention.span, "\n") for slot in slots])[0])

    def source(self) -> Source:
        """Gives each mention that lacks one its next stand-in."""
        for slot in sorted(self._slots, key=lambda slot: not slot.mention.entry.is_familiar):
            slot.stand_in = slot.stand_in or self._next_stand_in(slot)
        edits, wanted = [], []
        for slot in self._slots:
            assert slot.stand_in
            edits.append((slot.mention.span, slot.stand_in.ja))
            wanted.append("" if slot.is_made_up or slot.is_free else slot.stand_in.en)
        text, spans = splice(self._text, edits)
        is_swapped = [not slot.is_itself for slot in self._slots]
        return Source(text, list(map(Mark, spans, wanted, is_swapped)))

    def result(self, translation: Translation) -> Result | None:
        """None if the sentence must go back to the engine."""
        for index, slot in enumerate(self._slots):
            slot.places = self._locate(index, translation)
        failed = [
            slot
            for slot in self._slots
            if not slot.is_made_up and (not slot.places or self._is_contested(slot))
        ]
        for slot in failed:
            slot.stand_in = None
        if failed:
            return None
        spots = [
            Spot(place, slot.mention, slot.stand_in, slot.is_itself)
            for slot in self._slots
            for place in slot.places
            if slot.stand_in and not (slot.is_itself and slot.is_adjective)
        ]
        text = put_names_back(self._text, translation.text, spots)
        for slot in self._slots:
            if not slot.places:
                text = append_name(text, slot.mention.entry.en)
        return Result(
            text,
            [Placed(s.mention.entry, s.method, s.stand_in.ja) for s in self._slots if s.stand_in],
        )

    def _next_stand_in(self, slot: _Slot) -> StandIn:
        entry = slot.mention.entry
        is_first = not (slot.tries or slot.is_itself)
        slot.is_itself = entry.is_familiar and (is_first or slot.is_free)
        # Left free, the engine translates as it would with no dictionary, which cannot do harm.
        slot.is_free = (
            slot.is_itself
            and is_first
            and (entry.is_usual or may_be_adjective(self._text, slot.mention))
        )
        if slot.is_itself:
            return StandIn(entry.ja, without_article(entry.en))
        slot.tries += 1
        if slot.untried and slot.tries <= _MAX_STAND_INS:
            stand_in = min(slot.untried, key=self._uses)  # One that is not in the sentence yet.
            slot.untried.remove(stand_in)
            return stand_in
        slot.is_made_up = True
        letters = itertools.product("BCDFGHJKLMNPRTVW", repeat=4)
        words = (StandIn(word, word) for word in (f"Zq{''.join(end).lower()}" for end in letters))
        return next(w for w in words if not self._uses(w))

    def _uses(self, stand_in: StandIn) -> int:
        """How often the source holds the stand-in, in its own right or in a name's place."""
        others = (slot.stand_in for slot in self._slots if slot.stand_in)
        swapped = sum(stand_in.ja in o.ja or stand_in.en.lower() in o.en.lower() for o in others)
        return (
            swapped
            + self._rest.count(fold(stand_in.ja))
            + len(find_phrase(stand_in.en, self._rest))
        )

    def _locate(self, index: int, translation: Translation) -> list[Span]:
        """Where the slot's name belongs; nowhere, unless that is certain."""
        slot, text = self._slots[index], translation.text
        assert slot.stand_in
        if slot.is_made_up:
            return [Span(*m.span()) for m in re.finditer(slot.stand_in.en, text, re.IGNORECASE)]
        found = find_phrase(slot.stand_in.en, text)
        if slot.is_itself:
            return self._locate_itself(index, translation, found)
        if slot.stand_in.ja.lower() != slot.stand_in.en.lower():  # Left untranslated.
            found += find_phrase(slot.stand_in.ja, text)
        uses = self._uses(slot.stand_in)
        if len(found) + len(_derived_forms(slot.stand_in.en).findall(text)) > uses:
            return []
        if translation.places is not None:
            found = [at for at in found if any(map(at.overlaps, translation.places[index]))]
        elif uses > 1:
            return []
        return found if len(found) == 1 else []

    def _locate_itself(self, index: int, translation: Translation, found: list[Span]) -> list[Span]:
        """Any free occurrence will do, as it is the name's own English and cannot leak."""
        slot = self._slots[index]
        places = found.copy()
        if may_be_adjective(self._text, slot.mention):
            adjectives = re.finditer(_adjective(slot.mention.entry.en), translation.text)
            places += [Span(*adjective.span()) for adjective in adjectives]
        if translation.places is not None:
            places = [at for at in places if any(map(at.overlaps, translation.places[index]))]
        taken = [place for other in self._slots[:index] for place in other.places]
        places = [at for at in places if not any(map(at.overlaps, taken))][:1]
        slot.is_adjective = not set(places) & set(found)
        return places

    def _is_contested(self, slot: _Slot) -> bool:
        others = (place for other in self._slots if other is not slot for place in other.places)
        return any(map(slot.places[0].overlaps, others))


def _adjective(english: str) -> str:
    """Matches "Japanese" for Japan, and "French" for France."""
    return rf"\b{re.escape(english[:2])}[a-z]+(?:ese|ish|an|nch|iss|eek)\b"


@functools.cache
def _derived_forms(english: str) -> re.Pattern[str]:
    """Matches "Canadian" and "hotels", but not the stand-in itself."""
    whole = re.escape(english)
    longer = rf"{re.escape(english[:-1])}\w+" if len(english) > 4 else rf"{whole}e?s\b"
    return re.compile(rf"\b(?!{whole}\b){longer}", re.IGNORECASE)


class ClassTranslator:
    def __init__(self, engine: Engine, classes: Sequence[WordClass]) -> None:
        self.engine = engine
        self._stand_ins = {word_class.name: word_class.stand_ins for word_class in classes}

    def translate_all(self, requests: Iterable[Request]) -> Iterator[Result]:
        """As `translate`, on as many threads as the engine allows."""
        jobs = chunks(requests, batch_size(self.engine, _REQUESTS_PER_JOB))
        for results in map_threads(self.translate, jobs, self.engine.threads):
            yield from results

    def translate(self, requests: Sequence[Request]) -> list[Result]:
        """One result for each request, on the calling thread."""
        waiting = dict(enumerate(map(self._sentence, requests)))
        results: dict[int, Result] = {}
        while waiting:
            translations = self.engine.translate(
                [sentence.source() for sentence in waiting.values()]
            )
            for index, translation in zip(list(waiting), translations, strict=True):
                if result := waiting[index].result(translation):
                    results[index] = result
                    del waiting[index]
        return [results[index] for index in range(len(requests))]

    def _sentence(self, request: Request) -> _Sentence:
        limits = [mention.span.start for mention in request.mentions[1:]] + [len(request.text)]
        slots = [
            _Slot(absorb_suffix(request.text[:limit], mention), self._candidates(mention.entry))
            for mention, limit in zip(request.mentions, limits, strict=False)
        ]
        return _Sentence(request.text, slots)

    def _candidates(self, entry: Entry) -> list[StandIn]:
        """The class's stand-ins of the entry's form; other classes', if it has none."""
        own = self._stand_ins[entry.word_class]
        if entry.form in ("female", "plural"):
            for group in (own, itertools.chain(*self._stand_ins.values())):
                if fitting := [stand_in for stand_in in group if stand_in.form == entry.form]:
                    return fitting
        return [stand_in for stand_in in own if stand_in.form in ("", "male")] or list(own)
