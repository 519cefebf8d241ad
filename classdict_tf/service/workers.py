"""Running each request on a thread of its own, with its own share of the engine."""

import asyncio
import logging
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Request

from classdict_tf.errors import EngineError
from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.refusals import Refusal
from classdict_tf.service.shares import Share
from classdict_tf.settings import Service

# A request up to this size is let in however many characters larger ones have waiting.
_SHORT_CHARACTERS = 1000
_Answer = TypeVar("_Answer")
_log = logging.getLogger(__name__)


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
            return await asyncio.wrap_future(self._threads.submit(_guarded, work, share))
        finally:
            departure.cancel()
            self.waiting -= 1
            self._characters -= size


def _guarded(work: Callable[[Share], _Answer], share: Share) -> _Answer:
    try:
        return work(share)
    except Refusal:
        raise
    except EngineError as error:
        _log.error("A request failed: %s", error)
        raise Refusal(503, "The engine gave no translation; see the service's log.") from error
    except Exception as error:  # Its message may quote the text, so only its origin is logged.
        origin = traceback.extract_tb(error.__traceback__)[-1]
        _log.error("%s at %s:%s", type(error).__name__, origin.filename, origin.lineno)
        raise Refusal(500, "Internal error; see the service's log.") from None
