"""One request's use of the engine, and the bounds on it."""

import dataclasses
import time
from collections.abc import Sequence
from typing import Any

from classdict_tf.errors import EngineError
from classdict_tf.service.fair_queue import Call, FairQueue
from classdict_tf.service.refusals import Refusal
from classdict_tf.translation.engine import Source, Translation
from classdict_tf.translation.wrappers import Wrapper

_POLL_SECONDS = 0.05
# A request reads this many lines at a time, so that little work is done for one that has ended.
_GROUP_LINES = 64
# A request fails with any of its sentences. Each failure may cost a restart of the engine.
_MAX_FAILURES = 5


class Share(Wrapper):
    """An engine for one request. Its calls go through the queue."""

    def __init__(self, queue: FairQueue, max_calls: int, timeout: float) -> None:
        """The request ends after `max_calls` sentences, or `timeout` seconds with no answer."""
        given = queue.engine.capabilities
        # A program that is started for each batch should get few.
        is_costly = getattr(queue.engine, "start_seconds", 0) and given.batch_size > _GROUP_LINES
        group = given.batch_size if is_costly else _GROUP_LINES
        super().__init__(queue.engine, dataclasses.replace(given, threads=1, batch_size=group))
        self._queue, self._max_calls, self._timeout = queue, max_calls, timeout
        self._calls = 0
        self._is_cancelled = False
        if hasattr(queue.engine, "reword"):
            self.reword = lambda asked: self._call("reword", asked, [r.source for r in asked])

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        return self._call("translate", sources, sources)

    translate_variants = translate

    def cancel(self) -> None:
        """Any thread may call this. Nothing more is sent for the request."""
        self._is_cancelled = True

    def _call(self, method: str, items: Sequence[Any], sources: Sequence[Source]) -> list[Any]:
        self._calls += len(items)
        if self._calls > self._max_calls:
            limit = f"{self._max_calls:,} sentences, counting retries"
            raise Refusal(413, f"A request may send the engine {limit}. Split it.")
        if not items:
            return []
        self._require_wanted()
        call = Call(method, items, [len(source.text) + 1 for source in sources])
        self._queue.submit(call)
        try:
            self._wait(call)
        finally:
            self._queue.withdraw(call)
        if len(call.results) < len(items):
            assert call.error
            raise call.error
        return [call.results[index] for index in range(len(items))]

    def _wait(self, call: Call) -> None:
        answered, since = 0, time.monotonic()
        while not call.done.wait(_POLL_SECONDS):
            self._queue.review()
            self._require_wanted()
            if len(call.failures) >= _MAX_FAILURES:
                raise EngineError(call.failures[0])
            if len(call.results) > answered:
                answered, since = len(call.results), time.monotonic()
            elif time.monotonic() - since > self._timeout:
                raise EngineError(f"the engine gave a request no answer for {self._timeout:.3g} s")

    def _require_wanted(self) -> None:
        if self._is_cancelled:
            raise Refusal(503, "The request was cancelled.")
