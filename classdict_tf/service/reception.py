"""Checking a request's key, and reading its body within limits."""

import asyncio
import hmac
import time
from collections.abc import Callable

from fastapi import Request
from starlette.requests import ClientDisconnect

from classdict_tf.service.refusals import Refusal

_BODY_SECONDS = 60  # A client has this long to send its body.
_POLL_SECONDS = 1  # And this long, at most, once the service is stopping.


class Reception:
    def __init__(self, key: str, is_stopping: Callable[[], bool]) -> None:
        """With an empty `key`, any client is served."""
        self._key, self._is_stopping = key.encode(), is_stopping

    def authorise(self, request: Request, given: str = "") -> None:
        given = request.headers.get("authorization", "").partition(" ")[2].strip() or given
        if self._key and not hmac.compare_digest(given.encode(), self._key):
            raise Refusal(403, "Give the service's key as `Authorization: DeepL-Auth-Key KEY`.")

    async def body(self, request: Request, max_bytes: int) -> bytes:
        reading = asyncio.ensure_future(_body(request, max_bytes))
        deadline = time.monotonic() + _BODY_SECONDS
        while not (await asyncio.wait([reading], timeout=_POLL_SECONDS))[0]:
            if self._is_stopping() or time.monotonic() > deadline:
                reading.cancel()
                raise Refusal(408, "The request's body did not arrive in time.")
        return reading.result()


async def _body(request: Request, max_bytes: int) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise Refusal(413, f"A request may have {max_bytes >> 10:,} KiB.")
    except ClientDisconnect as error:
        raise Refusal(400, "The request was cut short.") from error
    return bytes(body)
