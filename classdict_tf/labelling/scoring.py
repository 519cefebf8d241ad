"""Equation 1 of Takai et al.: a name's class is the one whose translation scores best.

It departs from the paper in two ways. A hypothesis that lost the name cannot win, and a tie is
kept in the data and broken at random for the label.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry, Mention
from classdict_tf.formats.records import Example
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.metrics.overlap import overlap
from classdict_tf.metrics.ribes import ribes
from classdict_tf.runtime.files import fingerprint
from classdict_tf.settings import Ribes
from classdict_tf.text.english import scoring_tokens
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.document import Sentence
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.results import Method, Result
from classdict_tf.translation.scheduler import Job, Scheduler, together
from classdict_tf.translation.stand_ins import SPAN_CLASSES, StandIns
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.substitution import StandInPlan
from classdict_tf.translation.wrappers import complete

_FEWEST_PER_JOB = 4  # Examples. With fewer, the rounds of retries make very small batches.
# A label must measure its own class: three of its stand-ins are tried, and then a placeholder.
_STRATEGY = Strategy(Budget(limit=4), leaves_class=False)
_TIE = 1e-9  # Scores that differ by less are equal but for rounding.


class Labelled(NamedTuple):
    """An example with its label. The lists have an item for each class."""

    example: Example
    label: int
    best: list[bool]  # Ties for the best score.
    scores: list[float]  # RIBES; 0 where the name was lost.
    overlaps: list[float]  # Content, by metrics.overlap; 0 where the name was lost.
    lost: list[bool]
    retried: list[bool]  # The class's first stand-in could not be found in its translation.
    hypotheses: list[str]


def _sentence(example: Example, word_class: str) -> Sentence:
    entry = Entry(example.name_ja, example.name_en, word_class)
    return Sentence(example.ja, [Mention(example.span, entry)])


def examples_per_job(batch_size: int, classes: int) -> int:
    """As many as fill one of the engine's batches."""
    return max(batch_size // classes, _FEWEST_PER_JOB)


class Labeller:
    def __init__(
        self, engine: Engine, classes: Sequence[WordClass], settings: Ribes = Ribes(), seed: int = 1
    ) -> None:
        engine = complete(engine)
        self._plan = StandInPlan(engine.capabilities, StandIns(classes), _STRATEGY)
        self._scheduler = Scheduler(engine, asks_variants=True)
        self._classes = [c.name for c in classes if c.name not in SPAN_CLASSES]
        self._group_size = examples_per_job(engine.capabilities.batch_size, len(self._classes))
        self._settings, self._seed = settings, seed

    def label_all(self, examples: Sequence[Example]) -> Iterator[Labelled | None]:
        """Gives None for an example whose name was lost under every class."""
        return map(_unless_lost, self.judge_all(examples))

    def judge_all(self, examples: Sequence[Example]) -> Iterator[Labelled]:
        """Also keeps an example whose name every class lost, with an arbitrary label."""
        jobs = enumerate(map(self._job, examples))
        results = self._scheduler.run(jobs, list, self._group_size)
        return (labelled for _, labelled in results)

    def _job(self, example: Example) -> Job[Labelled]:
        variants = [self._plan.job(_sentence(example, name)) for name in self._classes]
        settled = yield from together(variants)
        return self._judge(example, [variant.result for variant in settled])

    def _judge(self, example: Example, results: list[Result]) -> Labelled:
        lost = [result.lost_a_name for result in results]
        reference = scoring_tokens(example.en)
        measured = {}
        for text in {result.text for result in results}:
            words = scoring_tokens(text)
            measured[text] = ribes(reference, words, self._settings), overlap(reference, words)
        pairs = [(0.0, 0.0) if result.lost_a_name else measured[result.text] for result in results]
        scores, overlaps = map(list, zip(*pairs, strict=True))
        best = [not gone and s >= max(scores) - _TIE for s, gone in zip(scores, lost, strict=True)]
        # The draw depends on the classes' names, not on their order.
        tied = (
            sorted(name for name, ties in zip(self._classes, best, strict=True) if ties)
            or self._classes
        )
        winner = tied[int(fingerprint(self._seed, example.ja, example.span), 16) % len(tied)]
        hypotheses = [result.text for result in results]
        retried = [result.names[0].method is not Method.STAND_IN for result in results]
        return Labelled(
            example, self._classes.index(winner), best, scores, overlaps, lost, retried, hypotheses
        )


def _unless_lost(labelled: Labelled) -> Labelled | None:
    return None if all(labelled.lost) else labelled
