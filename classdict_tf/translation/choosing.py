"""Choosing among several translations of a sentence, by minimum Bayes risk.

Each stand-in leads the engine into its own mistakes, so the translation that agrees most with the
others is usually the best one.
"""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.metrics.overlap import overlap
from classdict_tf.metrics.ribes import ribes
from classdict_tf.text.english import scoring_tokens

# Hypotheses are weighted by a softmax of the engine's scores, at this temperature.
_TEMPERATURE = 0.2
_SHARE_OF_RIBES = 0.75  # In the utility. The rest is the overlap's.
# Another stand-in seldom improves on a translation whose tokens are this probable, on average.
_SURE = math.log(0.78)


class Hypothesis(NamedTuple):
    text: str  # With the names put back.
    weight: float  # Its prior weight, which depends on its carriers.
    score: float | None  # The engine's mean log-probability for a token, if known.


def is_in_doubt(attempts: Sequence[Sequence[Hypothesis]]) -> bool:
    """Whether another attempt may well do better than these, each of which is an n-best list.

    It is unlikely to if the engine is sure of a translation, or has given the same one twice.
    """
    scores = (hypothesis.score for n_best in attempts for hypothesis in n_best)
    if any(score is not None and score > _SURE for score in scores):
        return False
    texts = [{hypothesis.text for hypothesis in n_best} for n_best in attempts]
    return all(first.isdisjoint(second) for first, second in itertools.combinations(texts, 2))


def most_agreed(hypotheses: Sequence[Hypothesis]) -> int:
    """The index of the one with the best expected RIBES and overlap. The first wins a tie."""
    top = max(hypothesis.score or 0.0 for hypothesis in hypotheses)
    weights: dict[str, float] = {}
    for text, weight, score in hypotheses:
        likelihood = math.exp(((score or 0.0) - top) / _TEMPERATURE)
        weights[text] = weights.get(text, 0.0) + weight * likelihood
    if len(weights) == 1:
        return 0
    tokens = {text: scoring_tokens(text) for text in weights}

    def expected_gain(text: str) -> float:
        return sum(weights[other] * agreement(tokens[other], tokens[text]) for other in weights)

    best = max(weights, key=expected_gain)
    return [hypothesis.text for hypothesis in hypotheses].index(best)


def agreement(reference: Sequence[str], hypothesis: Sequence[str]) -> float:
    """The utility, from 0 to 1. RIBES measures word order, and the overlap measures content."""
    if reference == hypothesis:
        return 1.0
    order, content = ribes(reference, hypothesis), overlap(reference, hypothesis)
    return _SHARE_OF_RIBES * order + (1 - _SHARE_OF_RIBES) * content
