"""Flat arrays: ragged rows in them, and storing groups of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets_of(lengths: Array | list[int]) -> Array:
    """Where each row starts in a flat array, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def gather_rows(flat: Array, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Copies the slices `flat[start : start + length]` end to end. Returns values and offsets."""
    offsets = offsets_of(lengths)
    return flat[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])], offsets


def save_arrays(folder: Path, arrays: dict[str, Array]) -> None:
    folder.mkdir(parents=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_arrays(folder: Path, names: Iterable[str]) -> list[Array]:
    """Maps the arrays into memory, copy-on-write: numba would recompile for read-only ones."""
    return [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c")) for name in names]
