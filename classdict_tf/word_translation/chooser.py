"""Bringing the word model's choices into a sentence's translation.

A translation is scored by the expected number of headwords whose English it gets right. Another
translation replaces the engine's own only if it scores higher, after a penalty for how much less
likely the engine finds it. This is done only for headwords where it won on held-out sentences.
"""

import itertools
import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.japanese import analyse
from classdict_tf.text.normalising import fold_with_offsets
from classdict_tf.text.spans import Span
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Engine, Mark, Source
from classdict_tf.translation.results import ChosenWord, Result, WordOutcome
from classdict_tf.translation.rewording import Reworded, Rewording, reword
from classdict_tf.translation.wording import Settled, Version
from classdict_tf.word_translation.base_forms import Phrases, base_words
from classdict_tf.word_translation.evidence import (
    Measurement,
    Probabilities,
    Weights,
    likeliest,
)
from classdict_tf.word_translation.morphemes import Finder, Use
from classdict_tf.word_translation.translator import WordTranslator

# The first four constants were tuned on held-out pairs, with the built-in engine and a neural one.

# A change must gain this much: the engine's own choice is evidence too, and any change is a risk.
_MARGIN = 0.1
# The penalty for each nat of lost log-probability. Unlikely sentences are often ungrammatical.
_COST_PER_NAT = 0.05
# This offsets the log-probability that a translation gains just by being shorter.
_NATS_PER_LOST_WORD = 1.0
# If none of the classes is right, this is the probability that the engine's own word is.
UNLISTED_SHARE = 0.25
# The loss in nats that is assumed if the engine reports none. It is typical of those that do.
_UNKNOWN_COST = 3.0
_MOST_REWORDINGS = 3  # At most this many extra engine calls are made for one sentence.
_log = logging.getLogger(__name__)


class _Word(NamedTuple):
    """A headword in a source."""

    use: Use
    span: Span
    probabilities: Probabilities
    phrases: Phrases  # Finds the classes.
    may_change: bool  # Whether the engine may be overruled for it.

    @property
    def english(self) -> str:
        return likeliest(self.probabilities)

    def classes_in(self, text: str) -> set[str]:
        return {english for _, english in self.phrases.find(base_words(text))}

    def expected_correct(self, text: str) -> float:
        """The probability that a translation has the right English for this word."""
        unlisted = UNLISTED_SHARE * (1 - sum(self.probabilities.values()))
        return max([unlisted, *(self.probabilities[english] for english in self.classes_in(text))])

    def possible_gain(self, text: str) -> float:
        """The most that putting the likeliest English into a translation could gain."""
        return self.probabilities[self.english] - self.expected_correct(text) - _MARGIN


class _Revision:
    """The state of one sentence while its words are reworded."""

    def __init__(self, settled: Settled, words: list[_Word]) -> None:
        self._result, (self.version, *self._others) = settled
        self._words, self._first_text = words, self.version.translation.text
        self.calls = self._result.calls
        self._tried: set[Span] = set()
        self._kept: list[Mark] = []

    def select(self) -> None:
        """Switches to another translation that was already made, if it has better words."""
        self._take_best([(version, _UNKNOWN_COST) for version in self._others])

    def next_word(self) -> _Word | None:
        """The untried word with the largest possible gain, if any has one."""
        text = self.version.translation.text
        untried = [w for w in self._words if w.may_change and w.span not in self._tried]
        best = max(untried, key=lambda word: word.possible_gain(text), default=None)
        return best if best and best.possible_gain(text) > 0 else None

    def request(self, word: _Word, forms: dict[str, float]) -> Rewording:
        source, translation, _ = self.version
        return Rewording(source, translation, word.span, forms, tuple(self._kept))

    def consider(self, word: _Word, answers: Sequence[Reworded]) -> None:
        if answers:
            self.calls += 1
        self._tried.add(word.span)
        candidates = [
            (self.version._replace(translation=t), _UNKNOWN_COST if cost is None else cost)
            for t, cost in answers
            if word.english in word.classes_in(t.text)
        ]
        if self._take_best(candidates):
            text = self.version.translation.text
            (start, end), _ = Phrases([word.english]).find(base_words(text))[0]
            self._kept.append(Mark(word.span, " ".join(scoring_tokens(text)[start:end])))

    def result(self) -> Result:
        words = [
            ChosenWord(
                w.use.headword, w.english, round(w.probabilities[w.english], 2), self._outcome(w)
            )
            for w in self._words
        ]
        return self._result._replace(calls=self.calls, words=words)

    def _outcome(self, word: _Word) -> WordOutcome:
        if word.english not in word.classes_in(self.version.translation.text):
            is_unlikely = 1 - sum(word.probabilities.values()) > word.probabilities[word.english]
            return WordOutcome.ABSTAINED if is_unlikely else WordOutcome.DECLINED
        if word.english in word.classes_in(self._first_text):
            return WordOutcome.PRESENT
        return WordOutcome.REWORDED if self._kept else WordOutcome.SELECTED

    def _take_best(self, candidates: Sequence[tuple[Version, float]]) -> bool:
        """Switches to the candidate that gains most and keeps every name.

        Each has its cost in nats.
        """
        gains = [
            (self._gain(version.translation.text, cost), version) for version, cost in candidates
        ]
        for gain, version in sorted(gains, key=lambda item: -item[0]):
            if gain > 0 and (result := version.finish(version.translation)) and not result.error:
                self.version, self._result = version, result
                return True
        return False

    def _gain(self, text: str, cost: float) -> float:
        present = self.version.translation.text
        if any(
            w.classes_in(text) != w.classes_in(present) for w in self._words if not w.may_change
        ):
            return 0.0
        gain = sum(w.expected_correct(text) - w.expected_correct(present) for w in self._words)
        cost += _NATS_PER_LOST_WORD * (len(base_words(present)) - len(base_words(text)))
        return gain - _MARGIN - _COST_PER_NAT * max(cost, 0)


def most_calls(engine: Engine) -> int:
    """How often a sentence without names may be sent, if a word model revises it."""
    can_reword = hasattr(engine, "reword") or engine.capabilities.enforces_marks
    return 1 + _MOST_REWORDINGS if can_reword else 1


def is_built_in(engine: Engine) -> bool:
    return engine.capabilities.saw_corpus and hasattr(engine, "reword")


class Chooser:
    """Revises translations with a word model. It is safe to share between threads."""

    def __init__(self, translator: WordTranslator) -> None:
        self._translator, self._finder = translator, Finder(translator.headwords)
        self._last: tuple[Engine, Measurement] | None = None  # An identity may cost calls.

    def revise(self, engine: Engine, sentences: Sequence[Settled], budget: Budget) -> list[Result]:
        words = self._words([settled.versions[0] for settled in sentences], self._known(engine))
        revisions = {row: _Revision(sentences[row], found) for row, found in words.items()}
        for _ in range(_MOST_REWORDINGS):
            free = (s for s in revisions.values() if budget.allows(s.calls + 1))
            jobs = [(sentence, word) for sentence in free if (word := sentence.next_word())]
            requests = [sentence.request(word, self._forms(word)) for sentence, word in jobs]
            answers = reword(engine, requests) if requests else []
            for (sentence, word), reworded in zip(jobs, answers, strict=True):
                sentence.consider(word, reworded)
        for sentence in revisions.values():
            sentence.select()
        return [
            revisions[row].result() if row in revisions else settled.result
            for row, settled in enumerate(sentences)
        ]

    def _known(self, engine: Engine) -> Measurement:
        """The engine's measurement. Without one, only the built-in engine is known to be weak."""
        last, found = self._last, self._translator.measurement
        if last and last[0] is engine:
            return last[1]
        if is_built_in(engine):
            if not (found and found.is_built_in):
                found = Measurement("", Weights(), [*self._translator.headwords])
        elif not found or found.engine != engine.identity:
            found = Measurement("", Weights(), [])
            if not last:
                _log.warning(
                    "The word model changes nothing, as it was not measured against this engine. "
                    "Run `classdict word_train` again, with the engine's flags or --held_out."
                )
        self._last = engine, found
        return found

    def _forms(self, word: _Word) -> dict[str, float]:
        usage = self._translator.headwords[word.use.headword].usage
        return usage.forms_of(word.english, word.use.occurrence)

    def _words(self, versions: Sequence[Version], known: Measurement) -> dict[int, list[_Word]]:
        """The headwords of each source that has any, in the order of its text."""
        model, words = self._translator, dict[int, list[_Word]]()
        found = [(row, *at) for row, v in enumerate(versions) for at in self._headwords(v.source)]
        table = model.probabilities([use for _, use, _ in found])
        for (row, use, span), own in zip(found, table, strict=True):
            evidence = model.evidence_in(use.headword, versions[row].translation)
            probabilities = known.weights.combine(own, evidence)
            phrases, may_change = (
                model.headwords[use.headword].phrases,
                use.headword in known.overruled,
            )
            words.setdefault(row, []).append(_Word(use, span, probabilities, phrases, may_change))
        return {row: sorted(own, key=lambda word: word.span) for row, own in words.items()}

    def _headwords(self, source: Source) -> Iterator[tuple[Use, Span]]:
        """Finds headwords outside the source's marks. Of two that overlap, the longer is kept."""
        words = analyse(source.text)
        if not (found := self._finder.find(words)):
            return
        folded, offsets = fold_with_offsets(source.text)
        places = [at for at, character in enumerate(folded) if not character.isspace()]
        edges = [0, *itertools.accumulate(len(word.surface) for word in words)]
        taken = [mark.span for mark in source.marks]
        for headword, occurrence in sorted(found, key=lambda item: item[1].start - item[1].end):
            first, last = places[edges[occurrence.start]], places[edges[occurrence.end] - 1]
            span = Span(offsets[first], offsets[last + 1])
            if span.start < span.end and not any(map(span.overlaps, taken)):
                taken.append(span)
                yield Use(headword, occurrence, source.text), span
