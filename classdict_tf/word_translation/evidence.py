"""The engine's own translation as evidence of a headword's English, and how much it weighs."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.translation.engine import Translation

Probabilities = dict[str, float]  # By class. The rest is the probability that no class is right.
_LEAST_PREFERENCE = 0.001  # An engine's smaller probabilities say no more about a word.


class Evidence(NamedTuple):
    translation: Translation
    written: set[str]  # The classes that the translation has.
    preferences: Sequence[float] = ()  # A neural engine's probability of writing each class.

    def features(self, probabilities: Probabilities) -> Array:
        """[classes, the fields of `Weights`]."""
        written = [1.0 if english in self.written else 0.0 for english in probabilities]
        preferred = np.array(self.preferences or [0] * len(written)) + _LEAST_PREFERENCE
        return np.column_stack([np.log([*probabilities.values()]), written, np.log(preferred)])


class Observation(NamedTuple):
    """A headword in a held-out sentence."""

    probabilities: Probabilities
    evidence: Evidence
    right: set[str]  # The classes that the reference has.


@dataclass(frozen=True)
class Weights:
    """A log-linear model of the class. The defaults ignore the engine."""

    model: float = 1.0
    written: float = 0.0
    preferred: float = 0.0

    @classmethod
    def fit(cls, observations: Sequence[Observation]) -> "Weights":
        """The likeliest weights, under a standard normal prior around the defaults."""
        from scipy.optimize import minimize

        features = np.vstack([o.evidence.features(o.probabilities) for o in observations])
        is_right = [english in o.right for o in observations for english in o.probabilities]
        starts = offsets_of(np.array([len(o.probabilities) for o in observations]))[:-1]
        prior = np.array(astuple(cls()))

        def loss(weights: Array) -> float:
            scores = features @ weights
            total = np.logaddexp.reduceat(scores, starts)
            right = np.logaddexp.reduceat(np.where(is_right, scores, -np.inf), starts)
            return float((total - right).sum() + ((weights - prior) ** 2).sum() / 2)

        return cls(*minimize(loss, prior, bounds=[(0, None)] * len(prior)).x.tolist())

    def combine(self, probabilities: Probabilities, evidence: Evidence) -> Probabilities:
        """Shares the classes' total probability out again."""
        odds = np.exp(evidence.features(probabilities) @ astuple(self))
        shares = odds / odds.sum() * sum(probabilities.values())
        return dict(zip(probabilities, shares.tolist(), strict=True))


@dataclass(frozen=True)
class Measurement:
    """What held-out sentences showed about one engine."""

    engine: str  # Its identity.
    revising: Weights  # For `translate`, where a rewording's cost stands for the preferences.
    overruled: list[str]  # The headwords for which `translate` may change this engine's word.
    answering: Weights | None = None  # For `word_translate`. The paper's model has none.
    uses: int = 0  # How many held-out headwords had a class in their reference.
    shares: dict[str, float] = field(default_factory=dict)  # Of those, each method's right words.
    settings: dict[str, Any] = field(default_factory=dict)  # If they named the engine.


def likeliest(probabilities: Probabilities) -> str:
    return max(probabilities, key=probabilities.__getitem__)
