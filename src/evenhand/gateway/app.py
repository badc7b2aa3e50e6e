"""The routes, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import metadata

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from evenhand.gateway import metrics
from evenhand.gateway.exchange.problems import Problem, invalid_field
from evenhand.gateway.middleware import Middleware, error_response
from evenhand.gateway.record import RequestRecord, record_of
from evenhand.gateway.routes.litellm import litellm_routes
from evenhand.gateway.routes.playground import add_playground
from evenhand.gateway.routes.proxy import Proxy
from evenhand.gateway.routes.stages import stage_routes
from evenhand.gateway.service import Service

_ABOUT = (
    "The stages alone, and a guardrail for LiteLLM. "
    "The gateway also guards the routes of OpenAI, Azure, Anthropic, Gemini and Ollama, which are not listed here."
)
_NO_ROUTE = Problem(404, "not_found", "There is no such route. An OpenAI client's base_url ends in /v1.")
_NO_METHOD = Problem(405, "method_not_allowed", "This route does not take that method. See /docs.")


def create_app(service: Service) -> ASGIApp:
    own, proxy = _own_routes(service), Proxy(service)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if "evenhand" in scope and (found := record_of(scope).upstream_route):
            await proxy(found, scope, send)
        else:
            await own(scope, receive, send)

    return Middleware(route, service)


def _own_routes(service: Service) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await service.close()

    app: FastAPI = FastAPIOffline(
        title="Evenhand",
        version=metadata.version("evenhand"),
        description=_ABOUT,
        redoc_url=None,
        static_url="/docs/files",
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=lifespan,
    )

    async def refuse(request: Request, error: Exception) -> Response:
        if isinstance(error, RequestValidationError):
            error = invalid_field(error.errors())
        elif isinstance(error, HTTPException):
            error = _NO_METHOD if error.status_code == 405 else _NO_ROUTE
        return error_response(error, request.scope.get("evenhand") or RequestRecord(service.policies[0]), service.keys)

    for kind in (RequestValidationError, HTTPException, Problem, Exception):
        app.add_exception_handler(kind, refuse)

    @app.head("/health", include_in_schema=False)
    @app.get("/health", tags=["operation"])
    async def health() -> dict[str, str]:
        """Answers once the models are loaded. It does not call the upstream."""
        return {"status": "ok"}

    @app.head("/ready", include_in_schema=False)
    @app.get("/ready", tags=["operation"])
    async def ready(response: Response) -> dict[str, str | list[str]]:
        """Answers 200 only while every enforced stage of every policy works, and else 503."""
        failing = await service.failing_stages()
        response.status_code = 503 if failing else 200
        return {"status": "not ready", "failing": failing} if failing else {"status": "ready"}

    @app.get("/metrics", tags=["operation"], response_class=Response)
    def prometheus_metrics(request: Request) -> Response:
        """Counts and timings, in Prometheus's text format or in OpenMetrics."""
        page, content_type = metrics.exposition(request.headers.get("accept", ""))
        return Response(page, media_type=content_type)

    app.include_router(stage_routes(service))
    app.include_router(litellm_routes(service))
    if service.settings.playground:
        add_playground(app, service)
    return app
