"""The network's tables of votes that are fitted by ridge regression, once the CNN is trained.

Which stand-in translates a sentence best hangs on the exact words beside the name, under noise
some forty times as large. Gradient descent stops early there, and a ridge learns twice as much.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import Ridge

from classdict_tf.arrays import Array
from classdict_tf.classifier.encoding import NEIGHBOUR_BUCKETS

_PENALTY = 60.0
_ODDS_PER_REWARD = 350.0  # So classes within 0.003 of each other count as nearly tied.
_HALVING_WORTH = 0.01  # Where the class that is meant gains this much, the votes count half.


def fit_votes(buckets: Array, targets: Array, size: int, penalty: float) -> Array:
    """[size, classes]: votes whose sum over a row of `buckets` predicts that row of `targets`."""
    used, columns = np.unique(buckets, return_inverse=True)
    starts = np.arange(0, buckets.size + 1, buckets.shape[1])
    counts = csr_array((np.ones(buckets.size), columns.ravel(), starts))
    ridge = Ridge(penalty, solver="sparse_cg").fit(counts, targets)
    votes = np.tile(ridge.intercept_ / buckets.shape[1], (size, 1))
    votes[used] += ridge.coef_.T
    return votes


def neighbour_votes(buckets: Array, rewards: Array, odds: Array) -> Array:
    """Votes, in log-odds, for the part of the rewards that `odds` do not foresee.

    `odds` hold the meaning. The more it pays to follow them, the less the votes can add, and the
    more names they would misfile, so the weaker they are made.
    """
    rewards, beliefs = (a - a.mean(axis=1, keepdims=True) for a in (rewards, softmax(odds, axis=1)))
    worth = max(float((beliefs * rewards).sum() / ((beliefs**2).sum() + 1e-9)), 0)
    votes = fit_votes(buckets, rewards - worth * beliefs, NEIGHBOUR_BUCKETS, _PENALTY)
    return votes * (_ODDS_PER_REWARD / (1 + (worth / _HALVING_WORTH) ** 2))
