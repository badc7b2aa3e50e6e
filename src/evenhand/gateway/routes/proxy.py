"""The upstream's routes: guarded where we know the protocol, and else passed through."""

from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.types import Scope, Send

from evenhand.gateway.exchange.exchange import modes_of, refuse_unchecked, unchecked_stages
from evenhand.gateway.exchange.options import UNGUARDED, read_options
from evenhand.gateway.exchange.problems import Problem, bad_request
from evenhand.gateway.protocols import Route
from evenhand.gateway.record import record_of
from evenhand.gateway.routes.guarded import GuardedCall
from evenhand.gateway.routes.sending import Sender
from evenhand.gateway.routes.unguarded import pass_through
from evenhand.gateway.service import Service
from evenhand.gateway.upstream import UpstreamRequest

# Ollama's other routes pull, create and delete its models.
_OLLAMA_READS = ("/api/tags", "/api/show", "/api/ps", "/api/version", "/api/embed", "/api/embeddings")


class Proxy:
    """Plain ASGI, since every request to a model pays for what is done here."""

    def __init__(self, service: Service) -> None:
        self._service = service

    async def __call__(self, route: Route, scope: Scope, send: Send) -> None:
        record, method = record_of(scope), scope["method"]
        settings = record.policy.settings
        if any(segment.partition(";")[0] in (".", "..") for segment in route.path.split("/")):
            raise bad_request("The path must not hold '.' or '..'.")
        options = read_options(Headers(scope=scope), settings.allow_modes)
        path = quote(route.path, "/:@") if route.guarded else scope["raw_path"].decode("latin-1")
        request = UpstreamRequest(method, path, route.protocol, scope["headers"], record.body)
        if route.guarded:
            record.route = route.protocol.name
            await GuardedCall(self._service, record, send).run(request, options)
            return
        if route.path.startswith("/api/") and route.path not in _OLLAMA_READS:
            raise Problem(404, "not_found", "The gateway does not pass on this route of Ollama's.")
        record.route, record.summary = route.path if route.path == "/v1/models" else "/v1/*", UNGUARDED
        record.trace = unchecked_stages(
            modes_of(settings, options), route.unread() if record.body.strip(b"{} \r\n") else {}
        )
        refuse_unchecked(settings, record.trace)
        async with record.policy.upstream.open(request) as reply:
            await pass_through(route, method, reply, record, Sender(send, self._service.keys, route.protocol))
