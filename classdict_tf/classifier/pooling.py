"""From sentences' predictions to a name's, and a confidence that can be believed."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from classdict_tf.arrays import Array

_TEMPERATURES = (0.5, 8.0)


def log_odds(probabilities: Array) -> Array:
    return np.log(np.maximum(probabilities, 1e-9))


def pool(values: Array, names: Array) -> Array:
    """[names, classes]: the mean of each name's rows. `names` numbers them from 0, with no gap."""
    sums = np.zeros((names.max() + 1, values.shape[1]))
    np.add.at(sums, names, values)
    return sums / np.bincount(names)[:, None]


def fit_temperature(odds: Array, best: Array) -> float:
    """What to divide [names, classes] log-odds by, for them to predict the `best` classes."""

    def surprise(temperature: float) -> float:
        return float(-log_softmax(odds / temperature, axis=1)[np.arange(len(best)), best].mean())

    return round(float(minimize_scalar(surprise, bounds=_TEMPERATURES, method="bounded").x), 3)
