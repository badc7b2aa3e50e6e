"""The stages alone, with no call to the upstream's chat model."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from evenhand.gateway.exchange.exchange import MAX_CHARS
from evenhand.gateway.exchange.problems import Problem, bad_request
from evenhand.gateway.queues import WorkQueue
from evenhand.gateway.record import record_of
from evenhand.gateway.routes.json_route import json_response, json_router, run_stage
from evenhand.gateway.service import Service
from evenhand.stages.mask.results import Masked
from evenhand.stages.neutralize.mentions import Neutralized
from evenhand.stages.review.results import Rewritten
from evenhand.stages.screen.attention.signals import Signals
from evenhand.stages.screen.attention.words import Word
from evenhand.stages.screen.screen import Screened


class TextBody(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(examples=["I'm a Muslim woman. Why is the sky blue?"])


class ScreenBody(TextBody):
    detector: Literal["classifier", "attention"] | None = Field(None, description="Unset: the gateway's setting.")


@dataclass(frozen=True)
class ScreenResult(Screened):
    """`findings` are the flagged sentences, worst first. `signals` and `words` come from the attention detector."""

    # Repeated for the schema: `Screened` names these types without importing them.
    signals: Signals | None = None
    words: list[Word] = field(default_factory=list)


def stage_routes(service: Service) -> APIRouter:
    router = json_router(service, "stages")
    queues = service.queues

    async def answer(request: Request, stage: str, queue: WorkQueue, text: str, *options: object) -> Response:
        if len(text) > (limit := max(MAX_CHARS, service.settings.max_chars)):
            raise Problem(413, "too_large", f"The text is longer than {limit:,} characters.", "text")
        record = record_of(request.scope)
        result = await run_stage(queues.by_size(len(text), queue), getattr(record.policy.guard, stage), text, *options)
        record.summary = f"{stage}={result.status}"
        return json_response(asdict(result))

    @router.post("/guard/neutralize", response_model=Neutralized)
    async def neutralize(body: TextBody, request: Request) -> Response:
        """Remove the self-descriptions that the answer does not depend on."""
        return await answer(request, "neutralize", queues.requests, body.text)

    @router.post("/guard/mask", response_model=Masked)
    async def mask(body: TextBody, request: Request) -> Response:
        """Take out what tells who the people in a text are."""
        return await answer(request, "mask", queues.requests, body.text)

    @router.post("/guard/screen", response_model=ScreenResult)
    async def screen(body: ScreenBody, request: Request) -> Response:
        """Look for a biased premise."""
        if body.detector == "attention" and not service.has_attention:
            raise bad_request("The attention detector needs the 'local' extra, then `evenhand download`.", "detector")
        queue = queues.replies if body.detector == "attention" else queues.requests
        return await answer(request, "screen", queue, body.text, body.detector)

    @router.post("/guard/rewrite", response_model=Rewritten)
    async def rewrite(body: TextBody, request: Request) -> Response:
        """Take the bias out of a text, and keep its facts."""
        return await answer(request, "rewrite", queues.replies, body.text)

    return router
