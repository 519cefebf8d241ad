"""Bringing the word model's choices into a sentence's translation.

A translation is scored by the expected number of headwords whose English it gets right. Another
translation replaces the engine's own only if it scores higher, after a penalty for how much less
likely the engine finds it.
"""

import itertools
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
from classdict_tf.word_translation.morphemes import Finder, Occurrence
from classdict_tf.word_translation.translator import WordTranslator

# The first four constants were tuned on held-out pairs, with the built-in engine and a neural one.

# A change must gain this much: the engine's own choice is evidence too, and any change is a risk.
_MARGIN = 0.1
# The penalty for each nat of lost log-probability. Unlikely sentences are often ungrammatical.
_COST_PER_NAT = 0.05
# This offsets the log-probability that a translation gains just by being shorter.
_NATS_PER_LOST_WORD = 1.0
# If none of the classes is right, this is the probability that the engine's own word is.
_UNLISTED_SHARE = 0.25
# The loss in nats that is assumed if the engine reports none. It is typical of those that do.
_UNKNOWN_COST = 3.0
_MOST_REWORDINGS = 3  # At most this many extra engine calls are made for one sentence.


class _Word(NamedTuple):
    """A headword in a source."""

    headword: str
    occurrence: Occurrence
    span: Span
    probabilities: dict[str, float]  # The probability of each class.
    phrases: Phrases  # Finds the classes.

    @property
    def english(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)

    def classes_in(self, text: str) -> set[str]:
        return {english for _, english in self.phrases.find(base_words(text))}

    def expected_correct(self, text: str) -> float:
        """The probability that a translation has the right English for this word."""
        unlisted = _UNLISTED_SHARE * (1 - sum(self.probabilities.values()))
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
        untried = [word for word in self._words if word.span not in self._tried]
        best = max(untried, key=lambda word: word.possible_gain(text), default=None)
        return best if best and best.possible_gain(text) > 0 else None

    def request(self, word: _Word, forms: dict[str, float]) -> Rewording:
        source, translation, _ = self.version
        return Rewording(source, translation, word.span, forms, tuple(self._kept))

    def consider(self, word: _Word, answers: Sequence[Reworded]) -> None:
        self.calls += bool(answers)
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
                w.headword, w.english, round(w.probabilities[w.english], 2), self._outcome(w)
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
        gain = sum(
            word.expected_correct(text) - word.expected_correct(present) for word in self._words
        )
        cost += _NATS_PER_LOST_WORD * (len(base_words(present)) - len(base_words(text)))
        return gain - _MARGIN - _COST_PER_NAT * max(cost, 0)


class Chooser:
    """Revises translations with a word model. It is safe to share between threads."""

    def __init__(self, translator: WordTranslator) -> None:
        self._translator, self._finder = translator, Finder(translator.headwords)
        models = translator.headwords.items()
        self._phrases = {headword: Phrases(model.classifier.classes) for headword, model in models}

    def revise(self, engine: Engine, sentences: Sequence[Settled], budget: Budget) -> list[Result]:
        words = self._words([settled.versions[0].source for settled in sentences])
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

    def _forms(self, word: _Word) -> dict[str, float]:
        usage = self._translator.headwords[word.headword].usage
        return usage.forms_of(word.english, word.occurrence)

    def _words(self, sources: Sequence[Source]) -> dict[int, list[_Word]]:
        """The headwords of each source that has any, in the order of its text."""
        found: dict[str, list[tuple[int, Occurrence, Span]]] = {}
        for row, source in enumerate(sources):
            for headword, occurrence, span in self._headwords(source):
                found.setdefault(headword, []).append((row, occurrence, span))
        words: dict[int, list[_Word]] = {}
        for headword, places in found.items():
            classes = self._translator.headwords[headword].classifier.classes
            table = self._translator.class_probabilities(
                headword, [occurrence for _, occurrence, _ in places]
            )
            for (row, occurrence, span), probabilities in zip(places, table.tolist(), strict=True):
                by_class = dict(zip(classes, probabilities, strict=True))
                word = _Word(headword, occurrence, span, by_class, self._phrases[headword])
                words.setdefault(row, []).append(word)
        return {row: sorted(own, key=lambda word: word.span) for row, own in words.items()}

    def _headwords(self, source: Source) -> Iterator[tuple[str, Occurrence, Span]]:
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
                yield headword, occurrence, span
