"""Intervals by resampling groups of sentences, such as those of one name."""

from typing import NamedTuple

import numpy as np

from classdict_tf.arrays import Array

_DRAWS = 2000


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def mean_interval(values: Array, groups: Array, seed: int = 1) -> Interval:
    """The mean over sentences, with its 95% interval. `groups` numbers them from 0, with no gap."""
    sums, sizes = np.bincount(groups, values), np.bincount(groups)
    random = np.random.default_rng(seed)
    draws = (random.integers(len(sums), size=len(sums)) for _ in range(_DRAWS))
    low, high = np.percentile([sums[d].sum() / sizes[d].sum() for d in draws], [2.5, 97.5])
    return Interval(float(values.mean()), float(low), float(high))
