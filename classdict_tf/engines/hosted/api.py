"""What the hosted engine needs of each API."""

from collections.abc import Sequence
from typing import Protocol

from classdict_tf.translation.engine import Source, Translation


class RequestError(Exception):
    """A request failed. `status` is HTTP's, or 0 if no answer came."""

    def __init__(self, status: int, detail: str, retry_after: str = "") -> None:
        super().__init__(status, detail)
        self.status, self.detail, self.retry_after = status, detail, retry_after


class Api(Protocol):
    """A client that threads can share. It follows no redirect, and leaves retries to its caller."""

    max_texts: int  # In one request.
    reads_hints: bool = False

    def request(self, sources: Sequence[Source]) -> list[Translation]:
        """Raises `RequestError` if the request as a whole fails."""
        ...

    def close(self) -> None: ...


def base_url(url: str, *endings: str) -> str:
    """The URL without the endpoint's own path, which a user may have included."""
    url = url.rstrip("/")
    for ending in endings:
        url = url.removesuffix(ending)
    return url + "/"
