"""Accuracy as section 2 defines it."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import NamedTuple

from classdict_tf.errors import ClassdictError
from classdict_tf.translation.engine import Engine
from classdict_tf.word_translation.examples import Item
from classdict_tf.word_translation.translator import Answer, WordTranslator

_ROW = "{:6}  {:8.4f}  {:13.4f}  {:14.4f}  {}"
_WARNINGS = 5  # The warning about unanswered items quotes this many.
_log = logging.getLogger(__name__)


class Score(NamedTuple):
    items: int
    accuracy: float
    most_frequent: float  # The accuracy of each headword's most frequent translation.
    method_2: float  # The accuracy of method 2 alone on the same items.


class _Outcome(NamedTuple):
    headword: str
    method: str
    learner: str
    score: Score  # Of this one item.


@dataclass(frozen=True)
class WordReport:
    overall: Score
    by_headword: dict[str, Score]
    by_method: dict[str, Score]  # 1, 2, or "none" for items that could not be answered.
    by_learner: dict[str, Score]  # Of the items that method 2 answered.

    def lines(self) -> list[str]:
        parts = {"headword": self.by_headword, "learner": self.by_learner, "method": self.by_method}
        rows = [(f"{kind} {name}", s) for kind, part in parts.items() for name, s in part.items()]
        return [
            f"{'items':>6}  accuracy  most frequent  method 2 alone",
            *(_ROW.format(*score, name) for name, score in [*rows, ("all", self.overall)]),
            f"accuracy {self.overall.accuracy:.4f}",
        ]


def evaluate_items(
    translator: WordTranslator, items: Sequence[Item], engine: Engine | None = None
) -> WordReport:
    """An item that cannot be answered counts as wrong, with a warning."""
    questions = [item.question for item in items]
    answers = translator.translate_all(questions, engine=engine)
    seconds = translator.translate_all(questions, method_1=False)
    outcomes, failures = [], []
    for item, answer, second in zip(items, answers, seconds, strict=True):
        headword = item.question.headword
        if isinstance(answer, ClassdictError) or isinstance(second, ClassdictError):
            failures.append(f"line {item.line}: {answer}")
            outcomes.append(_Outcome(headword, "none", "", Score(1, 0, 0, 0)))
            continue
        model = translator.headwords[headword]
        guess = answer._replace(english=model.most_frequent, sense="")
        credit = partial(_credit, item.answers, model.senses)
        score = Score(1, credit(answer), most_frequent=credit(guess), method_2=credit(second))
        outcomes.append(_Outcome(headword, str(answer.method), answer.learner, score))
    if failures:
        shown = "; ".join(failures[:_WARNINGS])
        _log.warning("%d of the items have no answer and count as wrong: %s", len(failures), shown)
    return WordReport(
        _score(outcomes),
        _scores(outcomes, lambda outcome: outcome.headword),
        dict(sorted(_scores(outcomes, lambda outcome: outcome.method).items())),
        _scores((o for o in outcomes if o.learner), lambda outcome: outcome.learner),
    )


def _credit(wanted: Sequence[str], senses: dict[str, str], answer: Answer) -> float:
    """Method 2 names no sense, so its English headword stands for all the senses that have it."""
    if not answer.sense:
        wanted = [senses.get(text, text) for text in wanted]
    is_right = answer.sense in wanted or answer.english.casefold() in map(str.casefold, wanted)
    return 1.0 if is_right else 0.0


def _score(outcomes: Sequence[_Outcome]) -> Score:
    _, *columns = zip(*(outcome.score for outcome in outcomes), strict=True)
    return Score(len(outcomes), *map(fmean, columns))


def _scores(outcomes: Iterable[_Outcome], key: Callable[[_Outcome], str]) -> dict[str, Score]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return {name: _score(group) for name, group in groups.items()}
