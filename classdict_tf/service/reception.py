"""Reading a request within limits: whose it is, and its parameters."""

import asyncio
import hmac
import re
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qs

from fastapi import Request
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from classdict_tf.service.refusals import Refusal

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
_BODY_SECONDS = 60  # A client has this long to send its body.
_POLL_SECONDS = 1  # And this long, at most, once the service is stopping.
_MAX_BYTES_BEFORE_KEY = 1 << 20  # An old client puts its key in the form.
_MAX_BYTES_PARSED_AT_ONCE = 16 << 10  # A larger body is parsed on a thread, to hold up nobody.
_ITEM_FIELD = re.compile(r"(\w+)\[(\d+)\]\.(\w+)")  # As in dictionaries[0].entries.


class Asked(NamedTuple):
    request: Request
    customer: str
    values: dict[str, Any]  # From the query and the body, as clients differ in which they use.


class Reception:
    def __init__(self, customers: Mapping[str, str], is_stopping: Callable[[], bool]) -> None:
        """`customers` has the customer of each key. If it is empty, any client is served."""
        self.needs_key = bool(customers)
        self._customers, self._is_stopping = customers, is_stopping

    async def read(self, request: Request, max_bytes: int) -> Asked:
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        values = _form(request.scope["query_string"])
        key = request.headers.get("authorization", "").partition(" ")[2].strip()
        key = key or values.get("auth_key", "")
        if key or kind != FORM:
            self._customer(key)
        elif self.needs_key:
            max_bytes = min(max_bytes, _MAX_BYTES_BEFORE_KEY)
        body = await self._body(request, max_bytes)
        if len(body) > _MAX_BYTES_PARSED_AT_ONCE:
            values |= await asyncio.to_thread(_parsed, body, kind)
        elif body:
            values |= _parsed(body, kind)
        given = values.pop("auth_key", "")
        return Asked(request, self._customer(key or given), values)

    def _customer(self, given: object) -> str:
        for key, customer in self._customers.items():
            if hmac.compare_digest(str(given).encode(), key.encode()):
                return customer
        if self.needs_key:
            raise Refusal(403, "Give the service's key as `Authorization: DeepL-Auth-Key KEY`.")
        return ""

    async def _body(self, request: Request, max_bytes: int) -> bytes:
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


def _parsed(body: bytes, kind: str) -> dict[str, Any]:
    if kind == FORM:
        return _form(body)
    if kind != JSON:
        raise Refusal(415, f"The Content-Type must be {JSON} or {FORM}.")
    try:
        values = from_json(body, cache_strings=False)
    except ValueError as error:
        raise Refusal(400, f"Invalid JSON: {error}.") from error
    if not isinstance(values, dict):
        raise Refusal(400, "The request must be a JSON object.")
    return values


def _form(data: bytes) -> dict[str, Any]:
    """The fields as JSON would have them. A repeated one is a list."""
    try:
        form = parse_qs(data.decode(), keep_blank_values=True, errors="strict")
    except UnicodeError as error:
        raise Refusal(400, "The request is not in UTF-8.") from error
    values: dict[str, Any] = {}
    lists: dict[str, dict[str, dict[str, str]]] = {}
    for name, given in form.items():
        if item := _ITEM_FIELD.fullmatch(name):
            lists.setdefault(item[1], {}).setdefault(item[2], {})[item[3]] = given[-1]
        else:
            values[name] = given if len(given) > 1 else given[0]
    return values | {name: list(items.values()) for name, items in lists.items()}
