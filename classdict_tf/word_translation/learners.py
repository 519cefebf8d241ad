"""The four learners of section 3.2. Each is reduced to a table of weights, which is saved.

They are a support vector machine (svm), maximum entropy (me), a decision list (dl) and simple, or
naive, Bayes (sb).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from classdict_tf.runtime.arrays import Array
from classdict_tf.word_translation.features import (
    Choices,
    margin_contributions,
    row_numbers,
    strongest,
)

LEARNERS = ("svm", "me", "dl", "sb")
# scikit-learn's C. It is small because a headword has far more features than examples.
_SVM_COST = 0.02
_ME_COST = 0.2  # The same, for maximum entropy.
_DL_SMOOTHING = 0.05  # Pseudo-counts that rank a rule seen often above one seen once.
_SB_SMOOTHING = 0.5  # The count that is added to every feature in every class.
_TOLERANCE = 1e-2  # The solvers stop early, because each is run for every fold of every headword.
_NEVER = -1e9  # The score of a class that had no example.


@dataclass(frozen=True)
class Learnt:
    learner: str
    weights: Array  # float32 [features, classes]. For a decision list, P(class | feature).
    bias: Array  # float32 [classes]. For a decision list, the default rule.

    def scores(self, features: csr_array) -> Array:
        if self.learner != "dl":
            return features @ self.weights + self.bias
        scores = np.zeros((features.shape[0], len(self.bias)), np.float32)
        filled = np.diff(features.indptr) > 0
        if features.nnz:
            rules = self.weights[features.indices]
            scores[filled] = np.maximum.reduceat(rules, features.indptr[:-1][filled])
        return np.where(scores.any(axis=1, keepdims=True), scores, self.bias)

    def choose(self, features: csr_array, names: Sequence[str]) -> Choices:
        scores = self.scores(features)
        best, top = scores.argmax(axis=1), scores.max(axis=1)
        if self.learner == "dl":
            rules = self.weights[features.indices, best[row_numbers(features)]]
            return Choices(best, top, strongest(features, rules, names, 1))
        evidence = strongest(features, margin_contributions(features, self.weights, scores), names)
        if self.learner == "svm":  # The paper gives its choice probability 1.
            return Choices(best, np.ones(len(best)), evidence)
        return Choices(best, 1 / np.exp(scores - top[:, None]).sum(axis=1), evidence)


def learn(learner: str, features: csr_array, labels: Array, classes: int) -> Learnt:
    """`features` are binary. A class may have no example."""
    weights = np.zeros((features.shape[1], classes), np.float32)
    bias = np.full(classes, _NEVER, np.float32)
    seen = np.unique(labels)
    if learner == "dl":
        counts = features.T @ np.eye(classes)[labels]
        totals = counts.sum(axis=1, keepdims=True)
        prior = np.bincount(labels, minlength=classes) / len(labels)
        rules = (counts + _DL_SMOOTHING * prior) / (totals + _DL_SMOOTHING)
        weights[:] = np.where(totals > 0, rules, 0)
        bias[:] = prior
    elif len(seen) == 1:
        bias[seen] = 0
    else:
        rows, bias[seen] = _linear(learner, features, labels)
        weights[:, seen] = rows.T
    return Learnt(learner, weights, bias)


def _linear(learner: str, features: csr_array, labels: Array) -> tuple[Array, Array]:
    """Weights [classes seen, features], and their biases."""
    # scikit-learn takes a second to import, and translating has no need of it.
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.svm import LinearSVC

    model: Any
    if learner == "sb":
        model = MultinomialNB(alpha=_SB_SMOOTHING).fit(features, labels)
        return model.feature_log_prob_, model.class_log_prior_
    # The dual solver shares its random state between threads, so it is not reproducible.
    if learner == "svm":
        model = LinearSVC(C=_SVM_COST, dual=False, tol=_TOLERANCE)
    else:
        model = LogisticRegression(C=_ME_COST, solver="newton-cg", tol=_TOLERANCE)
    model.fit(features, labels)
    if len(model.classes_) == 2:  # One row, for the second class against the first.
        return np.vstack([0 * model.coef_, model.coef_]), np.append(0, model.intercept_)
    return model.coef_, model.intercept_
