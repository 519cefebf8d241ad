"""The slots of names: what is sent for one, and how it is found if it was sent as written."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from classdict_tf.dictionary.entries import Mention
from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.families import NEUTRAL_WORDS, PLACES, VENUES
from classdict_tf.text.name_words import DERIVING_LINKS, HEADS
from classdict_tf.text.spans import Span, splice
from classdict_tf.translation import locating
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.mending import Replacement, may_be_adjective
from classdict_tf.translation.phrases import Phrase, name_phrases
from classdict_tf.translation.results import Method, Placed
from classdict_tf.translation.slots import (
    FALLBACK_WEIGHT,
    Carrier,
    Location,
    Search,
    Slot,
    SlotMaker,
    distinct,
    ranked,
)

_OWN_STAND_INS = 3  # This many stand-ins of a name's class are tried before a placeholder.
# Below this confidence, the classifier's second class is tried early: after this many stand-ins.
_RUNNER_UP_THRESHOLD, _STAND_INS_BEFORE_RUNNER_UP = 0.8, 2
_PLACEHOLDERS_BEFORE_INLINE = 3  # For a name with a suffix such as 人, which gets no stand-in.
_WORTH_APPENDING = 0.5  # A guess with less certainty is more often wrong than right.
_HEAD_WEIGHT = 3.0  # The prior weight of a head such as 駅, which says exactly what is named.


@dataclass
class NameSlot(Slot):
    phrase: Phrase

    is_name = True

    @property
    def may_go_as_written(self) -> bool:
        return self.phrase.entries[0].is_familiar or self.phrase.is_guess

    @property
    def is_doubtful(self) -> bool:
        return self.phrase.is_guess and self.phrase.entries[0].certainty < _WORTH_APPENDING

    def locate_as_written(self, carrier: Carrier, search: Search) -> Location:
        """A place may have become an adjective.

        Further copies of the name are left alone, since they are not a stand-in's English.
        """
        if self.phrase.is_guess and not self.phrase.derives:
            return self._locate_guess(search)
        text, english = search.english, carrier.stand_in.en
        found = find_phrase(english, text)
        adjectives = []
        if self.phrase.derives:
            adjectives = locating.find_derived(without_article(english), text)
            # The bare name is right only where it has no adjective: Esperanto, but not Thailand.
            adjectives += find_phrase(self.english, text)
            found = []
        elif may_be_adjective(search.japanese, self.phrase):
            adjectives = locating.find_adjectives(english, text)
        place = next(filter(search.claims.claim, search.among_aligned(found + adjectives)), None)
        return Location([place] if place and place in found else [], bool(place))

    def _locate_guess(self, search: Search) -> Location:
        """Any plausible form will do."""
        entry, text = self.phrase.entries[0], search.english
        blanks = [(span, "_" * (span.end - span.start)) for span in search.claims.spans]
        place = entry.find_plausible(splice(text, blanks)[0])
        return Location([], bool(place and search.claims.claim(place)))

    def replacement(self, carrier: Carrier, place: Span, translation: str) -> Replacement:
        return replace(
            super().replacement(carrier, place, translation),
            form=self.phrase.form,
            is_name=True,
            takes_article=not self.phrase.derives,
        )

    def placed(self, carrier: Carrier, method: Method) -> list[Placed]:
        return [Placed(entry, method, carrier.stand_in.ja) for entry in self.phrase.entries]


class NameSlotMaker(SlotMaker):
    def slots(self, sentence: Sentence) -> Iterator[NameSlot]:
        text, family = sentence.text, self.stand_ins.family
        others = [item.span for item in sentence.protected]
        mentions = list(map(self._with_own_class, sentence.mentions))
        for phrase in name_phrases(text, mentions, others, family, self.strategy):
            neutral = NEUTRAL_WORDS[family(phrase.entries[0].word_class)]
            carriers = distinct(self._carriers(text, phrase))
            yield NameSlot(phrase.span, phrase.english, carriers, neutral, phrase)

    def _with_own_class(self, mention: Mention) -> Mention:
        entry, word_class = mention.entry, self.stand_ins.class_of(mention.entry)
        if word_class == entry.word_class:
            return mention
        return Mention(mention.span, replace(entry, word_class=word_class))

    def _carriers(self, text: str, phrase: Phrase) -> Iterator[Carrier]:
        """The carriers for a name, in the order in which they are tried."""
        if phrase.derives:
            return self._derived_carriers(text, phrase)
        return itertools.chain(self._itself(text, phrase), self._substitutes(phrase))

    def _itself(self, text: str, phrase: Phrase) -> Iterator[Carrier]:
        """Carriers that send the name as written, for one that the engine may know."""
        entry, english = phrase.entries[0], without_article(phrase.english)
        if phrase.is_guess:
            # With one call there is no second try, so only a country is left to the engine.
            may_fail = self.strategy.budget.allows_retry or entry.kind == "country"
            if may_fail and not phrase.has_honorific:
                itself = StandIn(phrase.span.of(text), english)
                yield Carrier(itself, Method.ITSELF, is_required=False)
        elif entry.is_familiar and phrase.is_bare:
            # The engine knows this name, so it is first sent as written. With no constraint, the
            # engine translates as it would with no dictionary, which does no harm.
            is_unconstrained = entry.is_usual or may_be_adjective(text, phrase)
            is_unconstrained = (
                is_unconstrained if self.enforces_marks else self.strategy.budget.allows_retry
            )
            yield from self.as_written(StandIn(entry.ja, english), is_unconstrained)

    def _substitutes(self, phrase: Phrase) -> Iterator[Carrier]:
        entry, form, strategy = phrase.entries[0], phrase.form, self.strategy
        english = without_article(phrase.english)
        inline = Carrier(StandIn(english, english), Method.INLINE, FALLBACK_WEIGHT)
        placeholders = self.placeholders()
        if strategy.first_method is Method.INLINE:
            yield inline
        if strategy.first_method is not Method.STAND_IN:
            yield from itertools.islice(placeholders, max(strategy.budget.compared, _OWN_STAND_INS))

        own_carriers = [
            *self._of_its_kind(phrase),
            *ranked(self.stand_ins.of(entry.word_class, form)),
        ]
        if not strategy.leaves_class:
            yield from own_carriers[:_OWN_STAND_INS]
            yield from placeholders
            return
        yield from own_carriers[:_STAND_INS_BEFORE_RUNNER_UP]
        if entry.runner_up and entry.confidence < _RUNNER_UP_THRESHOLD:
            odds = min((1 - entry.confidence) / max(entry.confidence, 0.5), 1)
            for stand_in in self.stand_ins.of(entry.runner_up, form)[:1]:
                yield Carrier(stand_in, Method.OTHER_CLASS, odds)
        others = (
            Carrier(stand_in, Method.OTHER_CLASS, FALLBACK_WEIGHT)
            for stand_in in self.stand_ins.of_other_classes(entry.word_class, form)
        )
        yield from own_carriers[_STAND_INS_BEFORE_RUNNER_UP:_OWN_STAND_INS]
        yield next(placeholders)
        yield from own_carriers[_OWN_STAND_INS:]
        yield inline
        for other, placeholder in zip(others, placeholders, strict=False):
            yield from (other, placeholder)
        yield from placeholders

    def _of_its_kind(self, phrase: Phrase) -> list[Carrier]:
        """駅 gets "at the station" right, where a stand-in of the place's class would not."""
        is_place = self.stand_ins.family(phrase.entries[0].word_class) in (PLACES, VENUES)
        fitted = is_place and self.strategy.leaves_class and self.stand_ins.of_head(phrase.english)
        heads = [StandIn(phrase.head, HEADS[phrase.head][0])] if phrase.head else []
        return [
            Carrier(stand_in, Method.STAND_IN, _HEAD_WEIGHT) for stand_in in (fitted or heads)[:1]
        ]

    def _derived_carriers(self, text: str, phrase: Phrase) -> Iterator[Carrier]:
        """Carriers for a name with a suffix such as 人.

        A stand-in would merge with the suffix (Canadian), so placeholders are used instead.
        """
        entry = phrase.entries[0]
        if self.strategy.budget.allows_retry:
            yield Carrier(StandIn(phrase.span.of(text), entry.en), Method.ITSELF, is_required=False)
        is_place = self.stand_ins.family(entry.word_class) == PLACES
        lacks_adjective = is_place and phrase.english == without_article(entry.en)
        # With no adjective, the engine is led to write "a person from Slovenia".
        link = DERIVING_LINKS[phrase.derives] if lacks_adjective else ""
        inline = Carrier(StandIn(phrase.english, phrase.english), Method.INLINE)
        placeholders = self.placeholders()
        early = itertools.islice(placeholders, _PLACEHOLDERS_BEFORE_INLINE)
        for carrier in itertools.chain(early, [inline], placeholders):
            yield carrier._replace(after=link)
