"""Running the classifier's graph on any number of rows, a batch at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import chunks, map_threads

# A batch is measured in characters, because its memory grows with its words and not its rows.
_BATCH_CHARACTERS = 80_000
_MEASURED_ROWS = 100  # Enough to estimate the length of a row.


def run_in_batches(
    function: Callable[[Sequence[Sequence[str]]], dict[str, Array]],
    rows: Sequence[Sequence[str]],
    threads: int = 0,
) -> dict[str, Array]:
    """Gives `function` the columns of each batch, and joins its outputs. There must be a row."""
    measured = rows[:: len(rows) // _MEASURED_ROWS + 1]
    characters = sum(len(text) + 2 for row in measured for text in row)
    size = _BATCH_CHARACTERS * len(measured) // characters + 1
    batches = (list(zip(*batch, strict=True)) for batch in chunks(rows, size))
    parts = list(map_threads(function, batches, threads))
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
