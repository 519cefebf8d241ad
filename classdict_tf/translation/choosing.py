"""Choosing among several translations of a sentence, by minimum Bayes risk.

Each stand-in leads the engine into its own mistakes, so the translation that agrees most with the
others is usually the best one.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.metrics.overlap import overlap
from classdict_tf.metrics.ribes import ribes
from classdict_tf.text.english import scoring_tokens

# Hypotheses are weighted by a softmax of the engine's scores, at this temperature.
_TEMPERATURE = 0.3


class Hypothesis(NamedTuple):
    text: str  # With the names put back.
    weight: float  # Its prior weight, which depends on its carriers and its n-best rank.
    score: float | None  # The engine's mean log-probability for a token, if known.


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
    return (ribes(reference, hypothesis) + overlap(reference, hypothesis)) / 2
