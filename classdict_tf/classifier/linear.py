"""Fitting the default model's linear layer for names.

Each step touches a few of some 100,000 rows. Keras' optimisers rewrite every row at every step,
so it is fitted here, with sparse matrices, and then frozen.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from classdict_tf.classifier.tables import Linear
from classdict_tf.runtime.arrays import Array

# Chosen by the accuracy on development names.
_EPOCHS, _BATCH_SIZE, _LEARNING_RATE = 10, 256, 0.25
# AdaGrad's sum of squared gradients starts here, so that a feature seen once gets a small weight.
_INITIAL_ACCUMULATOR = 0.3
_FEATURE_DROPOUT = 0.3  # A new name has only some of the features of the names that are like it.


def design_matrix(keys: Array, is_present: Array) -> tuple[Array, csr_array]:
    """The distinct keys of [rows, features], and how often each row has each."""
    distinct, columns = np.unique(keys[is_present], return_inverse=True)
    starts = np.concatenate([[0], np.cumsum(is_present.sum(axis=1))])
    ones = np.ones(len(columns), np.float32)
    return distinct, csr_array((ones, columns, starts), shape=(len(keys), len(distinct)))


def fit_softmax(keys: Array, is_present: Array, targets: list[Array], seed: int) -> Linear:
    """Multinomial logistic regression by AdaGrad, for several targets that share their features.

    A target is float32 [rows, outcomes]. A row's sum is its weight, and is 0 if it is not known.
    The result gives the logits of the targets side by side.
    """
    random = np.random.default_rng(seed)
    distinct, matrix = design_matrix(keys, is_present)
    outputs = sum(target.shape[1] for target in targets)
    weights, bias = np.zeros((len(distinct), outputs), np.float32), np.zeros(outputs, np.float32)
    accumulators = np.full(len(distinct), _INITIAL_ACCUMULATOR, np.float32)
    batches = [
        (*_used_columns(matrix[rows]), [target[rows] for target in targets])
        for rows in np.array_split(random.permutation(len(keys)), len(keys) // _BATCH_SIZE + 1)
    ]
    for _ in range(_EPOCHS):
        for index in random.permutation(len(batches)):
            batch, used, batch_targets = batches[index]
            is_kept = random.random(batch.nnz) > _FEATURE_DROPOUT
            batch.data = np.where(is_kept, np.float32(1 / (1 - _FEATURE_DROPOUT)), 0)
            used_weights = weights.take(used, axis=0)
            errors = _logit_gradients(batch @ used_weights + bias, batch_targets)
            gradient = batch.T @ errors
            accumulators[used] = sums = accumulators[used] + np.vecdot(gradient, gradient)
            gradient *= (_LEARNING_RATE / np.sqrt(sums))[:, None]
            weights[used] = used_weights - gradient
            bias -= _LEARNING_RATE * errors.mean(axis=0)
    return Linear(distinct, weights, bias)


def _used_columns(matrix: csr_array) -> tuple[csr_array, Array]:
    """The matrix without its empty columns, and the numbers of the others."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    shape = matrix.shape[0], len(used)
    return csr_array((matrix.data, columns, matrix.indptr), shape=shape), used


def _logit_gradients(logits: Array, targets: list[Array]) -> Array:
    """The gradient of each target's cross-entropy, side by side as `logits` are."""
    edges = np.cumsum([target.shape[1] for target in targets])[:-1]
    pairs = zip(np.split(logits, edges, axis=1), targets, strict=True)
    return np.hstack([softmax(x, axis=1) * t.sum(axis=1, keepdims=True) - t for x, t in pairs])
