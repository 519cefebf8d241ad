"""Estimating how much better each class's stand-in translates, from the words beside a name.

That gain depends on the exact neighbouring words, and the noise in the rewards is some forty times
as large. A CNN learns little from such data, so a ridge regression is used. A gain can move a name
out of its likeliest class, and the labels decide how far it may.
"""

from typing import Any

import numpy as np

from classdict_tf.classifier.linear import design_matrix
from classdict_tf.classifier.tables import Linear
from classdict_tf.runtime.arrays import Array

# Fewer labels are too noisy. This also leaves out day one's, which come from the shipped sample.
_MIN_SENTENCES = 1000
# Above this margin, meaning matters to the translation, and no name is moved. It is 0.014 to 0.028
# on everyday sentences, through either kind of engine, and 0.004 on Kyoto's long ones.
_CLEAR_MARGIN = 0.01
# Strong, because most features occur a few times, and such a feature should get almost no weight.
_RIDGE_PENALTY = 60.0
_FOLDS = 4  # Of the cross-validation that chooses the scale. Each fold costs one regression.
_SCALES = (0, 50, 100, 200, 400, 800, 1600)  # The candidates for logits per unit of reward.
# A reviewer dislikes a class that is plainly wrong, so it has to gain this much reward a sentence.
_WRONG_CLASS_COST = 0.01
# The benefit must exceed this many standard errors, so that noise seldom moves a name.
_STANDARD_ERRORS = 1.5


def fit_gains(neighbours: Array, rewards: Array, log_probabilities: Array, owners: Array) -> Linear:
    """Logits to add to each class. They are 0 unless they pay on held-out names.

    `neighbours` [sentences, features] are the keys of the words beside each name, `rewards` is
    [sentences, classes], and `owners` gives each sentence's name. `log_probabilities`
    [names, classes] must not have been computed from the rewards.
    """
    if len(rewards) < _MIN_SENTENCES:
        return Linear.empty(rewards.shape[1])
    probabilities = np.exp(log_probabilities)
    centred, rewards = (a - a.mean(axis=1, keepdims=True) for a in (probabilities[owners], rewards))
    # The margin is the extra reward that the right class earns: its slope on the probability.
    margin = max(float((centred * rewards).sum() / ((centred**2).sum() + 1e-9)), 0)
    if margin >= _CLEAR_MARGIN:
        return Linear.empty(rewards.shape[1])
    residuals = rewards - margin * centred
    keys, matrix = design_matrix(neighbours, np.ones(neighbours.shape, bool))
    predicted = np.zeros_like(residuals)
    for is_tested in (owners % _FOLDS == fold for fold in np.unique(owners % _FOLDS)):
        ridge = _ridge(matrix[~is_tested], residuals[~is_tested])
        predicted[is_tested] = ridge.predict(matrix[is_tested])
    gains = _sums_by_name(predicted, owners) / np.bincount(owners)[:, None]
    utility = _sums_by_name(rewards + _WRONG_CLASS_COST * probabilities[owners], owners)

    def utility_at(scale: float) -> Array:
        chosen = np.argmax(log_probabilities + scale * gains, axis=1)
        return utility[np.arange(len(utility)), chosen]

    def benefit_lower_bound(scale: float) -> float:
        benefits = utility_at(scale) - utility_at(0)
        return float(benefits.mean() - _STANDARD_ERRORS * benefits.std() / len(benefits) ** 0.5)

    if not (scale := max(_SCALES, key=benefit_lower_bound)):
        return Linear.empty(rewards.shape[1])
    ridge = _ridge(matrix, residuals)
    return Linear(keys, (scale * ridge.coef_.T).astype(np.float32), scale * ridge.intercept_)


def _ridge(matrix: Any, targets: Array) -> Any:
    from sklearn.linear_model import Ridge  # Slow to import.

    return Ridge(_RIDGE_PENALTY, solver="sparse_cg", tol=1e-3).fit(matrix, targets)


def _sums_by_name(values: Array, owners: Array) -> Array:
    sums = np.zeros((owners.max() + 1, values.shape[1]))
    np.add.at(sums, owners, values)
    return sums
