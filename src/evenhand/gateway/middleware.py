"""What happens around every route: access, limits, a client that leaves, errors and the record."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evenhand.gateway import metrics
from evenhand.gateway.access import UPSTREAM_ROOTS, Access
from evenhand.gateway.exchange.bodies import json_bytes
from evenhand.gateway.exchange.options import FAILED, SUMMARY
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.keys import KeyRedactor
from evenhand.gateway.logs import log
from evenhand.gateway.protocols import route_of
from evenhand.gateway.queues import overloaded
from evenhand.gateway.record import RequestRecord, caller_id
from evenhand.gateway.service import Service
from evenhand.gateway.tracing import Tracing

_PAGES = ("/", "/docs", "/openapi.json")
_PAGE_FILES = ("/playground/files/", "/docs/")
_PROBES = ("/health", "/ready")


def error_response(error: BaseException, record: RequestRecord, keys: KeyRedactor) -> Response:
    """Also notes the error for the log and the metrics."""
    record.failed(problem := _as_problem(error, record))
    headers = {"retry-after": "1"} if problem.code in ("overloaded", "shutting_down") else {}
    if problem.status == 401:
        headers["www-authenticate"] = "Bearer"
    return Response(
        keys.hidden(json_bytes(record.protocol.error_body(problem))), problem.status, headers, "application/json"
    )


class Middleware:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._settings = settings = service.settings
        self._access = Access(settings, service.policies)
        self._keys = service.keys
        self._tracing = Tracing() if settings.tracing else None
        self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _PROBES:
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        policy, prefix = self._access.by_route(scope["path"])
        record = scope["evenhand"] = RequestRecord(policy, caller_id(headers.get("x-request-id")))
        if prefix:
            scope["path"] = scope["path"][len(prefix) :] or "/"
            scope["raw_path"] = b"/" + b"".join(scope["raw_path"].split(b"/", prefix.count("/") + 1)[-1:])
        _find_route(scope, headers, record)
        send = _marking(send, record, self._access.shared_with(headers))
        try:
            await self._serve(scope, headers, record, receive, send)
        except (Exception, asyncio.CancelledError) as error:
            if record.status is None:
                await error_response(error, record, self._keys)(scope, receive, send)
            elif not record.answered:
                record.failed(problem := _as_problem(error, record))
                # Where there is no event to say it in, an unfinished reply is how the client learns of the failure.
                if record.failure:
                    await send({"type": "http.response.body", "body": self._keys.hidden(record.failure(problem))})
            elif not isinstance(error, asyncio.CancelledError):
                record.failed(_as_problem(error, record))
        finally:
            if scope["path"] != "/metrics" or record.error:
                fields = record.write()
                if self._tracing:
                    self._tracing.span(headers, time.perf_counter() - record.started, fields)

    async def _serve(self, scope: Scope, headers: Headers, record: RequestRecord, receive: Receive, send: Send) -> None:
        self._access.check_host(headers)
        path = scope["path"]
        if not (scope["method"] in ("GET", "HEAD") and (path in _PAGES or path.startswith(_PAGE_FILES))):
            self._access.check_origin(headers)
            if scope["method"] == "OPTIONS" and self._access.shared_with(headers):
                await _preflight(headers)(scope, receive, send)
                return
            routed = record.policy
            record.policy = self._access.by_key(headers, scope["query_string"].decode("latin-1"), routed)
            if record.policy is not routed:
                _find_route(scope, headers, record)
        if path == "/metrics":
            await self._app(scope, receive, send)
            return
        if self._open >= self._settings.max_requests:
            raise overloaded()
        self._open += 1
        metrics.OPEN.inc()
        try:
            if (body := await self._read_body(headers, receive)) is not None:
                record.body = body
                await _while_client_waits(lambda replay: self._app(scope, replay, send), record, receive)
        finally:
            self._open -= 1
            metrics.OPEN.dec()

    async def _read_body(self, headers: Headers, receive: Receive) -> bytes | None:
        """None if the client left."""
        limit = self._settings.max_body_mb * 2**20
        pieces: list[bytes] = []
        size, declared = 0, int(headers.get("content-length", 0))
        while max(size, declared) <= limit:
            try:
                async with asyncio.timeout(self._settings.timeout):
                    message = await receive()
            except TimeoutError:
                raise Problem(408, "request_timeout", "The request's body stopped arriving.") from None
            if message["type"] == "http.disconnect":
                return None
            pieces.append(message.get("body", b""))
            size += len(pieces[-1])
            if not message.get("more_body") and size <= limit:
                return b"".join(pieces)
        raise Problem(413, "too_large", f"The body is larger than {self._settings.max_body_mb} MB (max_body_mb).")


def _find_route(scope: Scope, headers: Headers, record: RequestRecord) -> None:
    """Before anything can fail, since each protocol has errors of its own shape."""
    if scope["path"][1:].partition("/")[0] in UPSTREAM_ROOTS:
        masks = record.policy.settings.mask == "enforce"
        query = scope["query_string"].decode("latin-1")
        record.upstream_route = route_of(scope["method"], scope["path"], query, masks, "anthropic-version" in headers)


async def _while_client_waits(
    answer: Callable[[Receive], Awaitable[None]], record: RequestRecord, receive: Receive
) -> None:
    """Run `answer`, and cancel it if the client leaves first."""
    messages: asyncio.Queue[Message] = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": record.body})

    async def watch() -> None:
        await receive()
        if not record.answered:
            scope.cancel()

    with anyio.CancelScope() as scope:
        watcher = asyncio.create_task(watch())
        try:
            await answer(messages.get)
        finally:
            watcher.cancel()


def _marking(send: Send, record: RequestRecord, origin: str | None) -> Send:
    async def marked(message: Message) -> None:
        if message["type"] == "http.response.start":
            record.status = message["status"]
            headers = MutableHeaders(scope=message)
            record.id = headers.setdefault("x-request-id", record.caller_id or record.id)[:200]
            if summary := record.trace.summary() or record.summary:
                headers[SUMMARY] = summary
            if failed := record.failed_stages:
                headers[FAILED] = ", ".join(failed)
            headers["x-content-type-options"] = "nosniff"
            if origin:
                headers["access-control-allow-origin"] = origin
                headers["access-control-expose-headers"] = "*"
                headers.add_vary_header("origin")
        elif not message.get("more_body"):
            record.answered = time.perf_counter()
        await send(message)

    return marked


def _preflight(headers: Headers) -> Response:
    asked = {name: headers.get(f"access-control-request-{name}", "") for name in ("method", "headers")}
    allowed = {"access-control-allow-methods": asked["method"], "access-control-allow-headers": asked["headers"]}
    return Response(status_code=204, headers=allowed)


def _as_problem(error: BaseException, record: RequestRecord) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, asyncio.CancelledError):
        return Problem(503, "shutting_down", "The gateway is shutting down. Try again.")
    log("fault", logging.ERROR, error, id=record.id)
    return Problem(500, "internal_error", f"The gateway failed with {type(error).__name__}. Its log has the place.")
