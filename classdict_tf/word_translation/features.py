"""Named features as sparse matrices, and reading a decision's evidence back from them."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from classdict_tf.runtime.arrays import Array, offsets_of

Groups = Sequence[Sequence[str]]  # A sentence's features: the values that it has in each group.
_EVIDENCE = 3  # An answer names this many of the features that decided it.


class Choices(NamedTuple):
    """Method 2's answers to a batch."""

    classes: Array  # int [sentences]
    confidences: Array  # float [sentences]
    evidence: list[list[str]]


@dataclass(frozen=True)
class Columns:
    """A column for each value of each group, group after group."""

    groups: list[str]
    values: list[list[str]]

    @classmethod
    def of(cls, groups: Sequence[str], rows: Sequence[Groups], least: int = 1) -> "Columns":
        counts = (Counter(v for row in rows for v in row[i]) for i in range(len(groups)))
        return cls(list(groups), [[v for v, n in c.items() if n >= least] for c in counts])

    @cached_property
    def names(self) -> list[str]:
        return [
            f"{g}={v}" for g, values in zip(self.groups, self.values, strict=True) for v in values
        ]

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        counter = itertools.count()
        return [dict(zip(values, counter, strict=False)) for values in self.values]

    def matrix(self, rows: Sequence[Groups], weights: Sequence[float] | None = None) -> csr_array:
        """float32 [rows, columns]: one for each feature that a row has.

        With `weights`, each group's values are scaled so that its squared norm is its weight.
        """
        parts = []
        for group, numbers in enumerate(self._numbers):
            cells = [row[group] for row in rows]
            sizes = np.fromiter(map(len, cells), np.int32, len(cells))
            values = map(numbers.get, itertools.chain.from_iterable(cells), itertools.repeat(-1))
            scales = (
                np.sqrt(weights[group] / np.maximum(sizes, 1)) if weights else np.ones(len(rows))
            )
            places = np.repeat(np.arange(len(rows), dtype=np.int32), sizes)
            parts.append((scales[places], places, np.fromiter(values, np.int32, len(places))))
        data, places, columns = map(np.concatenate, zip(*parts, strict=True))
        known = columns >= 0
        shape = len(rows), sum(map(len, self.values))
        return csr_array((data[known], (places[known], columns[known])), shape, np.float32)


def row_numbers(matrix: csr_array) -> Array:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def margin_contributions(features: csr_array, weights: Array, scores: Array) -> Array:
    """What each stored value adds to the margin of its row's best class over the runner-up."""
    ranked = np.argsort(-scores, axis=1, kind="stable")[row_numbers(features), :2]
    columns = features.indices
    return features.data * (weights[columns, ranked[:, 0]] - weights[columns, ranked[:, -1]])


def strongest(
    features: csr_array, strengths: Array, names: Sequence[str], most: int = _EVIDENCE
) -> list[list[str]]:
    """The names of each row's strongest features. Only a positive strength counts."""
    positive = np.flatnonzero(strengths > 0)
    rows = row_numbers(features)[positive]
    order = np.lexsort((-strengths[positive], rows))
    starts = offsets_of(np.bincount(rows, minlength=features.shape[0]))
    columns = features.indices[positive[order]]
    return [
        [names[column] for column in columns[start : min(end, start + most)].tolist()]
        for start, end in itertools.pairwise(starts.tolist())
    ]
