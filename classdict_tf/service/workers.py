"""Running each request on a thread of its own, with its own share of the engine."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Request

from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.refusals import Refusal
from classdict_tf.service.shares import Share
from classdict_tf.settings import Service

# A request up to this size is let in however many characters larger ones have waiting.
_SHORT_CHARACTERS = 1000
_Answer = TypeVar("_Answer")


class Workers:
    """Only the event loop's thread may use it."""

    def __init__(self, queue: FairQueue, settings: Service) -> None:
        self._queue, self._settings = queue, settings
        self._threads = ThreadPoolExecutor(settings.max_waiting_requests)
        self.waiting = self._characters = 0

    async def run(self, request: Request, size: int, work: Callable[[Share], _Answer]) -> _Answer:
        """Gives `work` an engine, which stops working for it if the client leaves."""
        settings = self._settings
        is_full = self._characters + size > settings.max_waiting_characters
        if self.waiting >= settings.max_waiting_requests or (
            is_full and self._characters and size > _SHORT_CHARACTERS
        ):
            raise Refusal(429, "Too many requests are waiting; try again later.")
        share = Share(self._queue, settings.max_request_calls, settings.engine_silence)
        departure = asyncio.ensure_future(request.receive())
        departure.add_done_callback(lambda _: share.cancel())
        self.waiting += 1
        self._characters += size
        try:
            return await asyncio.wrap_future(self._threads.submit(work, share))
        finally:
            departure.cancel()
            self.waiting -= 1
            self._characters -= size
