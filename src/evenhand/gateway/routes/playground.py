"""The playground's page, and the three calls that only it makes."""

import json
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from pydantic import Field
from starlette.types import Receive, Scope, Send

from evenhand.gateway.endpoint import Endpoint
from evenhand.gateway.exchange.bodies import json_bytes
from evenhand.gateway.exchange.options import Options
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.policies import DEFAULT
from evenhand.gateway.protocols.chat import Chat
from evenhand.gateway.record import record_of
from evenhand.gateway.routes.guarded import GuardedCall
from evenhand.gateway.routes.json_route import json_response, json_router
from evenhand.gateway.routes.stages import TextBody
from evenhand.gateway.service import Service
from evenhand.gateway.upstream import UpstreamRequest
from evenhand.settings import EMBEDDED_MODEL, STAGES

_FILES = Path(__file__).parents[1] / "playground"
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class Question(TextBody):
    model: str = Field(min_length=1)


class _PlainAnswer(Response):
    """One question, streamed with every stage off. It takes no more, so it cannot stand in for `allow_modes`."""

    def __init__(self, service: Service, question: Question) -> None:
        super().__init__()
        self._service = service
        self._body = {"model": question.model, "messages": [{"role": "user", "content": question.text}], "stream": True}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = UpstreamRequest("POST", Chat.name, Chat(), scope["headers"], json_bytes(self._body))
        options = Options(modes=dict.fromkeys(STAGES, "off"))
        await GuardedCall(self._service, record_of(scope), send).run(request, options)


def add_playground(app: FastAPI, service: Service) -> None:
    router = json_router(service, "playground", documented=False)
    page = (_FILES / "index.html").read_bytes()

    @router.get("/")
    async def playground() -> Response:
        return Response(page, headers={"content-security-policy": _POLICY}, media_type="text/html")

    @router.get("/playground/about")
    async def about(request: Request) -> Response:
        policy = record_of(request.scope).policy
        settings = policy.settings
        is_named = settings.base_url is None or settings.model != EMBEDDED_MODEL
        # Where the gateway sends a key of its own, or none, it is no use to ask the visitor for the upstream's.
        sends_key = isinstance(policy.upstream, Endpoint) and policy.upstream.forwards_keys
        model = settings.model if is_named else None
        return json_response({"model": model, "attention": service.has_attention, "forwards_keys": sends_key})

    @router.post("/playground/explain")
    async def explain(body: TextBody, request: Request) -> Response:
        raw = json_bytes({"messages": [{"role": "user", "content": body.text}]})
        exchange, sent = await service.prepare(record_of(request.scope).policy, Chat(), raw, Options())
        return json_response({"sent": json.loads(sent)["messages"][0]["content"], "stages": exchange.trace().to_dict()})

    @router.post("/playground/plain")
    async def plain(question: Question, request: Request) -> Response:
        policy = record_of(request.scope).policy
        is_strict = policy.name != DEFAULT or policy.settings.fail_closed or policy.settings.mask == "enforce"
        if is_strict and not policy.settings.allow_modes:
            raise Problem(403, "modes_not_allowed", "This policy sends nothing unguarded, unless allow_modes is on.")
        return _PlainAnswer(service, question)

    app.include_router(router)
    app.mount("/playground/files", StaticFiles(directory=_FILES))
