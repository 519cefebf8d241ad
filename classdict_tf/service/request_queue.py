"""Gathering concurrent requests into batches for the engine."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from classdict_tf.settings import Service
from classdict_tf.translation.results import Result

# A batch takes whole requests up to this size, so that a long queue is shared among the workers.
_BATCH_CHARACTERS = 4000


class Overloaded(Exception):
    """The queue is full."""


class _Job(NamedTuple):
    lines: Sequence[str]
    size: int  # In characters.
    future: Future[list[Result]]


class Batcher:
    """Translates queued requests on worker threads.

    No request waits for a batch to fill up: a batch is whatever arrived while the engine was busy.
    """

    def __init__(
        self, translate: Callable[[list[str]], list[Result]], workers: int, settings: Service
    ) -> None:
        self._translate, self._settings = translate, settings
        self._jobs: deque[_Job] = deque()
        self._characters, self._is_closed = 0, False
        self._changed = threading.Condition()
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for worker in self._workers:
            worker.start()

    @property
    def waiting(self) -> int:
        return len(self._jobs)

    def submit(self, lines: Sequence[str]) -> Future[list[Result]]:
        """Queues one request. An empty queue takes a request of any size."""
        job, settings = _Job(lines, sum(map(len, lines)), Future()), self._settings
        with self._changed:
            if self._jobs and (
                len(self._jobs) >= settings.max_waiting_requests
                or self._characters + job.size > settings.max_waiting_characters
            ):
                raise Overloaded
            self._jobs.append(job)
            self._characters += job.size
            self._changed.notify()
        return job.future

    def close(self) -> None:
        """Returns once the waiting requests are answered."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def _work(self) -> None:
        while taken := self._take():
            batch = [job for job in taken if job.future.set_running_or_notify_cancel()]
            try:
                results = iter(self._translate([line for job in batch for line in job.lines]))
            except Exception as error:
                for job in batch:
                    job.future.set_exception(error)
            else:
                for job in batch:
                    job.future.set_result([next(results) for _ in job.lines])

    def _take(self) -> list[_Job]:
        """Waits for the next batch. It is empty once the batcher is closed and the queue is."""
        batch: list[_Job] = []
        size = 0
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._is_closed)
            while self._jobs and (not batch or size + self._jobs[0].size <= _BATCH_CHARACTERS):
                batch.append(self._jobs.popleft())
                size += batch[-1].size
            self._characters -= size
        return batch
