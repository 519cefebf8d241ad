"""Choosing the stand-ins that an engine translates best. It needs no reference translation.

Each candidate is put into the same frames, which are sentences with a gap. A good one comes out
exactly once, and leaves the rest of the English as most other candidates do. One that brings words
of its own ("play" for tennis) disagrees with them.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from classdict_tf.errors import EngineError
from classdict_tf.formats.records import Name
from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.metrics.overlap import overlap
from classdict_tf.text.english import scoring_tokens, without_article
from classdict_tf.text.families import DEFAULT_FAMILIES, family_of
from classdict_tf.text.japanese import analyse
from classdict_tf.text.spans import Span
from classdict_tf.translation.attempts import Attempt, Draft
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.results import Method
from classdict_tf.translation.scheduler import Scheduler
from classdict_tf.translation.slots import Carrier, Slot
from classdict_tf.translation.stand_ins import (
    ALWAYS_CARRIED,
    HEAD_CLASSES,
    PLACEHOLDER,
    SPAN_CLASSES,
    candidate_pool,
    grammatical_form,
)

_KEPT_STAND_INS = 5  # How many go into the table, for each class and form.
# To save calls, every candidate is tried in a few frames, and only the finalists in the rest.
_FIRST_ROUND_FRAMES = 8
_FINALISTS = 7  # For each class and form.
# Each class also gets this many candidates from among the corpus's most frequent names.
_FROM_CORPUS = 3
_FREQUENT_NAMES = 300  # How many of those names are searched.
# These are added to a candidate's score. Scores from a few sentences are noisy, so a given stand-in
# keeps its place, and a class keeps its own words, until they are clearly beaten.
_GIVEN_BONUS, _OWN_CLASS_BONUS = 0.15, 0.1
_RANK_PENALTY = 0.002  # Subtracted for each place down a list, to break ties.
_MIN_SURVIVAL = 0.5  # A worse candidate would waste more calls than it saves.
_MIN_HEAD_SURVIVAL = 0.8  # It goes before the stand-ins of a class, so it must be as safe.
_MASK = "NAME"  # It replaces each candidate's English, so that only the rest is compared.


class Fitted(NamedTuple):
    word_class: str
    stand_in: StandIn
    survival: float | None = None  # The share of sentences in which it came out exactly once.
    # How well the rest of those translations agreed with the other candidates'.
    agreement: float | None = None


@dataclass
class _Trials:
    """The frames of one family of classes, and its candidates' translations of them."""

    frames: list[str]
    # For each candidate and each frame so far: the masked translation, or None if it was lost.
    outputs: dict[StandIn, list[list[str] | None]] = field(default_factory=dict)

    def figures(self) -> dict[StandIn, tuple[float, float]]:
        """Each candidate's survival and agreement."""
        agreements = defaultdict(list)
        for frame in range(len(self.frames)):
            kept = {s: o[frame] for s, o in self.outputs.items() if len(o) > frame and o[frame]}
            texts = Counter(tuple(words or ()) for words in kept.values())
            mean = {
                text: fmean([overlap(other, text) for other in texts], list(texts.values()))
                for text in texts
            }
            for stand_in, words in kept.items():
                agreements[stand_in].append(mean[tuple(words or ())] / max(mean.values()))
        return {
            stand_in: (fmean(map(bool, outputs)), fmean(agreements[stand_in] or [0]))
            for stand_in, outputs in self.outputs.items()
            if outputs
        }


class _Contest(NamedTuple):
    """The candidates for one class and form."""

    word_class: str
    family: str
    pinned: list[StandIn]  # The user's own, which stay first.
    bonuses: dict[StandIn, float]  # Every candidate, with what is added to its score.

    def ranked(self, figures: Mapping[StandIn, tuple[float, float]]) -> list[StandIn]:
        """The usable candidates, the best first. If none is usable, just the least bad one.

        A head's class can do without, since its names have a class of their own too.
        """

        def score(stand_in: StandIn) -> float:
            survival, agreement = figures[stand_in]
            return survival * (1 + agreement) / 2 + self.bonuses[stand_in]

        others = [s for s in self.bonuses if s in figures and s not in self.pinned]
        others.sort(key=score, reverse=True)
        usable = [stand_in for stand_in in others if figures[stand_in][0] >= _MIN_SURVIVAL]
        if self.word_class in HEAD_CLASSES.values():
            return [stand_in for stand_in in usable if figures[stand_in][0] >= _MIN_HEAD_SURVIVAL]
        return [*self.pinned, *usable] or others[:1]


def most_calls(engine: Engine) -> int:
    """The most sentences that fitting sends. A hosted engine is paid, and loses few stand-ins."""
    return 1500 if engine.capabilities.is_hosted else 5000


def unfitted(classes: Sequence[WordClass]) -> list[Fitted]:
    """The stand-ins as they were given, as in the paper."""
    spans = [
        Fitted(name, s) for name in ALWAYS_CARRIED for s in candidate_pool()[name][:_KEPT_STAND_INS]
    ]
    return [*(Fitted(c.name, s) for c in classes for s in c.stand_ins), *spans]


def fit_stand_ins(
    engine: Engine, classes: Sequence[WordClass], names: Sequence[Name], are_users: bool
) -> list[Fitted]:
    """`names` are the corpus's, the most frequent first. The user's own stand-ins stay first."""
    contests = list(
        _contests(classes, names[:_FREQUENT_NAMES], are_users, engine.capabilities.enforces_marks)
    )
    frames = defaultdict(list)
    for row in read_lexicon("stand_in_frames.tsv"):
        frames[row["family"]].append(row["ja"])
    trials = {contest.family: _Trials(frames[contest.family]) for contest in contests}

    entrants = {(c.family, s): None for c in contests for s in c.bonuses}
    budget = most_calls(engine)
    calls = _try(engine, trials, list(entrants), _FIRST_ROUND_FRAMES, budget // 2)
    figures = {family: its_trials.figures() for family, its_trials in trials.items()}
    entrants = {
        (c.family, s): None for c in contests for s in c.ranked(figures[c.family])[:_FINALISTS]
    }
    if not engine.capabilities.enforces_marks:
        _try(engine, trials, list(entrants), max(map(len, frames.values())), budget - calls)
    figures = {family: its_trials.figures() for family, its_trials in trials.items()}

    fitted = []
    for contest in contests:
        finalists = {
            s: f for s, f in figures[contest.family].items() if (contest.family, s) in entrants
        }
        for stand_in in contest.ranked(finalists)[: max(_KEPT_STAND_INS, len(contest.pinned))]:
            fitted.append(
                Fitted(contest.word_class, stand_in, *finalists.get(stand_in, (None, None)))
            )
    return fitted


def _contests(
    classes: Sequence[WordClass], names: Sequence[Name], are_users: bool, enforces_marks: bool
) -> Iterable[_Contest]:
    """The candidates for each class and form.

    An engine that enforces marks cannot lose a stand-in, so a class needs no words from related
    classes.
    """
    pool = candidate_pool()
    corpus = [(_kind(name.ja), name) for name in names if name.en == without_article(name.en)]
    for word_class in classes:
        family, given = family_of(word_class), word_class.stand_ins
        kind = _kind(given[0].ja)
        of_kind = (name for its_kind, name in corpus if its_kind == kind)
        frequent = [StandIn(n.ja, n.en, n.columns.get("form", "")) for n in of_kind][:_FROM_CORPUS]
        related = [s for name, its in DEFAULT_FAMILIES.items() if its == family for s in pool[name]]
        own = pool.get(word_class.name) or [s for s in related if _kind(s.ja) == kind]
        groups = [(given, _GIVEN_BONUS), ([*own, *frequent], _OWN_CLASS_BONUS), (related, 0.0)]
        by_form: dict[str, dict[StandIn, float]] = defaultdict(dict)
        seen = set()
        for stand_ins, bonus in groups[: 2 if enforces_marks else 3]:
            for stand_in in stand_ins:
                if stand_in.ja not in seen:
                    seen.add(stand_in.ja)
                    rivals = by_form[grammatical_form(stand_in.form)]
                    rivals[stand_in] = bonus - _RANK_PENALTY * min(len(rivals), _FINALISTS)
        for bonuses in by_form.values():
            pinned = [s for s in given if s in bonuses and (are_users or enforces_marks)]
            if enforces_marks:
                bonuses = dict(itertools.islice(bonuses.items(), max(_KEPT_STAND_INS, len(pinned))))
            yield _Contest(word_class.name, family, pinned, bonuses)
    for name in SPAN_CLASSES:
        bonuses = {stand_in: -_RANK_PENALTY * rank for rank, stand_in in enumerate(pool[name])}
        yield _Contest(name, name, [], bonuses)


def _try(
    engine: Engine,
    trials: Mapping[str, _Trials],
    entrants: Sequence[tuple[str, StandIn]],
    up_to_frame: int,
    most_calls: int,
) -> int:
    """Tries each entrant in its next frames, as far as the calls allow. Returns the calls made."""
    entrants = entrants[:most_calls]
    jobs = []
    for family, stand_in in entrants:
        outputs = trials[family].outputs.setdefault(stand_in, [])
        frames = trials[family].frames[len(outputs) : up_to_frame][: most_calls // len(entrants)]
        jobs += [(outputs, _attempt(frame, stand_in, family)) for frame in frames]
    translations = Scheduler(engine).translate([attempt.source for _, attempt in jobs])
    if jobs and all(translation.error for translation in translations):
        raise EngineError(translations[0].error)
    for (outputs, attempt), translation in zip(jobs, translations, strict=True):
        draft = Draft(attempt, translation)
        outputs.append(None if draft.lost else scoring_tokens(draft.text))
    return len(jobs)


def _attempt(frame: str, stand_in: StandIn, family: str) -> Attempt:
    start = frame.index("{}")
    method = Method.PASTED if family == PLACEHOLDER else Method.STAND_IN
    span_class = family if family in ALWAYS_CARRIED and family != PLACEHOLDER else ""
    slot = Slot(Span(start, start + 2), _MASK, iter(()), "")
    return Attempt(frame, "", [slot], [Carrier(stand_in, method, span_class=span_class)])


def _kind(name: str) -> str:
    """What kind of name it is: a proper noun's tag, such as surname, or else its last word: 寺."""
    head = analyse(name)[-1]
    return head.tag if head.is_proper else head.surface
