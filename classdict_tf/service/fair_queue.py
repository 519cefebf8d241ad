"""Sharing one engine among requests, sentence by sentence.

Each batch gives every waiting request an equal part, and is sized to take a moment. No request
waits for a batch to fill up: a batch is whatever arrived while the engine was busy.
"""

import queue
import statistics
import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from classdict_tf.translation.engine import Engine

# A batch is sized to take this long, or twice the quickest call if that is longer.
_BATCH_SECONDS = 0.1
_FIRST_BATCH_CHARACTERS, _MAX_GROWTH = 50, 4
_SHORT_CHARACTERS = 300  # A call up to this size is not split.
# A batch is overdue after this long, plus some times what is usual and what a start takes.
_OVERDUE_SECONDS, _OVERDUE_FACTOR, _START_FACTOR = 0.5, 4, 2
_LOAD_FOR_LONG_CALLS = 0.5  # The other threads are kept for short calls.
_TIMED_BATCHES = 31
# A batch that a request still waits for may be slow and not hung. It is stopped to make room only
# once it has run for this many times as long as made it overdue.
_STOP_FACTOR = 10


@dataclass(eq=False)
class Call:
    """One request's call of an engine's method, which has a result for each item."""

    method: str
    items: Sequence[Any]
    sizes: Sequence[int]  # In characters.
    waiting: deque[int] = field(init=False)  # The indices of the items that are yet to be sent.
    results: dict[int, Any] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)  # The errors among the results.
    error: Exception | None = None
    is_alone: bool = False  # If so, it shares no batch, because one that it shared went wrong.
    done: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.waiting = deque(range(len(self.items)))
        self.is_short = sum(self.sizes) <= _SHORT_CHARACTERS

    def size_within(self, limit: float) -> int | None:
        """The characters that are yet to be sent, unless they are more than `limit`."""
        total = 0
        for index in self.waiting:
            if (total := total + self.sizes[index]) > limit:
                return None
        return total

    def take(self, characters: float, most: int) -> list[int]:
        """The next indices that fit these limits, and at least one."""
        taken = [self.waiting.popleft()]
        characters -= self.sizes[taken[0]]
        while self.waiting and len(taken) < most and self.sizes[self.waiting[0]] <= characters:
            taken.append(self.waiting.popleft())
            characters -= self.sizes[taken[-1]]
        return taken


@dataclass(eq=False)
class _Batch:
    parts: dict[Call, list[int]]
    started: float = field(default_factory=time.monotonic)
    is_overdue: bool = False

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    @property
    def places(self) -> list[tuple[Call, int]]:
        return [(call, index) for call, indices in self.parts.items() for index in indices]


def _must_wait(call: Call, running: _Batch, load: float) -> bool:
    """Whether a call in a running batch gets no other. `load` is the share of busy threads."""
    if running.is_overdue:
        return len(running.parts) == 1  # Then it is this call that hangs.
    return load >= _LOAD_FOR_LONG_CALLS and not call.is_short


class FairQueue:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._spares: int = getattr(engine, "max_processes", 0)  # Threads for overdue batches.
        self._lock = threading.Lock()
        self._calls: list[Call] = []  # The one that has waited longest for its turn is first.
        self._running: list[_Batch] = []
        self._budget = float(_FIRST_BATCH_CHARACTERS)
        self._seconds: deque[float] = deque(maxlen=_TIMED_BATCHES)
        self._quickest = float("inf")
        self.sentences_sent = self.characters_sent = 0
        self.last_success = self.last_trouble = 0.0  # Times on the monotonic clock.
        self._batches: queue.SimpleQueue[_Batch | None] = queue.SimpleQueue()
        self._thread_count = engine.capabilities.threads + self._spares
        for _ in range(self._thread_count):  # Daemons, so that a call that hangs prevents no exit.
            threading.Thread(target=self._work, daemon=True).start()

    @property
    def patience(self) -> float:
        """The seconds after which a batch is overdue."""
        usual = statistics.median(self._seconds.copy() or [0.0])
        start: float = getattr(self.engine, "start_seconds", 0.0)
        return (
            _OVERDUE_SECONDS + _OVERDUE_FACTOR * max(usual, _BATCH_SECONDS) + _START_FACTOR * start
        )

    def submit(self, call: Call) -> None:
        with self._lock:
            self._calls.append(call)
            self._dispatch()

    def withdraw(self, call: Call) -> None:
        """Ends a call, whether or not it is done. Nothing more of it is sent."""
        with self._lock:
            self._calls.remove(call)

    def review(self) -> None:
        """Frees the requests that are held up by an overdue batch. Whoever waits calls this."""
        with self._lock:
            fresh = [batch for batch in self._running if not batch.is_overdue]
            if fresh and fresh[0].seconds >= self.patience:
                fresh[0].is_overdue, self.last_trouble = True, time.monotonic()
                if len(fresh[0].parts) > 1:
                    self._separate(fresh[0])
            self._dispatch()

    def close(self) -> None:
        for _ in range(self._thread_count):
            self._batches.put(None)

    def _dispatch(self) -> None:
        while calls := self._calls_to_serve():
            batch = _Batch(self._parts(calls))
            self._calls.sort(key=batch.parts.__contains__)
            self._running.append(batch)
            self.sentences_sent += len(batch.places)
            self.characters_sent += sum(call.sizes[index] for call, index in batch.places)
            self._batches.put(batch)

    def _calls_to_serve(self) -> list[Call]:
        """The calls that the next batch is for, if one may start now."""
        capabilities = self.engine.capabilities
        busy = sum(not (batch.is_overdue and self._spares) for batch in self._running)
        if busy >= capabilities.threads or not self._has_room():
            return []
        barred = {
            call
            for batch in self._running
            for call in batch.parts
            if _must_wait(call, batch, busy / capabilities.threads)
        }
        calls = [call for call in self._calls if call.waiting and call not in barred]
        # A hosted model reads a batch as one text, so one user's words could reach another.
        if not calls or calls[0].is_alone or capabilities.is_hosted or capabilities.reads_hints:
            return calls[:1]
        alike = [call for call in calls if call.method == calls[0].method and not call.is_alone]
        return alike[: capabilities.batch_size]

    def _has_room(self) -> bool:
        """Once all of a command's processes are busy, the next batch stops the oldest."""
        if len(self._running) >= self._thread_count:
            return False
        if not self._spares or len(self._running) < self._spares:
            return True
        oldest = self._running[0]
        first, *others = oldest.parts  # A shared batch that is overdue has been queued again.
        is_wanted = not others and first in self._calls
        return not is_wanted or oldest.seconds >= _STOP_FACTOR * self.patience

    def _parts(self, calls: Sequence[Call]) -> dict[Call, list[int]]:
        capabilities = self.engine.capabilities
        # A hosted engine would queue a larger batch itself, as several calls, and not fairly.
        size = capabilities.smallest_batch if capabilities.is_hosted else capabilities.batch_size
        share, most = self._budget / len(calls), size // len(calls)
        whole = {call: call.size_within(max(share, _SHORT_CHARACTERS)) for call in calls}
        # A call that this batch finishes does not wait for larger parts of the others.
        part = min(share, max(filter(None, whole.values()), default=share))
        return {call: call.take(whole[call] or part, most) for call in calls}

    def _separate(self, batch: _Batch) -> None:
        """Queues a batch's items again, each request's apart, as it is unknown whose is bad."""
        for call, indices in batch.parts.items():
            call.is_alone = True
            call.waiting.extendleft(reversed(indices))

    def _work(self) -> None:
        for batch in iter(self._batches.get, None):
            places = batch.places
            try:
                method = getattr(self.engine, places[0][0].method)
                results = method([call.items[index] for call, index in places])
                outcome: Any = list(zip(places, results, strict=True))
            except Exception as error:
                outcome = error
            with self._lock:
                self._running.remove(batch)
                if isinstance(outcome, Exception):
                    self._fail(batch, outcome)
                else:
                    self._deliver(outcome)
                    self._adapt(batch)
                self._dispatch()

    def _fail(self, batch: _Batch, error: Exception) -> None:
        self.last_trouble = time.monotonic()
        if len(batch.parts) == 1:
            (call,) = batch.parts
            call.error = error
            call.waiting.clear()
            call.done.set()
        elif not batch.is_overdue:
            self._separate(batch)

    def _deliver(self, results: Sequence[tuple[tuple[Call, int], Any]]) -> None:
        for (call, index), result in results:
            call.results[index] = result
            if failure := getattr(result, "error", ""):
                call.failures.append(failure)
            if len(call.results) == len(call.items):
                call.done.set()
        if all(getattr(result, "error", "") for _, result in results):
            self.last_trouble = time.monotonic()
        else:
            self.last_success = time.monotonic()

    def _adapt(self, batch: _Batch) -> None:
        """Sizes the next batches by how long this one took."""
        seconds = max(batch.seconds, 1e-6)
        self._seconds.append(seconds)
        self._quickest = min(self._quickest, seconds)
        target = max(_BATCH_SECONDS, 2 * self._quickest)
        size = sum(call.sizes[index] for call, index in batch.places)
        fitting = size * min(target / seconds, _MAX_GROWTH)
        is_quick = seconds < target
        self._budget = max(self._budget, fitting) if is_quick else min(self._budget, fitting)
