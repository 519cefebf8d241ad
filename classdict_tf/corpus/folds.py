"""Splitting examples so that no name is on both sides."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from classdict_tf.runtime.arrays import Array
from classdict_tf.text.english import without_article
from classdict_tf.text.normalising import normalise


def name_groups(japanese: Sequence[str], english: Sequence[str]) -> Array:
    """A group number for each name. Names with the same Japanese or English are in one group."""
    _, ja = np.unique([normalise(name) for name in japanese], return_inverse=True)
    _, en = np.unique([without_article(name).casefold() for name in english], return_inverse=True)
    count = len(japanese)
    graph = coo_array((np.ones(count), (ja, en + count)), shape=(2 * count, 2 * count))
    groups: Array = np.unique(connected_components(graph)[1][ja], return_inverse=True)[1]
    return groups


def hold_out(groups: Array, share: float, seed: int) -> Array:
    """bool [examples]: those of a random share of the groups; at least one group, never all."""
    count = int(groups.max()) + 1
    size = min(max(round(share * count), 1), count - 1)
    return np.isin(groups, random.Random(seed).sample(range(count), size))
