"""The translation service's HTTP endpoints."""

import asyncio
import functools
import hmac
import logging
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from classdict_tf import __version__
from classdict_tf.errors import EngineError
from classdict_tf.service import deepl_api
from classdict_tf.service.deepl_api import Refusal, TranslateRequest
from classdict_tf.service.live_translator import LiveTranslator
from classdict_tf.service.monitoring import Metrics
from classdict_tf.service.request_queue import Batcher, Overloaded
from classdict_tf.settings import Service
from classdict_tf.translation.results import Result
from classdict_tf.translation.translator import fault_of

_ERRORS = {
    400: "A bad request, or an option that cannot be honoured",
    403: "The key is missing or wrong",
    413: "The request or a text is too large",
    415: "The body is neither JSON nor a form",
    429: "The queue is full; try again later",
    503: "The engine failed; try again later",
}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": text, "model": deepl_api.ErrorResponse}
    for status, text in _ERRORS.items()
}
_SCHEMA = {"schema": TranslateRequest.model_json_schema()}
_BODY = {
    "requestBody": {"required": True, "content": {deepl_api.JSON: _SCHEMA, deepl_api.FORM: _SCHEMA}}
}
_KEY_SCHEME = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "description": "DeepL-Auth-Key KEY, or Bearer KEY",
}
_log = logging.getLogger(__name__)

# Builds the response for one text, from the request, the text's `pieces` and its lines' results.
_Answer = Callable[[TranslateRequest, Sequence[str], Sequence[Result]], Any]


class _Endpoints:
    def __init__(self, live: LiveTranslator, batcher: Batcher, settings: Service, key: str) -> None:
        self._live, self._batcher, self._key = live, batcher, key.encode()
        self._max_bytes = settings.max_request_kb << 10
        self._metrics = Metrics(live, batcher)

    async def translate(self, request: Request) -> Response:
        """Translates Japanese into English, as DeepL's endpoint of this path does."""
        return await self._respond(request, "translations", _translation)

    async def explain(self, request: Request) -> Response:
        """For each line of each text: the entries that were applied or passed over, and why."""
        return await self._respond(request, "explanations", _explanation)

    async def languages(self, request: Request, type: str = "source") -> list[dict[str, str]]:
        """The source languages, or with type=target the target ones."""
        self._authorise(request)
        if type == "target":
            return [{"language": "EN-US", "name": "English"}]
        return [{"language": "JA", "name": "Japanese"}]

    async def health(self) -> dict[str, str]:
        """Answers as long as the process lives."""
        return {"status": "ok"}

    async def ready(self) -> dict[str, str]:
        """Answers 503 while the engine is failing."""
        if not self._live.is_ready:
            raise Refusal(503, "The engine has failed, and is being tried again.")
        return {"status": "ok"}

    async def metrics(self, request: Request) -> Response:
        """In Prometheus' text format."""
        self._authorise(request)
        return Response(generate_latest(self._metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def _respond(self, request: Request, name: str, answer: _Answer) -> Response:
        started = time.perf_counter()
        try:
            parsed = await self._read(request)
            texts = parsed.pieces()
            results = iter(await self._results([line for text in texts for line in text[::2]]))
            parts = [answer(parsed, text, [next(results) for _ in text[::2]]) for text in texts]
            response: Response = JSONResponse({name: parts})
        except Refusal as refusal:
            response = _refused(request, refusal)
        seconds = time.perf_counter() - started
        self._metrics.count_request(request.scope["path"], response.status_code, seconds)
        return response

    async def _read(self, request: Request) -> TranslateRequest:
        content_type, body = request.headers.get("content-type", ""), bytearray()
        # Check the key before reading the body, unless an old client may have put it in the form.
        if "authorization" in request.headers or deepl_api.FORM not in content_type:
            self._authorise(request)
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > self._max_bytes:
                    raise Refusal(413, f"A request may have {self._max_bytes >> 10} KiB.")
        except ClientDisconnect as error:
            raise Refusal(400, "The request was cut short.") from error
        parsed = deepl_api.parse_request(bytes(body), content_type)
        self._authorise(request, parsed.auth_key)
        return parsed

    def _authorise(self, request: Request, given: str = "") -> None:
        given = request.headers.get("authorization", "").partition(" ")[2].strip() or given
        if self._key and not hmac.compare_digest(given.encode(), self._key):
            raise Refusal(403, "Give the service's key as `Authorization: DeepL-Auth-Key KEY`.")

    async def _results(self, lines: list[str]) -> list[Result]:
        if fault := next(filter(None, map(fault_of, lines)), ""):
            raise Refusal(400, f"A text cannot be translated: {fault}.")
        failed = Refusal(503, "The engine gave no translation; see the service's log.")
        try:
            results = await asyncio.wrap_future(self._batcher.submit(lines))
        except Overloaded as error:
            raise Refusal(429, "Too many requests are waiting; try again later.") from error
        except EngineError as error:
            raise failed from error
        except Exception as error:  # Its message may quote the text, so only its origin is logged.
            origin = traceback.extract_tb(error.__traceback__)[-1]
            _log.error("%s at %s:%s", type(error).__name__, origin.filename, origin.lineno)
            raise Refusal(500, "Internal error; see the service's log.") from None
        self._metrics.count_results(results)
        if error_text := next((result.error for result in results if result.error), ""):
            _log.error("A line failed: %s", error_text)
            raise failed
        return results


def build_app(live: LiveTranslator, batcher: Batcher, settings: Service, key: str) -> FastAPI:
    """With an empty `key`, any client is served."""
    app = FastAPIOffline(title="classdict", version=__version__, redoc_url=None)
    served = _Endpoints(live, batcher, settings, key)
    security: dict[str, Any] = {"security": [{"key": []}]} if key else {}
    post = functools.partial(app.post, responses=_RESPONSES, openapi_extra=_BODY | security)
    get = functools.partial(app.get, responses={403: _RESPONSES[403]}, openapi_extra=security)
    post("/v2/translate", response_model=deepl_api.TranslateResponse)(served.translate)
    post("/explain")(served.explain)
    get("/v2/languages")(served.languages)
    get("/metrics", response_class=PlainTextResponse)(served.metrics)
    app.get("/health")(served.health)
    app.get("/ready", responses={503: _RESPONSES[503]})(served.ready)
    app.add_exception_handler(Refusal, _refused)
    app.add_exception_handler(HTTPException, _refused)
    if key:
        app.openapi()["components"]["securitySchemes"] = {"key": _KEY_SCHEME}
    return app


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):  # An unknown path or method.
        return JSONResponse({"message": error.detail}, error.status_code, error.headers)
    assert isinstance(error, Refusal)
    headers = {"Retry-After": "1"} if error.status in (429, 503) else None
    return JSONResponse({"message": str(error)}, error.status, headers)


def _translation(
    parsed: TranslateRequest, pieces: Sequence[str], results: Sequence[Result]
) -> dict[str, Any]:
    breaks = [*pieces[1::2], ""]
    text = "".join(result.text + end for result, end in zip(results, breaks, strict=True))
    return {
        "detected_source_language": "JA",
        "text": parsed.finished(text),
        **({"billed_characters": sum(map(len, pieces))} if parsed.show_billed_characters else {}),
        **({"model_type_used": "latency_optimized"} if parsed.model_type else {}),
    }


def _explanation(
    parsed: TranslateRequest, pieces: Sequence[str], results: Sequence[Result]
) -> list[dict[str, object]]:
    return [result.explained(line) for line, result in zip(pieces[::2], results, strict=True)]
