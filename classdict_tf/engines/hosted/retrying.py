"""When a failed request is sent again. The clients' own retries are off, so all APIs are alike.

A client would give each request a few tries. But threads that share a rate limit use up each
other's turns, so one of them soon fails, though the server is working through the job.
"""

import math
import random
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import TypeVar

from classdict_tf.engines.hosted.api import RequestError
from classdict_tf.runtime.parallel import interrupted

_LONGEST_WAIT = 15  # In seconds, as are the others.
_LONGEST_RETRY_AFTER = 60
_PATIENCE = 120  # With a rate limit that lets nothing through. Most limits are by the minute.
_TICK = 0.25  # How often a waiting thread looks whether it should stop.
_Answer = TypeVar("_Answer")


class Retrier:
    """Threads share it."""

    def __init__(self) -> None:
        self._last_success = object()  # It is replaced whenever a request succeeds.
        self._is_closed = False

    def close(self) -> None:
        """Threads that wait give up."""
        self._is_closed = True

    def call(self, request: Callable[[], _Answer], tries: int) -> _Answer:
        """A fault of the server or the network uses up one of `tries`, but a rate limit doesn't."""
        backoff, stalled, seen = 1.0, 0.0, self._last_success
        while True:
            try:
                answer = request()
            except RequestError as error:
                if seen is not self._last_success:
                    stalled, seen = 0.0, self._last_success
                if error.status == HTTPStatus.TOO_MANY_REQUESTS:
                    may_retry = stalled < _PATIENCE
                else:
                    tries -= 1
                    may_retry = tries > 0 and _may_pass(error.status)
                wait = _retry_after(error) + backoff * random.uniform(0.5, 1)
                if not (may_retry and self._wait(wait)):
                    raise
                backoff, stalled = min(2 * backoff, _LONGEST_WAIT), stalled + wait
            else:
                self._last_success = object()
                return answer

    def _wait(self, seconds: float) -> bool:
        """Returns whether the answer is still wanted."""
        for _ in range(math.ceil(seconds / _TICK)):
            if self._is_closed or interrupted.is_set():
                return False
            time.sleep(_TICK)
        return True


def _may_pass(status: int) -> bool:
    return status in (0, HTTPStatus.REQUEST_TIMEOUT) or status >= HTTPStatus.INTERNAL_SERVER_ERROR


def _retry_after(error: RequestError) -> float:
    """The header may also hold a date, which is ignored."""
    text = error.retry_after
    return min(float(text), _LONGEST_RETRY_AFTER) if text.isdecimal() else 0
