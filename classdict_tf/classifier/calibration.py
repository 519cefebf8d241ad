"""Fitting the few weights that make a confidence the chance that the class is right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from classdict_tf.classifier.models import Calibration, combine
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.quiet_tensorflow import tf

# The bounds keep a few odd held-out names from switching the name or its sentences off.
_LOWEST = Calibration(name=0.1, context=0.05, growth=0.0)
_HIGHEST = Calibration(name=3.0, context=2.0, growth=1.0)
# An L2 penalty on leaving the starting weights. It decides only when few names are held out.
_PRIOR_STRENGTH = 10.0


class HeldOut(NamedTuple):
    """A name that played no part in training."""

    name: Array  # [classes]: its own logits.
    sentences: Array  # [sentences, classes]: the CNN's logits.
    target: Array  # [classes]: the known or estimated probability of each class.


def calibrate(cases: Sequence[HeldOut], start: Calibration, max_growth: float = 1) -> Calibration:
    """The maximum a posteriori weights, with a prior centred on `start`."""
    names, sentences, targets = (
        np.vstack(column).astype(np.float32) for column in zip(*cases, strict=True)
    )
    owners = np.repeat(np.arange(len(cases)), [len(case.sentences) for case in cases])
    counted = np.ones((len(owners), 1), np.float32)

    def loss_and_gradient(values: Array) -> tuple[float, Array]:
        weights = tf.constant(values, tf.float32)
        with tf.GradientTape() as tape:
            tape.watch(weights)
            calibration = Calibration(*tf.unstack(weights))
            log_probabilities = combine(names, sentences, owners, counted, calibration)
            penalty = _PRIOR_STRENGTH * tf.reduce_sum((weights - start) ** 2)
            loss = (penalty - tf.reduce_sum(targets * log_probabilities)) / len(cases)
        return float(loss), tape.gradient(loss, weights).numpy().astype(float)

    bounds = zip(_LOWEST, _HIGHEST._replace(growth=max_growth), strict=True)
    found = minimize(loss_and_gradient, start, jac=True, bounds=list(bounds), tol=1e-5)
    return Calibration(*found.x.round(3).tolist())
