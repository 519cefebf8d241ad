"""The word alignment of a corpus, and how two one-way alignments become one."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classdict_tf.alignment.sampler import MAX_LENGTH
from classdict_tf.runtime.arrays import Array, gather_rows, load_arrays, offsets_of, save_arrays
from classdict_tf.runtime.compiled import inline, kernel

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


class Alignment(NamedTuple):
    links: Array  # int8 [links, 2]: a source position and a target position.
    offsets: Array  # int64 [sentences + 1]: where each sentence's links start.

    @classmethod
    def parse(cls, lines: Iterable[str]) -> "Alignment":
        """From Moses' text form, a line like `0-1 2-0` for each sentence."""
        rows = [[link.split("-") for link in line.split()] for line in lines]
        links = np.array([list(map(int, link)) for row in rows for link in row], np.int8)
        return cls(links.reshape(-1, 2), offsets_of([len(row) for row in rows]))

    @classmethod
    def load(cls, folder: Path) -> "Alignment":
        return cls(*load_arrays(folder, cls._fields))

    def save(self, folder: Path) -> None:
        save_arrays(folder, self._asdict())

    def take(self, sentences: Array) -> "Alignment":
        lengths = np.diff(self.offsets)[sentences]
        return Alignment(*gather_rows(self.links, self.offsets[sentences], lengths))

    def of(self, sentence: int) -> list[list[int]]:
        links: list[list[int]]
        links = self.links[self.offsets[sentence] : self.offsets[sentence + 1]].tolist()
        return links


def grow_diag_final_and(
    sources: Array, targets: Array, source_offsets: Array, target_offsets: Array
) -> Alignment:
    """Symmetrises as Koehn et al. (2003) do.

    `sources` has a source position or -1 for each target token, and `targets` the reverse.
    """
    links = np.empty((len(sources) + len(targets), 2), np.int8)
    result = Alignment(links, np.zeros(len(source_offsets), np.int64))
    grid = np.zeros((MAX_LENGTH + 1, MAX_LENGTH + 1), np.bool_)
    _symmetrise(sources, targets, source_offsets, target_offsets, grid, result)
    return Alignment(links[: result.offsets[-1]].copy(), result.offsets)


@inline
def _link(grid: Array, source: int, target: int) -> None:
    """The grid's last row and column say which words have any link."""
    grid[source, target] = grid[source, -1] = grid[-1, target] = True


@inline
def _grow(grid: Array, sources: Array, targets: Array) -> bool:
    """Adds one-way links that touch a link and reach a word that has none."""
    grown = False
    for target in range(len(sources)):
        for source in range(len(targets)):
            if not grid[source, target]:
                continue
            for across, down in _NEIGHBOURS:
                s, t = source + down, target + across
                if (
                    0 <= s < len(targets)
                    and 0 <= t < len(sources)
                    and (sources[t] == s or targets[s] == t)
                    and not (grid[s, -1] and grid[-1, t])
                ):
                    _link(grid, s, t)
                    grown = True
    return grown


@kernel
def _symmetrise(
    all_sources: Array,
    all_targets: Array,
    source_offsets: Array,
    target_offsets: Array,
    grid: Array,
    result: Alignment,
) -> None:
    count = 0
    for sentence in range(len(source_offsets) - 1):
        sources = all_sources[target_offsets[sentence] : target_offsets[sentence + 1]]
        targets = all_targets[source_offsets[sentence] : source_offsets[sentence + 1]]
        for t in range(len(sources)):
            if sources[t] >= 0 and targets[sources[t]] == t:
                _link(grid, sources[t] + 0, t)
        while _grow(grid, sources, targets):
            pass
        for t in range(len(sources)):
            if sources[t] >= 0 and not (grid[sources[t], -1] or grid[-1, t]):
                _link(grid, sources[t] + 0, t)
        for s in range(len(targets)):
            if targets[s] >= 0 and not (grid[s, -1] or grid[-1, targets[s]]):
                _link(grid, s, targets[s] + 0)
        for t in range(len(sources)):
            for s in range(len(targets)):
                if grid[s, t]:
                    result.links[count, 0], result.links[count, 1] = s, t
                    count += 1
                    grid[s, t] = grid[s, -1] = grid[-1, t] = False
        result.offsets[sentence + 1] = count
