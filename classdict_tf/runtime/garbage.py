"""Keeping Python's garbage collector from slowing down large jobs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A large job holds millions of lasting objects, which the collector would keep scanning."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        if thresholds[0] != _OBJECTS_BETWEEN_COLLECTIONS:  # Another thread may have set that.
            gc.set_threshold(*thresholds)
