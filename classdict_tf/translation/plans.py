"""The two plans for a document: stand-ins first, or as written first.

A plan is made for one document, and is given its lines in order. It annotates a line at once, and
returns the job that translates it.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from classdict_tf.metrics.overlap import overlap
from classdict_tf.text.english import scoring_tokens
from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.spans import splice
from classdict_tf.text.splitting import LONGEST_SENTENCE
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.engine import Capabilities, Source, Term, Translation
from classdict_tf.translation.finders import Finders
from classdict_tf.translation.lines import Line
from classdict_tf.translation.mending import append_names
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
        self, finders: Finders, engine: Capabilities, stand_ins: StandIns, context: Sequence[str]
    ) -> None:
        self._engine, self._reader = engine, SegmentReader(finders)
        self._context = deque(context, maxlen=_CONTEXT_LINES)
        budget = finders.strategy.budget
        self._stand_ins = StandInsFirst(finders, engine, stand_ins, budget)
        self._fallback = None
        if budget.allows_retry:
            usual = _HOSTED_FALLBACK if engine.is_hosted else Budget()
            rest = Budget(budget.limit - 1) if budget.limit else usual
            self._fallback = StandInsFirst(finders, engine, stand_ins, rest)

    def job(self, text: str) -> Job[Pending]:
        context = tuple(self._context)
        if text.strip():
            self._context.append(text[-LONGEST_SENTENCE:])
        if len(text) > (_LONGEST_FOR_HOSTED if self._engine.is_hosted else LONGEST_SENTENCE):
            return self._stand_ins.job(text)
        segment = self._reader.read(text)
        if not _needs_engine(segment.prose):
            return self._stand_ins.job(text)
        source = Source(text)
        if self._engine.reads_hints:
            source = Source(text, terms=_terms(segment.prose), context=context)
        return self._job(segment, source)

    def _job(self, segment: WholeSegment, source: Source) -> Job[Pending]:
        (answer,) = yield [source]
        first = Result("", calls=1, error=answer.error)
        if not answer.error:
            first = _checked(segment, answer.text)
        if not (first.error or first.problems):
            version = Version(source, answer, partial(_if_faultless, segment))
            return Pending({segment.prose: Settled(first, [version])}, itemgetter(segment.prose))
        if not self._fallback:
            return Pending.of(first)
        second = (yield from self._fallback.job(segment.text)).unrevised()
        best = second if self._is_better(second, first) else first
        return Pending.of(best._replace(calls=first.calls + second.calls))

    def _is_better(self, second: Result, first: Result) -> bool:
        if second.error or first.error:
            return not second.error
        if len(second.problems) >= len(first.problems):
            return False
        shared = overlap(_words(first.text), _words(second.text))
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


def _if_faultless(segment: WholeSegment, translation: Translation) -> Result | None:
    result = _checked(segment, translation.text)
    return None if result.problems else result


def _checked(segment: WholeSegment, english: str) -> Result:
    """The result of one call. A listed name that could not be repaired is appended."""
    prose, (text, checked, faults) = segment.prose, segment.check(english)
    names = [
        Placed(name.mention.entry, _METHODS[name.outcome], name.mention.span.of(prose.text))
        for name in checked
        if name.mention.entry.is_listed or name.outcome is not Outcome.UNSURE
    ]
    lost = dict.fromkeys(name.entry.en for name in names if name.method is Method.APPENDED)
    wrong = {fault.text for fault in faults}
    kept = [p for p in prose.protected if p.english not in wrong]
    return Result(
        append_names(text, list(lost)),
        names,
        [Kept(item.english, item.kind, Method.ITSELF) for item in kept],
        prose.passed_over,
        calls=1,
        faults=[Problem.of(fault) for fault in faults],
    )
