"""Class-based translation (Okuma et al. 2008), above any engine.

A name is swapped for a stand-in of its class, the sentence is translated, and the name's English
takes the stand-in's place. Protected spans, such as prices, go the same way. It departs from the
paper in two ways: a sentence whose stand-in is lost goes back with another carrier, and several
translations may be compared.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.clauses import Clause, join_clauses, split_clauses
from classdict_tf.text.english import from_japanese_punctuation
from classdict_tf.text.japanese import JAPANESE, split_at
from classdict_tf.text.normalising import fold
from classdict_tf.text.quantities.checking import read_english
from classdict_tf.text.spans import splice
from classdict_tf.translation.attempts import Attempt, Draft, added_number, uses
from classdict_tf.translation.budget import CLAUSE_RETRIES
from classdict_tf.translation.choosing import Hypothesis, is_in_doubt, most_agreed
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.engine import Capabilities, Source, Translation
from classdict_tf.translation.joined_slots import Joiner
from classdict_tf.translation.name_slots import NameSlotMaker
from classdict_tf.translation.results import Method, Result
from classdict_tf.translation.scheduler import Job, together
from classdict_tf.translation.slots import Carrier, Slot
from classdict_tf.translation.span_slots import SpanSlotMaker
from classdict_tf.translation.stand_ins import StandIns
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.wording import Settled, Version

# The attempts in each round of retries, before a last round that makes all that are left.
_RETRY_ROUNDS = (1, 1)
# In characters. The translations of a longer sentence hardly ever agree, so none are compared.
_LONGEST_COMPARED = 40
_LONGEST_SHORT_SENTENCE = 30  # In characters. A longer one is retried in clauses, if it has any.
_MOST_SLOTS = 6  # A sentence with more goes in clauses from the start.


class _Attempts:
    """The attempts at one sentence, from one round of engine calls to the next."""

    def __init__(self, text: str, slots: list[Slot], strategy: Strategy) -> None:
        self._text, self._slots, self._strategy = text, slots, strategy
        self._rest = fold(splice(text, [(slot.span, "\n") for slot in slots])[0])
        self._drafts: list[Draft] = []
        self._sound: list[list[Draft]] = []  # For each attempt with drafts that lost no slot.
        self._calls = 0
        self._has_last_resort = strategy.leaves_class and strategy.budget.allows_last_resort

    def rounds(self, retries: int) -> Job[Settled]:
        """Tries carriers until a translation has every slot, and then others while it is in doubt.

        Each round may start the engine's process again, so the last one sends several attempts.
        """
        if not JAPANESE.search(self._rest):
            return Settled(self._untranslated())
        budget = self._strategy.budget
        first = self._with_new_carriers(None, range(len(self._slots)))
        assert first
        limit, compared = 1 + retries, budget.compared
        if budget.limit is not None:
            limit = budget.limit - 1 if self._has_last_resort else budget.limit
            compared = min(compared, limit)
        last = yield from self._send([first])
        for count in (*_RETRY_ROUNDS, limit):
            if self._sound or last.translation.error:
                break
            last = yield from self._send_successors(last, min(count, limit - self._calls))
        # An engine that gives scores is a model in this process, so a round costs it nothing.
        for count in (1, compared) if last.translation.score is None else [1] * compared:
            if self._calls >= compared or not self._is_in_doubt():
                break
            last = yield from self._send_successors(last, min(count, compared - self._calls))
        if drafts := list(itertools.chain.from_iterable(self._sound)):
            best = drafts[most_agreed(list(map(_hypothesis, drafts)))]
            others = (draft for draft in drafts if draft is not best)
            return Settled(best.result(self._calls), list(map(_version, (best, *others))))
        return Settled(self._with_fewest_lost(self._drafts).result(self._calls))

    def _is_in_doubt(self) -> bool:
        """Whether another stand-in may well give a better translation than those so far."""
        if not any(self._swapped_names(drafts[0].attempt) for drafts in self._sound):
            return False
        # With a limit, the user has asked for the comparison.
        if self._strategy.budget.limit is None and len(self._text) > _LONGEST_COMPARED:
            return False
        return is_in_doubt([list(map(_hypothesis, drafts)) for drafts in self._sound])

    def last_resort(self) -> Job[Settled]:
        """Sends neutral words for the slots that `rounds` lost, and appends their English.

        A neutral word cannot leave a garbled stand-in behind.
        """
        best = self._with_fewest_lost(self._drafts)
        if self._has_last_resort and best.lost:
            neutral = yield from self._send([self._with_neutral_words(best)])
            best = neutral if set(neutral.lost) <= set(best.lost) else best
        return Settled(best.result(self._calls))

    def _send(self, attempts: list[Attempt]) -> Job[Draft]:
        """Runs one round. Returns the draft that the next attempts should build on."""
        translations = yield [attempt.source for attempt in attempts]
        self._calls += len(attempts)
        one_best = []
        for attempt, translation in zip(attempts, translations, strict=True):
            drafts = [Draft(attempt, translation)]
            one_best.append(drafts[0])
            # If no name was swapped, there is nothing to compare, so one sound draft is enough.
            compares = bool(self._swapped_names(attempt))
            if compares or not drafts[0].is_sound:
                drafts += [Draft(attempt, other) for other in translation.alternatives]
            self._drafts += drafts
            if sound := [draft for draft in drafts if draft.is_sound]:
                self._sound.append(sound if compares else sound[:1])
        return self._with_fewest_lost(one_best)

    def _send_successors(self, draft: Draft, count: int) -> Job[Draft]:
        """Sends up to `count` attempts, with new carriers for lost slots or for swapped names.

        A stand-in may be lost because of another one, so every second attempt changes both kinds.
        If the draft added a number, any slot may be the cause.
        """
        names = self._swapped_names(draft.attempt)
        lost = draft.lost or list(range(len(self._slots) if draft.added else 0))
        turns = [lost or names, sorted({*lost, *names})]
        successors = (
            self._with_new_carriers(draft.attempt, turns[number % 2]) for number in range(count)
        )
        attempts = list(filter(None, successors))
        return (yield from self._send(attempts)) if attempts else draft

    def _with_new_carriers(self, attempt: Attempt | None, indices: Iterable[int]) -> Attempt | None:
        """The attempt with the next carrier in each of these slots; None if none has one left."""
        carriers = dict(enumerate(attempt.carriers)) if attempt else {}
        is_new = False
        for index in sorted(indices, key=lambda index: not self._slots[index].may_go_as_written):
            others = [carrier.stand_in for i, carrier in carriers.items() if i != index]
            if carrier := self._next_carrier(self._slots[index], others):
                carriers[index], is_new = carrier, True
        ordered = [carriers[index] for index in range(len(self._slots))]
        return Attempt(self._text, self._rest, self._slots, ordered) if is_new else None

    def _next_carrier(self, slot: Slot, others: Sequence[StandIn]) -> Carrier | None:
        """The best untried carrier whose word is not in the sentence already."""
        is_first_choice = False
        for carrier in slot.carriers:
            is_first_choice |= carrier.method is Method.STAND_IN
            if carrier.method is Method.ITSELF or not uses(carrier.stand_in, self._rest, others):
                # If the class's first stand-in was skipped, this is its first usable one.
                is_promoted = is_first_choice and carrier.method is Method.OTHER_STAND_IN
                return carrier._replace(method=Method.STAND_IN) if is_promoted else carrier
        return None

    def _swapped_names(self, attempt: Attempt) -> list[int]:
        """The indices of the slots whose name is not sent as written."""
        return [
            index
            for index, (slot, carrier) in enumerate(zip(self._slots, attempt.carriers, strict=True))
            if slot.is_name and carrier.method is not Method.ITSELF
        ]

    def _with_neutral_words(self, draft: Draft) -> Attempt:
        """The draft's attempt, with a neutral word in each lost slot."""
        carriers = list(draft.attempt.carriers)
        for index in draft.lost:
            carriers[index] = Carrier(StandIn(self._slots[index].neutral, ""), Method.APPENDED)
        return Attempt(self._text, self._rest, self._slots, carriers)

    def _untranslated(self) -> Result:
        """With no Japanese outside its slots, a sentence needs no engine."""
        carriers = [Carrier(StandIn(s.span.of(self._text), ""), Method.ITSELF) for s in self._slots]
        attempt = Attempt(self._text, self._rest, self._slots, carriers)
        # Only the text between the slots has its punctuation changed.
        gaps = split_at(self._text, [slot.span for slot in self._slots])[::2]
        joined = "\0".join(gap.replace("\0", " ") for gap in gaps).replace("\0\0", "\0 \0")
        first, *others = from_japanese_punctuation(joined).split("\0")
        pairs = zip(self._slots, others, strict=True)
        return attempt.result(first + "".join(slot.english + gap for slot, gap in pairs), [], 0)

    @staticmethod
    def _with_fewest_lost(drafts: Sequence[Draft]) -> Draft:
        return min(
            drafts,
            key=lambda draft: (bool(draft.translation.error), len(draft.lost), len(draft.added)),
        )


class StandInPlan:
    """Makes the job that translates a sentence with stand-ins."""

    def __init__(self, engine: Capabilities, stand_ins: StandIns, strategy: Strategy) -> None:
        self._strategy, self._stand_ins = strategy, stand_ins
        self._names = NameSlotMaker(stand_ins, strategy, engine.enforces_marks)
        self._spans = SpanSlotMaker(stand_ins, strategy, engine.enforces_marks)

    def job(self, sentence: Sentence) -> Job[Settled]:
        has_slots = sentence.mentions or sentence.protected
        return self._whole_or_in_clauses(sentence) if has_slots else _plain(sentence.text)

    def _slots(self, sentence: Sentence) -> list[Slot]:
        slots = [*self._spans.slots(sentence), *self._names.slots(sentence)]
        slots.sort(key=lambda slot: slot.span)
        if len(slots) < 2:
            return slots
        return Joiner(sentence.text, self._stand_ins, self._strategy.budget.allows_retry).join(
            slots
        )

    def _whole_or_in_clauses(self, sentence: Sentence) -> Job[Settled]:
        """Translates the sentence whole, and if that goes wrong, clause by clause.

        An engine that loses a slot of a long sentence seldom keeps it under another stand-in, but
        often does in a shorter sentence.
        """
        slots, budget = self._slots(sentence), self._strategy.budget
        is_short = len(sentence.text) <= _LONGEST_SHORT_SENTENCE
        cut = partial(split_clauses, sentence.text, [slot.span for slot in slots], _MOST_SLOTS)
        if len(slots) > _MOST_SLOTS:
            return Settled((yield from self._in_clauses(sentence, cut())))
        clauses = cut() if budget.allows_parts and not is_short else []
        retries = 0 if len(clauses) > 1 else budget.retries_for(len(slots), is_short)
        attempts = _Attempts(sentence.text, slots, self._strategy)
        settled = yield from attempts.rounds(retries)
        if not settled.result.problems or settled.result.error:
            return settled
        if budget.allows_parts and is_short:
            clauses = cut(0)
        if len(clauses) < 2:
            return (yield from attempts.last_resort())
        whole, parts = settled.result, (yield from self._in_clauses(sentence, clauses))
        best = whole if parts.error or len(parts.problems) > len(whole.problems) else parts
        return Settled(best._replace(calls=whole.calls + parts.calls))

    def _in_clauses(self, sentence: Sentence, clauses: Sequence[Clause]) -> Job[Result]:
        jobs = [self._clause(sentence.part([clause.span])) for clause in clauses]
        parts = [settled.result for settled in (yield from together(jobs))]
        return Result.joined(join_clauses(clauses, [part.text for part in parts]), parts)

    def _clause(self, clause: Sentence) -> Job[Settled]:
        if not (slots := self._slots(clause)):
            return _plain(clause.text)
        strategy = replace(self._strategy, budget=replace(self._strategy.budget, compared=1))
        return _Attempts(clause.text, slots, strategy).rounds(CLAUSE_RETRIES)


def _plain(text: str) -> Job[Settled]:
    """Translates a sentence that has no slots, with one engine call at most."""
    if not JAPANESE.search(text) and not JAPANESE.search(fold(text)):
        return Settled(Result(from_japanese_punctuation(text)))
    source = Source(text)
    (best,) = yield [source]
    finish = partial(_plain_result, text)
    versions = [Version(source, t, finish) for t in (best, *best.alternatives)]
    return Settled(finish(best), () if best.error else versions)


def _plain_result(text: str, translation: Translation) -> Result:
    added = read_english(translation.text, [], text).added
    faults = [added_number(span.of(translation.text)) for span in added]
    return Result(translation.text, calls=1, error=translation.error, faults=faults)


def _hypothesis(draft: Draft) -> Hypothesis:
    weight = min(carrier.weight for carrier in draft.attempt.carriers)
    return Hypothesis(draft.text, weight, draft.translation.score)


def _version(draft: Draft) -> Version:
    def finish(translation: Translation) -> Result | None:
        other = Draft(draft.attempt, translation)
        return other.result(0) if other.is_sound else None

    return Version(draft.attempt.source, draft.translation, finish)
