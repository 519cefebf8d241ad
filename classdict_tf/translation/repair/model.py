"""The model that chooses among the spans: one small hidden layer, and a softmax over the spans.

"None of them" takes part in the softmax with a score of 0. The weights are in
lexicon/repair_weights.tsv, which scripts/train_repair.py writes.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from classdict_tf.lexicon import read_lexicon
from classdict_tf.runtime.arrays import Array
from classdict_tf.translation.repair.candidates import Candidate

WEIGHTS = "repair_weights.tsv"
BIAS, OUTPUT = "(bias)", "(output)"
# Log-odds against "none" if the best span is the gazetteer's English for most of the name.
_KNOWN_NAME, _MOST = 3.0, 0.75


class Weights(NamedTuple):
    """Unit 0 is linear, and the others are squashed by tanh."""

    features: list[str]
    inputs: Array  # [features, units]
    bias: Array  # [units]
    output: Array  # [units]

    def units(self, values: Array) -> Array:
        """From [candidates, features] to [candidates, units]."""
        units: Array = values @ self.inputs + self.bias
        units[:, 1:] = np.tanh(units[:, 1:])
        return units


@functools.cache
def _weights() -> Weights:
    rows = {row.pop("feature"): np.array([*row.values()], float) for row in read_lexicon(WEIGHTS)}
    bias, output = rows.pop(BIAS), rows.pop(OUTPUT)
    return Weights(list(rows), np.array([*rows.values()]), bias, output)


def probabilities(candidates: Sequence[Candidate], doubt: float = 0.0) -> list[float]:
    """For each span, the chance that it is the name. `doubt` is added to the score of "none"."""
    if not candidates:
        return []
    weights = _weights()
    values = np.array([[c.features[name] for name in weights.features] for c in candidates])
    scores = weights.units(values) @ weights.output
    is_known = _is_known_name(candidates[int(scores.argmax())].features)
    scores = np.append(scores, doubt - _KNOWN_NAME if is_known else doubt)
    odds = np.exp(scores - scores.max())
    return [float(share) for share in odds[:-1] / odds.sum()]


def _is_known_name(features: dict[str, float]) -> bool:
    """Such as Pentagon. A name of two characters has too many senses: 韓国 once meant China."""
    is_long = features["name_is_short"] < 1 / 2
    return is_long and features["known_translation"] >= _MOST and bool(features["starts_proper"])
