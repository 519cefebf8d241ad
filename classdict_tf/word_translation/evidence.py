"""The engine's own translation as evidence of a headword's English, and how much it weighs."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array, offsets_of
from classdict_tf.translation.engine import Translation

Probabilities = dict[str, float]  # By class. The rest is the probability that no class is right.
_USUAL_COUNT = 300  # For a headword that is seen this often, the engine's weights are unscaled.


class Evidence(NamedTuple):
    translation: Translation
    written: set[str]  # The classes that the translation has.
    counts: Sequence[int] = ()  # How often the word model has seen each class.

    def features(self, probabilities: Probabilities) -> dict[str, Array]:
        """Each has a value for each class."""
        counts = np.array(self.counts) + 1
        return {
            "model": np.log([*probabilities.values()]),
            "prior": np.log(counts / counts.sum()),
            "written": np.array([1 if english in self.written else 0 for english in probabilities]),
            "frequency": np.full(len(counts), counts.sum() / _USUAL_COUNT),
        }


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
    # A small engine knows frequent headwords far better than rare ones. This is the exponent.
    frequency: float = 0.0
    prior: float = 0.0  # Both sides favour a frequent class, which must not count twice.

    @classmethod
    def fit(cls, observations: Sequence[Observation]) -> "Weights":
        """The likeliest weights, under a standard normal prior around the defaults."""
        from scipy.optimize import minimize

        rows = [o.evidence.features(o.probabilities) for o in observations]
        features = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
        is_right = [english in o.right for o in observations for english in o.probabilities]
        starts = offsets_of(np.array([len(o.probabilities) for o in observations]))[:-1]
        defaults = np.array(astuple(cls()))

        def loss(weights: Array) -> float:
            scores = cls(*weights).scores(features)
            total = np.logaddexp.reduceat(scores, starts)
            right = np.logaddexp.reduceat(np.where(is_right, scores, -np.inf), starts)
            return float((total - right).sum() + ((weights - defaults) ** 2).sum() / 2)

        return cls(*minimize(loss, defaults, bounds=[(0, None)] * len(defaults)).x.tolist())

    def scores(self, features: dict[str, Array]) -> Array:
        engine = self.written * features["written"]
        own = self.model * features["model"] - self.prior * features["prior"]
        return own + engine * features["frequency"] ** self.frequency

    def combine(self, probabilities: Probabilities, evidence: Evidence) -> Probabilities:
        """Shares the classes' total probability out again."""
        scores = self.scores(evidence.features(probabilities))
        odds = np.exp(scores - scores.max())
        shares = odds / odds.sum() * sum(probabilities.values())
        return dict(zip(probabilities, shares.tolist(), strict=True))


@dataclass(frozen=True)
class Measurement:
    """What held-out sentences showed about one engine."""

    engine: str  # Its identity.
    weights: Weights
    overruled: list[str]  # The headwords for which `translate` may change this engine's word.
    uses: int = 0  # How many held-out headwords had a class in their reference.
    shares: dict[str, float] = field(default_factory=dict)  # Of those, each method's right words.
    settings: dict[str, Any] = field(default_factory=dict)  # If they named the engine.
    is_built_in: bool = False  # Training it again changes its identity, but not who wins.


def likeliest(probabilities: Probabilities) -> str:
    return max(probabilities, key=probabilities.__getitem__)
