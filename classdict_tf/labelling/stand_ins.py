"""Trying other stand-ins on an engine, since a poor one costs more than a poor classifier."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classdict_tf.formats.records import Example, Name, read_classes
from classdict_tf.labelling.scoring import Labeller
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import analyse
from classdict_tf.translation.engine import Engine
from classdict_tf.word_classes import StandIn, WordClass

_RIVALS = 3
_FREQUENT_NAMES = 1000


class Trial(NamedTuple):
    stand_in: StandIn
    rewards: Sequence[float]  # For each example: the mean of RIBES and overlap; 0 if it was lost.
    lost: float  # The share of examples in which it could not be found.


def rivals(word_class: WordClass, names: Sequence[Name]) -> list[StandIn]:
    """Words that might replace the class's first stand-in. `names` has the most frequent first."""
    first, *others = word_class.stand_ins
    others += [s for c in read_classes() if c.name == word_class.name for s in c.stand_ins]
    kind = _kind(first.ja)
    others += [
        StandIn(name.ja, name.en, first.form)
        for name in names[:_FREQUENT_NAMES]
        if _kind(name.ja) == kind
        and name.en == without_article(name.en)
        and not name.columns.get("form")
    ]
    usable = (s for s in others if s.ja != first.ja and s.form in ("", "male", first.form))
    return list({stand_in.ja: stand_in for stand_in in usable}.values())[:_RIVALS]


def try_stand_ins(
    engine: Engine, stand_ins: Sequence[StandIn], examples: Sequence[Example]
) -> list[Trial]:
    classes = [WordClass(str(index), (stand_in,)) for index, stand_in in enumerate(stand_ins)]
    rewards, lost = np.zeros((len(examples), len(classes))), np.ones((len(examples), len(classes)))
    for row, found in enumerate(Labeller(engine, classes).label_all(examples)):
        if found:
            lost[row] = found.retried
            rewards[row] = (1 - lost[row]) * np.add(found.scores, found.overlaps) / 2
    return list(map(Trial, stand_ins, rewards.T.tolist(), lost.mean(axis=0).tolist()))


def with_best_stand_in(
    engine: Engine, word_class: WordClass, names: Sequence[Name], examples: Sequence[Example]
) -> WordClass:
    """Puts a rival first if it beats the first stand-in on `examples` by over a standard error."""
    others = rivals(word_class, names)
    if not others or len(examples) < 2:
        return word_class
    own, *trials = try_stand_ins(engine, [word_class.stand_ins[0], *others], examples)
    gains = np.array([trial.rewards for trial in trials]) - own.rewards
    margins = gains.mean(axis=1) - gains.std(axis=1, ddof=1) / len(examples) ** 0.5
    if margins.max() <= 0:
        return word_class
    stand_ins = dict.fromkeys([others[margins.argmax()], *word_class.stand_ins])
    return dataclasses.replace(word_class, stand_ins=tuple(stand_ins))


def _kind(name: str) -> str:
    """A proper noun's tag, such as that of a surname, or else the last word: 寺."""
    head = analyse(name)[-1]
    return head.tag if head.is_proper else head.surface
