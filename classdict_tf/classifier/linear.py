"""Fitting the default model's linear layer for names.

Each step touches a few of some 100,000 rows. Keras' optimisers rewrite every row at every step,
so it is fitted here, with sparse matrices, and then frozen.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from classdict_tf.arrays import Array
from classdict_tf.classifier.tables import Linear

_EPOCHS, _BATCH_SIZE, _LEARNING_RATE = 10, 256, 0.25
_DAMPING = 0.3  # AdaGrad's first sum of squares. It slows features that are seen once.
_FEATURE_DROPOUT = 0.3  # A new name has only some of the features of those like it.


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
