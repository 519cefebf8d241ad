"""The two plans for a document: stand-ins first, or as written first.

A plan is made for one document, and is given its lines in order. It annotates a line at once, and
returns the job that translates it.
"""

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry
from classdict_tf.metrics.overlap import overlap
from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.markup import strip_markup
from classdict_tf.text.spans import splice
from classdict_tf.text.splitting import LONGEST_SENTENCE, split_sentences
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.engine import Capabilities, Source, Term, Translation
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.honorifics import with_honorifics
from classdict_tf.translation.lines import Line
from classdict_tf.translation.mending import append_names
from classdict_tf.translation.repair.checking import holds_name
from classdict_tf.translation.repair.repairing import Outcome
from classdict_tf.translation.results import Kept, Method, Placed, Problem, Result
from classdict_tf.translation.scheduler import Job, together
from classdict_tf.translation.stand_ins import StandIns
from classdict_tf.translation.substitution import StandInPlan
from classdict_tf.translation.whole_segments import SegmentReader, WholeSegment
from classdict_tf.translation.wording import Settled, Version

_CONTEXT_LINES = 3  # An engine that reads hints is shown this many earlier lines.
# Characters. A hosted engine splits a longer text into sentences itself, and a local one may not.
_LONGEST_FOR_HOSTED = 5000
# A hosted engine words a sentence much the same whichever name is in it. If a translation with
# stand-ins overlaps the first one less than this, it has lost more than it has mended.
_LEAST_OVERLAP = 0.4
# Each call to a hosted engine is paid for and waited for, and it seldom loses a stand-in.
_HOSTED_FALLBACK = Budget(limit=2)
# English is longer than its source by about 1.8 characters for each Japanese one, and seldom by
# less than this. Short lines vary too much to tell.
_LEAST_GROWTH, _FEWEST_TO_MEASURE = 0.5, 25
_ENGLISH_STOP = re.compile(r"""[.!?]["'”’)]?\s\S""")
_LOST_SENTENCE = Problem("sentence", "a sentence", "seems to be missing")
_METHODS = {
    Outcome.RIGHT: Method.ITSELF,
    Outcome.REPAIRED: Method.REPAIRED,
    Outcome.UNSURE: Method.APPENDED,
}


class Pending(NamedTuple):
    """A line whose sentences are translated, before a word model revises them."""

    sentences: Mapping[Sentence, Settled]
    assemble: Callable[[Mapping[Sentence, Result]], Result]

    @classmethod
    def of(cls, result: Result) -> "Pending":
        """A line that is finished."""
        return cls({}, lambda results: result)

    def unrevised(self) -> Result:
        return self.assemble({key: settled.result for key, settled in self.sentences.items()})


class StandInsFirst:
    """Splits a line into sentences, and sends each with stand-ins for its names."""

    def __init__(
        self, finders: Finders, engine: Capabilities, stand_ins: StandIns, budget: Budget
    ) -> None:
        self._finders, self._budget = finders, budget
        self._substitution = StandInPlan(
            engine, stand_ins, replace(finders.strategy, budget=budget)
        )

    def job(self, text: str) -> Job[Pending]:
        return self._job(Line(text, self._finders, self._budget))

    def _job(self, line: Line) -> Job[Pending]:
        jobs = list(map(self._substitution.job, line.sentences))
        settled = [(yield from jobs[0])] if len(jobs) == 1 else (yield from together(jobs))
        return Pending(dict(zip(line.sentences, settled, strict=True)), line.assemble)


class AsWrittenFirst:
    """Sends a line whole and unchanged, checks and repairs its English, and then uses stand-ins."""

    def __init__(
        self,
        new_finders: Callable[[], Finders],
        engine: Capabilities,
        stand_ins: StandIns,
        context: Sequence[str],
    ) -> None:
        finders = new_finders()
        self._new_finders, self._strategy = new_finders, finders.strategy
        self._engine, self._stand_ins = engine, stand_ins
        self._reader = SegmentReader(finders)
        self._context = deque(context, maxlen=_CONTEXT_LINES)
        self._by_sentences = StandInsFirst(finders, engine, stand_ins, finders.strategy.budget)

    def job(self, text: str) -> Job[Pending]:
        context = tuple(self._context)
        if text.strip():
            self._context.append(text[-LONGEST_SENTENCE:])
        if len(text) > (_LONGEST_FOR_HOSTED if self._engine.is_hosted else LONGEST_SENTENCE):
            return self._by_sentences.job(text)
        segment = self._reader.read(text)
        if not _needs_engine(segment.prose):
            return self._by_sentences.job(text)
        source = Source(text)
        if self._engine.reads_hints:
            source = Source(text, terms=_terms(segment.prose), context=context)
        return self._job(segment, source)

    def _job(self, segment: WholeSegment, source: Source) -> Job[Pending]:
        (answer,) = yield [source]
        first = self._checked(segment, answer)
        if not (first.error or first.problems):
            version = Version(source, answer, partial(self._if_faultless, segment))
            return Pending({segment.prose: Settled(first, [version])}, itemgetter(segment.prose))
        if not self._strategy.budget.allows_retry:
            return Pending.of(first)
        second = (yield from self._fallback().job(segment.text)).unrevised()
        best = second if self._is_better(second, first) else first
        return Pending.of(best._replace(calls=first.calls + second.calls))

    def _fallback(self) -> StandInsFirst:
        """It runs on any thread, so it must not touch what the document's finders remember."""
        limit = self._strategy.budget.limit
        usual = _HOSTED_FALLBACK if self._engine.is_hosted else Budget()
        budget = Budget(limit - 1) if limit else usual
        return StandInsFirst(self._new_finders(), self._engine, self._stand_ins, budget)

    def _if_faultless(self, segment: WholeSegment, answer: Translation) -> Result | None:
        result = self._checked(segment, answer)
        return None if result.error or result.problems else result

    def _checked(self, segment: WholeSegment, answer: Translation) -> Result:
        """The result of one call. A listed name that could not be repaired is appended."""
        if answer.error or not answer.text.strip():
            return Result("", calls=1, error=answer.error or "the engine gave no translation")
        prose, (text, checked, faults) = segment.prose, segment.check(answer.text)
        names = [
            Placed(_as_in(text, mention.entry), _METHODS[outcome], mention.span.of(prose.text))
            for mention, outcome in ((name.mention, name.outcome) for name in checked)
            if mention.entry.is_listed or outcome is not Outcome.UNSURE
        ]
        problems = [Problem.of(fault) for fault in faults]
        if _lacks_a_sentence(segment, text):
            problems.append(_LOST_SENTENCE)
        wrong = {fault.text for fault in faults}
        kept = [item for item in prose.protected if item.english not in wrong]
        text = with_honorifics(prose, text, self._stand_ins, self._strategy)
        lost = dict.fromkeys(name.entry.en for name in names if name.method is Method.APPENDED)
        return Result(
            _append_inside_markup(text, list(lost)) if lost else text,
            names,
            [Kept(item.english, item.kind, Method.ITSELF) for item in kept],
            prose.passed_over,
            calls=1,
            faults=problems,
        )

    def _is_better(self, second: Result, first: Result) -> bool:
        if second.error or not second.text:
            return False
        if first.error:
            return True
        if len(second.problems) >= len(first.problems):
            return False
        appended = set(_words(" ".join(first.lost)))  # They would favour a bare name.
        own = [word for word in _words(first.text) if word not in appended]
        shared = overlap(own, _words(second.text))
        return shared >= _LEAST_OVERLAP or not self._engine.is_hosted


def _words(english: str) -> list[str]:
    return [token for token in scoring_tokens(english) if token[0].isalnum()]


def _needs_engine(prose: Sentence) -> bool:
    """Whether there is Japanese besides what has a known English."""
    listed = [mention.span for mention in prose.mentions if mention.entry.is_listed]
    known = [*listed, *(item.span for item in prose.protected)]
    return bool(JAPANESE.search(splice(prose.text, [(span, "") for span in known])[0]))


def _terms(prose: Sentence) -> tuple[Term, ...]:
    """A guess is no term: the engine may well know the name better."""
    entries = dict.fromkeys(mention.entry for mention in prose.mentions)
    return tuple(Term(entry.ja, entry.en, entry.form) for entry in entries if entry.is_listed)


def _as_in(english: str, entry: Entry) -> Entry:
    """A guess is reported in the form that the engine gave it."""
    if entry.is_listed or holds_name(entry.en, english):
        return entry
    place = entry.find_plausible(english)
    return replace(entry, en=place.of(english)) if place else entry


def _lacks_a_sentence(segment: WholeSegment, english: str) -> bool:
    """Engines skip whole sentences. One that only joins two does not make the line so short."""
    japanese = segment.prose.text
    characters = len(JAPANESE.findall(japanese))
    growth = len(english) - len(segment.text)
    if characters < _FEWEST_TO_MEASURE or growth >= _LEAST_GROWTH * characters:
        return False
    sentences = len(list(split_sentences(japanese, [])))
    return 1 + len(_ENGLISH_STOP.findall(strip_markup(english).text)) < sentences


def _append_inside_markup(english: str, names: Sequence[str]) -> str:
    body = english.rstrip()
    for item in reversed(strip_markup(english).markup):
        body = body.removesuffix(item.text).rstrip()
    return append_names(body, names) + english[len(body) :]
