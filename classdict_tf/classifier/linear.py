"""Fitting the default model's two linear layers.

Each step touches a few of some 100,000 rows. Keras' optimisers rewrite every row at every step,
so these layers are fitted here, with sparse matrices, and then frozen.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from classdict_tf.arrays import Array
from classdict_tf.classifier.models import pool_rows
from classdict_tf.classifier.tables import Linear

_EPOCHS, _BATCH_SIZE, _LEARNING_RATE = 10, 256, 0.25
_DAMPING = 0.3  # AdaGrad's first sum of squares. It slows features that are seen once.
_FEATURE_DROPOUT = 0.3  # A new name has only some of the features of those like it.
_RIDGE_PENALTY = 60.0
# The reward that the right class earns over the others. It is 0.014 to 0.028 on everyday sentences,
# through either kind of engine, and 0.004 on Kyoto's long ones.
_GOOD_WORTH = 0.01
_MIN_SENTENCES = 1000  # Fewer cannot show that, and day one's say nothing of the user's text.
_FOLDS = 4
_SCALES = (0, 25, 50, 100, 200, 400, 800)  # The logits that a unit of reward may be worth.
_PRICE = 0.01  # The reward that a sentence must gain for its name to be surely misfiled.
_STANDARD_ERRORS = 1.5  # By which a scale must pay, so that noise seldom chooses one.


def design_matrix(keys: Array, is_present: Array) -> tuple[Array, csr_array]:
    """The distinct keys of [rows, features], and how often each row has each."""
    distinct, columns = np.unique(keys[is_present], return_inverse=True)
    starts = np.concatenate([[0], np.cumsum(is_present.sum(axis=1))])
    ones = np.ones(len(columns), np.float32)
    return distinct, csr_array((ones, columns, starts), shape=(len(keys), len(distinct)))


def fit_softmax(keys: Array, is_present: Array, targets: list[Array], seed: int) -> Linear:
    """Multinomial logistic regression by AdaGrad, with the logits of each target side by side.

    A target is float32 [rows, outcomes]. A row's sum is its weight, and is 0 if it is not known.
    """
    random = np.random.default_rng(seed)
    distinct, matrix = design_matrix(keys, is_present)
    wanted, edges = np.hstack(targets), np.cumsum([target.shape[1] for target in targets])[:-1]
    weights = np.zeros((len(distinct), wanted.shape[1]), np.float32)
    squares = np.full(len(distinct), _DAMPING, np.float32)
    bias = np.zeros(wanted.shape[1], np.float32)
    batches = []
    for rows in np.array_split(random.permutation(len(keys)), len(keys) // _BATCH_SIZE + 1):
        part = matrix[rows]
        used, columns = np.unique(part.indices, return_inverse=True)
        part = csr_array((part.data, columns, part.indptr), shape=(len(rows), len(used)))
        batches.append((part, used, np.split(wanted[rows], edges, axis=1)))
    for _ in range(_EPOCHS):
        for index in random.permutation(len(batches)):
            part, used, goals = batches[index]
            part.data = (random.random(part.nnz) > _FEATURE_DROPOUT) / np.float32(
                1 - _FEATURE_DROPOUT
            )
            logits = np.split(part @ weights[used] + bias, edges, axis=1)
            errors = np.hstack(
                [
                    softmax(own, axis=1) * goal.sum(axis=1, keepdims=True) - goal
                    for own, goal in zip(logits, goals, strict=True)
                ]
            )
            gradient = part.T @ errors
            squares[used] += (gradient**2).sum(axis=1)
            weights[used] -= _LEARNING_RATE * gradient / np.sqrt(squares[used, None])
            bias -= _LEARNING_RATE * errors.mean(axis=0)
    return Linear(distinct, weights, bias)


def fit_gains(
    neighbours: Array, rewards: Array, odds: Array, owners: Array, meaning_weight: float
) -> Linear:
    """Ridge regression from the words beside a name to what each class gains in translation.

    Which stand-in translates a sentence best depends on those very words, under noise some forty
    times as large, from which a CNN learns little. `odds` are log-probabilities [names, classes]
    that the rewards had no part in, and `owners` gives each sentence's name.

    The gains can put a name into a class that is not its likeliest. So they are zero wherever the
    right class pays well by itself, or there are few labels. Otherwise they are scaled by what they
    earn on held-out names.
    """
    beliefs = np.exp(odds)
    centred, rewards = (a - a.mean(axis=1, keepdims=True) for a in (beliefs[owners], rewards))
    worth = max(float((centred * rewards).sum() / ((centred**2).sum() + 1e-9)), 0)
    if meaning_weight and (worth >= _GOOD_WORTH or len(rewards) < _MIN_SENTENCES):
        return Linear.empty(rewards.shape[1])
    from sklearn.linear_model import Ridge  # Slow to import.

    residuals = rewards - worth * centred  # What being in the right class does not explain.
    distinct, matrix = design_matrix(neighbours, np.ones(neighbours.shape, bool))

    def fitted(rows: Array) -> Any:
        return Ridge(_RIDGE_PENALTY, solver="sparse_cg", tol=1e-3).fit(
            matrix[rows], residuals[rows]
        )

    predicted = np.zeros_like(residuals)
    for fold in np.unique(owners % _FOLDS):
        is_tested = owners % _FOLDS == fold
        predicted[is_tested] = fitted(~is_tested).predict(matrix[is_tested])
    gains = pool_rows(predicted, owners)
    sentences, earned = np.bincount(owners), pool_rows(rewards, owners)
    utility = sentences[:, None] * (earned + _PRICE * beliefs)

    def chosen(scale: float) -> Array:
        return utility[np.arange(len(odds)), (meaning_weight * odds + scale * gains).argmax(axis=1)]

    def sure_profit(scale: float) -> float:
        profits = chosen(scale) - chosen(0)
        return float(profits.mean() - _STANDARD_ERRORS * profits.std() / len(profits) ** 0.5)

    scale = max(_SCALES, key=sure_profit) if meaning_weight else max(_SCALES)
    if not scale:
        return Linear.empty(rewards.shape[1])
    ridge = fitted(np.ones(len(owners), bool))
    return Linear(distinct, (scale * ridge.coef_.T).astype(np.float32), scale * ridge.intercept_)
