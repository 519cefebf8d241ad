"""What each class gains in translation, from the words beside a name, by ridge regression.

Which stand-in translates a sentence best depends on those very words, under noise some forty times
as large, from which a CNN learns little. A gain can put a name into a class that is not its
likeliest, so how far it may do that is decided by what the labels show.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.linear import design_matrix
from classdict_tf.classifier.models import Gains, pool, scores_of
from classdict_tf.classifier.tables import Linear

_MIN_SENTENCES = 1000  # Fewer show too little, and day one's say nothing of the user's text.
# The reward that the right class earns over the others. It is 0.014 to 0.028 on everyday sentences,
# through either kind of engine, and 0.004 on Kyoto's long ones.
_GOOD_WORTH = 0.01
_FAMILY_LEEWAY = 2.0  # In logits: the other class has at least a seventh of the likeliest's chance.
_RIDGE_PENALTY, _FOLDS = 60.0, 4
_SCALES = (0, 25, 50, 100, 200, 400, 800)  # The logits that a unit of reward may be worth.
_PRICE = 0.01  # The reward that a sentence must gain for its name to be surely misfiled.
_STANDARD_ERRORS = 1.5  # By which that must pay, so that noise seldom moves a name far.


def fit_gains(
    neighbours: Array,
    rewards: Array,
    odds: Array,
    owners: Array,
    families: Sequence[str],
    meaning_weight: float,
) -> Gains:
    """`odds` are log-probabilities [names, classes] in which the rewards had no part, and `owners`
    gives each sentence's name.

    Where the right class pays well, gains only settle near ties within a family. Where it does not,
    they may move a name to any class, if that clearly pays on held-out names.
    """
    classes, beliefs = len(families), np.exp(odds)
    nothing = Gains(Linear.empty(classes), np.zeros((classes, classes), np.float32))
    if meaning_weight and len(rewards) < _MIN_SENTENCES:
        return nothing
    centred, rewards = (a - a.mean(axis=1, keepdims=True) for a in (beliefs[owners], rewards))
    worth = max(float((centred * rewards).sum() / ((centred**2).sum() + 1e-9)), 0)
    is_free = worth < _GOOD_WORTH or not meaning_weight
    is_kin = np.equal.outer(*[np.unique(list(families), return_inverse=True)[1]] * 2)
    leeway = (np.full(is_kin.shape, np.inf) if is_free else _FAMILY_LEEWAY * is_kin).astype("f")

    keys, matrix = design_matrix(neighbours, np.ones(neighbours.shape, bool))
    residuals = rewards - worth * centred  # What being in the right class does not explain.
    predicted = np.zeros_like(residuals)
    for is_tested in (owners % _FOLDS == fold for fold in np.unique(owners % _FOLDS)):
        ridge = _ridge(matrix[~is_tested], residuals[~is_tested])
        predicted[is_tested] = ridge.predict(matrix[is_tested])
    gains, earned = _mean_by_name(predicted, owners), _mean_by_name(rewards, owners)
    utility = np.bincount(owners)[:, None] * (earned + is_free * _PRICE * beliefs)

    def utility_at(scale: float) -> Array:
        scores = scores_of(odds.astype(np.float32), scale * gains, leeway, meaning_weight)
        return utility[np.arange(len(odds)), np.argmax(scores, axis=1)]

    def sure_profit(scale: float) -> float:
        profits = utility_at(scale) - utility_at(0)
        doubt = is_free * _STANDARD_ERRORS * profits.std() / len(profits) ** 0.5
        return float(profits.mean() - doubt)

    scale = max(_SCALES, key=sure_profit) if meaning_weight else max(_SCALES)
    if not scale:
        return nothing
    ridge = _ridge(matrix, residuals)
    weights = (scale * ridge.coef_.T).astype(np.float32)
    return Gains(Linear(keys, weights, scale * ridge.intercept_), leeway)


def _ridge(matrix: Any, targets: Array) -> Any:
    from sklearn.linear_model import Ridge  # Slow to import.

    return Ridge(_RIDGE_PENALTY, solver="sparse_cg", tol=1e-3).fit(matrix, targets)


def _mean_by_name(values: Array, owners: Array) -> Array:
    order, counted = np.argsort(owners, kind="stable"), np.ones((len(owners), 1), np.float32)
    return pool(values[order].astype(np.float32), owners[order], counted).numpy()
