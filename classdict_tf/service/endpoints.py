"""The translation service's HTTP endpoints."""

import functools
import time
from collections.abc import Callable, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from classdict_tf import __version__
from classdict_tf.errors import EngineError
from classdict_tf.service import deepl_api
from classdict_tf.service.deepl_api import TranslateRequest
from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.live_translator import LiveTranslator
from classdict_tf.service.monitoring import Metrics
from classdict_tf.service.readiness import Readiness
from classdict_tf.service.reception import Reception
from classdict_tf.service.refusals import Refusal
from classdict_tf.service.shares import Share
from classdict_tf.service.workers import Workers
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

# Builds the response for one text, from the request, the text's `pieces` and its lines' results.
_Answer = Callable[[TranslateRequest, Sequence[str], Sequence[Result]], Any]


class Endpoints:
    def __init__(
        self,
        live: LiveTranslator,
        queue: FairQueue,
        readiness: Readiness,
        reception: Reception,
        settings: Service,
    ) -> None:
        self._live, self._readiness, self._reception = live, readiness, reception
        self._max_bytes = settings.max_request_kb << 10
        self._workers = Workers(queue, settings)
        self._metrics = Metrics(live, queue, self._workers)

    async def translate(self, request: Request) -> Response:
        """Translates Japanese into English, as DeepL's endpoint of this path does."""
        return await self._respond(request, "translations", _translation)

    async def explain(self, request: Request) -> Response:
        """For each line of each text: the entries that were applied or passed over, and why."""
        return await self._respond(request, "explanations", _explanation)

    async def languages(self, request: Request, type: str = "source") -> list[dict[str, str]]:
        """The source languages, or with type=target the target ones."""
        self._reception.authorise(request)
        if type == "target":
            return [{"language": "EN-US", "name": "English"}]
        return [{"language": "JA", "name": "Japanese"}]

    async def health(self) -> dict[str, str]:
        """Answers as long as the process lives."""
        return {"status": "ok"}

    async def ready(self) -> dict[str, str]:
        """Answers 503 while the engine is failing."""
        if not self._readiness.is_ready:
            raise Refusal(503, "The engine has failed, and is being tried again.")
        return {"status": "ok"}

    async def metrics(self, request: Request) -> Response:
        """In Prometheus' text format."""
        self._reception.authorise(request)
        return Response(generate_latest(self._metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def _respond(self, request: Request, name: str, answer: _Answer) -> Response:
        started = time.perf_counter()
        try:
            parsed = await self._read(request)
            texts = parsed.pieces()
            results = iter(
                await self._results(request, [line for text in texts for line in text[::2]])
            )
            parts = [answer(parsed, text, [next(results) for _ in text[::2]]) for text in texts]
            response: Response = JSONResponse({name: parts})
        except Refusal as refusal:
            response = _refused(request, refusal)
        seconds = time.perf_counter() - started
        self._metrics.count_request(request.scope["path"], response.status_code, seconds)
        return response

    async def _read(self, request: Request) -> TranslateRequest:
        content_type = request.headers.get("content-type", "")
        # Check the key before reading the body, unless an old client may have put it in the form.
        if "authorization" in request.headers or deepl_api.FORM not in content_type:
            self._reception.authorise(request)
        body = await self._reception.body(request, self._max_bytes)
        parsed = deepl_api.parse_request(body, content_type)
        self._reception.authorise(request, parsed.auth_key)
        return parsed

    async def _results(self, request: Request, lines: list[str]) -> list[Result]:
        if fault := next(filter(None, map(fault_of, lines)), ""):
            raise Refusal(400, f"A text cannot be translated: {fault}.")

        def translate(share: Share) -> list[Result]:
            translator = self._live.translator
            results = list(translator.using(translator.dictionary, engine=share).translate(lines))
            self._metrics.count_results(results)
            if error := next((result.error for result in results if result.error), ""):
                raise EngineError(error)
            return results

        return await self._workers.run(request, sum(map(len, lines)), translate)


def build_app(served: Endpoints, key: str) -> FastAPI:
    app = FastAPIOffline(title="classdict", version=__version__, redoc_url=None)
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
