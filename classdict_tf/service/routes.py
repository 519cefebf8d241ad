"""Turning a table of routes into a web application, with its errors, metrics and reference."""

import logging
import time
import traceback
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from classdict_tf import __version__
from classdict_tf.errors import EngineError
from classdict_tf.service.deepl_api import ErrorResponse, Parameters, validated
from classdict_tf.service.monitoring import Metrics
from classdict_tf.service.reception import FORM, JSON, Asked, Reception
from classdict_tf.service.refusals import Refusal

_KEY_SCHEME = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "description": "DeepL-Auth-Key KEY, or Bearer KEY",
}
_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request cannot be honoured", "model": ErrorResponse},
    503: {"description": "The engine failed; try again later", "model": ErrorResponse},
}
_log = logging.getLogger(__name__)


class Route(NamedTuple):
    method: str
    path: str
    handler: Callable[[Asked, Any], Awaitable[Any]]  # It gives a response, or a value for JSON.
    parameters: type[Parameters] = Parameters
    status: int = 200
    max_bytes: int = 1 << 10
    answer: type[BaseModel] | None = None
    needs_key: bool = True


def build_app(routes: Sequence[Route], reception: Reception, metrics: Metrics) -> FastAPI:
    app = FastAPIOffline(title="classdict", version=__version__, redoc_url=None)
    schemas: dict[str, Any] = {}
    for route in routes:
        described = _described(route, schemas)
        if route.needs_key and reception.needs_key:
            described["security"] = [{"key": []}]
        app.add_api_route(
            route.path,
            _endpoint(route, reception, metrics),
            methods=[route.method],
            name=route.handler.__name__,
            description=route.handler.__doc__,
            status_code=route.status,
            response_model=route.answer,
            responses=_ERRORS,
            openapi_extra=described,
        )
    app.add_exception_handler(HTTPException, lambda _, error: _refused(error))
    components = app.openapi()["components"]
    components["schemas"] |= schemas
    if reception.needs_key:
        components["securitySchemes"] = {"key": _KEY_SCHEME}
    return app


def _endpoint(route: Route, reception: Reception, metrics: Metrics) -> Any:
    async def endpoint(request: Request) -> Response:
        started = time.perf_counter()
        try:
            asked = Asked(request, "", {})
            if route.needs_key:
                asked = await reception.read(request, route.max_bytes)
            answer = await route.handler(asked, validated(route.parameters, asked.values))
            if answer is None:
                answer = Response(status_code=route.status)
            response = (
                answer if isinstance(answer, Response) else JSONResponse(answer, route.status)
            )
        except Exception as error:
            response = _refused(error)
        metrics.count_request(route.path, response.status_code, time.perf_counter() - started)
        return response

    return endpoint


def _refused(error: Exception) -> Response:
    if isinstance(error, HTTPException):  # An unknown path or method.
        return JSONResponse({"message": error.detail}, error.status_code, error.headers)
    if isinstance(error, EngineError):
        _log.error("A request failed: %s", error)
        error = Refusal(503, "The engine gave no translation; see the service's log.")
    elif not isinstance(error, Refusal):  # Its message may quote the text, so it is not logged.
        origin = traceback.extract_tb(error.__traceback__)[-1]
        _log.error("%s at %s:%s", type(error).__name__, origin.filename, origin.lineno)
        error = Refusal(500, "Internal error; see the service's log.")
    headers = {"Retry-After": "1"} if error.status in (429, 503) else None
    return JSONResponse({"message": str(error)}, error.status, headers)


def _described(route: Route, schemas: dict[str, Any]) -> dict[str, Any]:
    """The route's parameters in OpenAPI's terms. Those that they refer to go into `schemas`."""
    schema = route.parameters.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas |= schema.pop("$defs", {})
    parameters: list[dict[str, Any]] = []
    if "{id}" in route.path:
        parameters = [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    if route.method not in ("GET", "DELETE"):
        content = {kind: {"schema": schema} for kind in (JSON, FORM)}
        return {"parameters": parameters, "requestBody": {"content": content}}
    for name, field in schema["properties"].items():
        is_required = name in schema.get("required", ())
        parameters.append({"name": name, "in": "query", "required": is_required, "schema": field})
    return {"parameters": parameters}
