"""Intervals by resampling groups of sentences, such as those of one name."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from classdict_tf.runtime.arrays import Array

_DRAWS = 2000  # Resamples. Each end of a 95% interval then has 50 beyond it.


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def mean_interval(values: Array, groups: Array, seed: int = 1) -> Interval:
    """The mean over sentences, with its 95% interval. `groups` numbers them from 0, with no gap."""
    sums, sizes = np.bincount(groups, values), np.bincount(groups)
    low, high = resampled(lambda draw: sums[draw].sum() / sizes[draw].sum(), len(sums), seed)
    return Interval(float(values.mean()), low, high)


def resampled(figure: Callable[[Array], float], count: int, seed: int = 1) -> tuple[float, float]:
    """The 95% percentile interval of a statistic. `figure` is given the indices of a resample."""
    random = np.random.default_rng(seed)
    figures = [figure(random.integers(count, size=count)) for _ in range(_DRAWS)]
    low, high = np.percentile(figures, [2.5, 97.5])
    return float(low), float(high)
