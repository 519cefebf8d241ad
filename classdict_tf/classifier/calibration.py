"""Fitting the few weights that make a confidence the chance that the class is right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from classdict_tf.arrays import Array
from classdict_tf.classifier.models import Calibration, combine
from classdict_tf.quiet_tensorflow import tf

_BOUNDS = Calibration(0.1, 0.05, 0.0), Calibration(3.0, 2.0, 1.0)
_PULL = 10.0  # Towards the start, as so many names would. It decides where there are few.


class HeldOut(NamedTuple):
    """A name that played no part in training."""

    name: Array  # [classes]: its own logits.
    sentences: Array  # [sentences, classes]: the network's.
    target: Array  # [classes]: what its class is known or believed to be.


def calibrate(cases: Sequence[HeldOut], start: Calibration, most_growth: float = 1) -> Calibration:
    """The weights under which the targets are likeliest."""
    names, sentences, targets = (
        np.vstack(column).astype(np.float32) for column in zip(*cases, strict=True)
    )
    owners = np.repeat(np.arange(len(cases)), [len(case.sentences) for case in cases])
    counted = np.ones((len(owners), 1), np.float32)

    def loss_and_gradient(values: Array) -> tuple[float, Array]:
        weights = tf.constant(values, tf.float32)
        with tf.GradientTape() as tape:
            tape.watch(weights)
            odds = combine(names, sentences, owners, counted, Calibration(*tf.unstack(weights)))
            loss = _PULL * tf.reduce_sum((weights - start) ** 2) - tf.reduce_sum(targets * odds)
            loss /= len(cases)
        return float(loss), tape.gradient(loss, weights).numpy().astype(float)

    bounds = zip(_BOUNDS[0], _BOUNDS[1]._replace(growth=most_growth), strict=True)
    found = minimize(loss_and_gradient, start, jac=True, bounds=list(bounds), tol=1e-5)
    return Calibration(*found.x.round(3).tolist())
