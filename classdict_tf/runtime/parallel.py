"""Running work on all cores, and showing its progress."""

import itertools
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from tqdm import tqdm

_IDLE_SECONDS = 10  # A worker process waits this long for more work, and then frees its memory.
# It is set while Ctrl-C waits for threads to finish, so that they can cut a long wait short.
interrupted = threading.Event()
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def thread_count(threads: int = 0) -> int:
    """`threads`, or with 0 the number of cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return threads or (len(affinity(0)) if affinity else os.cpu_count() or 1)


def chunks(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    iterator = iter(items)
    while chunk := list(itertools.islice(iterator, size)):
        yield chunk


def map_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int = 0
) -> Iterator[_Result]:
    """Like `map`, in order, with only a few results waiting at a time."""
    items = iter(items)
    first = list(itertools.islice(items, 2))
    if len(first) < 2:  # Not worth a thread.
        yield from map(function, first)
        return
    items, count = itertools.chain(first, items), thread_count(threads)
    waiting: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(count)
    try:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except KeyboardInterrupt:
        interrupted.set()
        try:
            pool.shutdown(cancel_futures=True)
        finally:
            interrupted.clear()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def map_processes(
    function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int = 0
) -> Iterator[_Result]:
    """Like `map_threads`, for a function that holds the GIL. It and its items must pickle.

    Each item should be a second's work or so, since a process takes about that long to start.
    """
    items = iter(items)
    first = list(itertools.islice(items, 2))
    if len(first) < 2:
        return map(function, first)
    import joblib

    # MeCab's mapped dictionary makes a worker look as if it leaked. Replacing it loses no work.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given to the executor")
    pool = joblib.Parallel(
        thread_count(threads),
        return_as="generator",
        batch_size=1,
        max_nbytes=None,  # Larger arrays would go through a temporary file.
        idle_worker_timeout=_IDLE_SECONDS,
        initializer=signal.signal,  # Only the main process should answer Ctrl-C.
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    return pool(map(joblib.delayed(function), itertools.chain(first, items)))


def progress(items: Iterable[_Item], label: str, total: int | None = None) -> Iterator[_Item]:
    """Shows a bar on stderr once a loop proves slow. A log file gets an update every 30 s."""
    pace: dict[str, Any] = {"delay": 2, "leave": False}
    if not sys.stderr.isatty():
        pace = {"delay": 30, "mininterval": 30, "maxinterval": 60}
    return iter(tqdm(items, desc=f"  {label}", total=total, unit="", **pace))
