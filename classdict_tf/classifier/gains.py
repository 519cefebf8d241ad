"""Estimating how much better each class's stand-in translates, from the words beside a name.

That gain depends on the exact neighbouring words, and the noise in the rewards is some forty times
as large. A CNN learns little from such data, so a ridge regression is used. A gain can move a name
out of its likeliest class, and the labels decide how far it may.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classdict_tf.classifier.linear import design_matrix
from classdict_tf.classifier.models import Gains, pool, scores_of
from classdict_tf.classifier.tables import Linear
from classdict_tf.runtime.arrays import Array

# Fewer labels are too noisy. This also leaves out day one's, which come from the shipped sample.
_MIN_SENTENCES = 1000
# The margin is the extra reward that the right class earns over the others. Above this one, meaning
# matters to the translation. It is 0.014 to 0.028 on everyday sentences, through either kind of
# engine, and 0.004 on Kyoto's long ones.
_CLEAR_MARGIN = 0.01
# How far a class of the same family may trail the likeliest, in logits: a seventh of its chance.
_FAMILY_LEEWAY = 2.0
# Strong, because most features occur a few times, and such a feature should get almost no weight.
_RIDGE_PENALTY = 60.0
_FOLDS = 4  # Of the cross-validation that chooses the scale. Each fold costs one regression.
_SCALES = (0, 25, 50, 100, 200, 400, 800)  # The candidates for logits per unit of reward.
# A reviewer dislikes a class that is plainly wrong, so it has to gain this much reward a sentence.
_WRONG_CLASS_COST = 0.01
# The benefit must exceed this many standard errors, so that noise seldom moves a name far.
_STANDARD_ERRORS = 1.5


def fit_gains(
    neighbours: Array,
    rewards: Array,
    log_probabilities: Array,
    owners: Array,
    families: Sequence[str],
    meaning_weight: float,
) -> Gains:
    """Fits the gains, and chooses their scale by cross-validation on names.

    `neighbours` [sentences, features] are the keys of the words beside each name, `rewards` is
    [sentences, classes], and `owners` gives each sentence's name. `log_probabilities`
    [names, classes] must not have been computed from the rewards.

    If the right class clearly translates better, gains only settle near ties within a family.
    Otherwise they may move a name to any class, provided that this pays on held-out names.
    """
    classes, probabilities = len(families), np.exp(log_probabilities)
    no_gains = Gains(Linear.empty(classes), np.zeros((classes, classes), np.float32))
    if meaning_weight and len(rewards) < _MIN_SENTENCES:
        return no_gains
    centred, rewards = (a - a.mean(axis=1, keepdims=True) for a in (probabilities[owners], rewards))
    # The margin is the slope of the reward on the probability of the class.
    margin = max(float((centred * rewards).sum() / ((centred**2).sum() + 1e-9)), 0)
    may_leave_family = margin < _CLEAR_MARGIN or not meaning_weight
    is_same_family = np.equal.outer(*[np.unique(list(families), return_inverse=True)[1]] * 2)
    leeway = np.where(may_leave_family, np.inf, _FAMILY_LEEWAY * is_same_family).astype(np.float32)

    keys, matrix = design_matrix(neighbours, np.ones(neighbours.shape, bool))
    residuals = rewards - margin * centred  # What being in the right class does not explain.
    predicted = np.zeros_like(residuals)
    for is_tested in (owners % _FOLDS == fold for fold in np.unique(owners % _FOLDS)):
        ridge = _ridge(matrix[~is_tested], residuals[~is_tested])
        predicted[is_tested] = ridge.predict(matrix[is_tested])
    gains, mean_rewards = _mean_by_name(predicted, owners), _mean_by_name(rewards, owners)
    meaning = may_leave_family * _WRONG_CLASS_COST * probabilities
    utility = np.bincount(owners)[:, None] * (mean_rewards + meaning)  # [names, classes]

    def utility_at(scale: float) -> Array:
        scores = scores_of(
            log_probabilities.astype(np.float32), scale * gains, leeway, meaning_weight
        )
        return utility[np.arange(len(log_probabilities)), np.argmax(scores, axis=1)]

    def benefit_lower_bound(scale: float) -> float:
        benefits = utility_at(scale) - utility_at(0)
        uncertainty = may_leave_family * _STANDARD_ERRORS * benefits.std() / len(benefits) ** 0.5
        return float(benefits.mean() - uncertainty)

    scale = max(_SCALES, key=benefit_lower_bound) if meaning_weight else max(_SCALES)
    if not scale:
        return no_gains
    ridge = _ridge(matrix, residuals)
    weights = (scale * ridge.coef_.T).astype(np.float32)
    return Gains(Linear(keys, weights, scale * ridge.intercept_), leeway)


def _ridge(matrix: Any, targets: Array) -> Any:
    from sklearn.linear_model import Ridge  # Slow to import.

    return Ridge(_RIDGE_PENALTY, solver="sparse_cg", tol=1e-3).fit(matrix, targets)


def _mean_by_name(values: Array, owners: Array) -> Array:
    order, counted = np.argsort(owners, kind="stable"), np.ones((len(owners), 1), np.float32)
    return pool(values[order].astype(np.float32), owners[order], counted).numpy()
