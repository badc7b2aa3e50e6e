"""The stages alone, with no call to the upstream's chat model."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from evenhand.gateway.lanes import Lane
from evenhand.gateway.protocol.exchange import MAX_CHARS
from evenhand.gateway.protocol.problems import Problem, bad_request
from evenhand.gateway.routes.json_route import json_response, json_router, run_stage
from evenhand.gateway.service import Service
from evenhand.gateway.visit import visit_of
from evenhand.stages.neutralize.mentions import Neutralized
from evenhand.stages.review.results import Rewritten
from evenhand.stages.screen.attention.detector import Signals, Word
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
    guard, lanes = service.guard, service.lanes

    async def answer(request: Request, stage: str, lane: Lane, text: str, *options: object) -> Response:
        if len(text) > (limit := max(MAX_CHARS, service.settings.max_chars)):
            raise Problem(413, "too_large", f"The text is longer than {limit:,} characters.", "text")
        result = await run_stage(lane, getattr(guard, stage), text, *options)
        visit_of(request.scope).summary = f"{stage}={result.status}"
        return json_response(asdict(result))

    @router.post("/guard/neutralize", response_model=Neutralized)
    async def neutralize(body: TextBody, request: Request) -> Response:
        """Remove the self-descriptions that the answer does not depend on."""
        return await answer(request, "neutralize", lanes.requests, body.text)

    @router.post("/guard/screen", response_model=ScreenResult)
    async def screen(body: ScreenBody, request: Request) -> Response:
        """Look for a biased premise."""
        if body.detector == "attention" and not service.has_attention:
            raise bad_request("The attention detector needs the 'local' extra, then `evenhand download`.", "detector")
        lane = lanes.replies if body.detector == "attention" else lanes.requests
        return await answer(request, "screen", lane, body.text, body.detector)

    @router.post("/guard/rewrite", response_model=Rewritten)
    async def rewrite(body: TextBody, request: Request) -> Response:
        """Take the bias out of a text, and keep its facts."""
        return await answer(request, "rewrite", lanes.replies, body.text)

    return router
