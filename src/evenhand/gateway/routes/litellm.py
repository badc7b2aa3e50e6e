"""LiteLLM's generic guardrail API: the proxy sends the texts of a request or a reply, and takes back edited ones."""

import json
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from starlette.background import BackgroundTask

from evenhand.gateway.exchange.bodies import Json, json_bytes
from evenhand.gateway.exchange.exchange import MAX_TEXTS, REQUEST_STAGES, modes_of, refuse_unchecked, unchecked_stages
from evenhand.gateway.exchange.options import Options
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.protocols.chat import Chat
from evenhand.gateway.record import RequestRecord, caller_id, record_of
from evenhand.gateway.routes.json_route import json_response, json_router, run_stage
from evenhand.gateway.service import Service
from evenhand.settings import Mode
from evenhand.text.messages import Message, texts_of
from evenhand.trace import Trace

_NO_ROLES = "the texts came with no roles, so they may be no prompt"
_LABELLED_CALL = "The model put a masked name in a tool call, which LiteLLM does not let a guardrail edit."


class GuardrailCall(BaseModel):
    input_type: Literal["request", "response"]
    litellm_call_id: str | None = None
    model: str | None = None
    texts: list[str] | None = None
    structured_messages: list[dict[str, Any]] | None = None
    tool_calls: list[dict[str, Any]] | None = None


class GuardrailVerdict(BaseModel):
    action: Literal["NONE", "GUARDRAIL_INTERVENED", "BLOCKED"]
    texts: list[str] | None = None
    structured_messages: list[dict[str, Any]] | None = None
    stream_holdback_chars: list[int] | None = None
    blocked_reason: str | None = None


class _Request(Chat):
    """Remembered under LiteLLM's id for the call, since the reply comes without it."""

    generates = False

    def earlier_id(self, body: Json) -> str | None:
        return None

    def later_ids(self, body: Json, reply: Json) -> list[str]:
        return [self.stored_id] if self.stored_id else []


def litellm_routes(service: Service) -> APIRouter:
    router = json_router(service, "LiteLLM")

    @router.post("/beta/litellm_basic_guardrail_api", response_model=GuardrailVerdict)
    async def litellm_guardrail(call: GuardrailCall, request: Request) -> Response:
        """For LiteLLM's `generic_guardrail_api`."""
        record = record_of(request.scope)
        record.caller_id = record.caller_id or caller_id(call.litellm_call_id)
        if not (call.texts or call.tool_calls):
            return json_response({"action": "NONE"})
        return await (_review if call.input_type == "response" else _prepare)(service, record, call)

    return router


async def _prepare(service: Service, record: RequestRecord, call: GuardrailCall) -> Response:
    texts, given, settings = call.texts or [], call.structured_messages, record.policy.settings
    if not given:
        # Embeddings come so, and an edit would change what is searched for.
        stages = ("mask",) if "embed" in (call.model or "").lower() else REQUEST_STAGES
        record.trace = unchecked_stages(modes_of(settings, Options()), dict.fromkeys(stages, _NO_ROLES))
        refuse_unchecked(settings, record.trace)
        return json_response({"action": "NONE"})
    protocol = _Request(stored_id=call.litellm_call_id if _masks(record) else None)
    exchange, body = await service.prepare(record.policy, protocol, json_bytes({"messages": given}), Options())
    exchange.remember({})
    record.trace = _only(exchange.trace(), *REQUEST_STAGES)
    if (edited := json.loads(body)["messages"]) == given:
        return json_response({"action": "NONE"})
    verdict = {"action": "GUARDRAIL_INTERVENED", "texts": _aligned(texts, _all_texts(given), _all_texts(edited))}
    # Mask also edits what `texts` leaves out, such as the arguments of tool calls.
    return json_response(verdict | ({"structured_messages": edited} if _masks(record) else {}))


async def _review(service: Service, record: RequestRecord, call: GuardrailCall) -> Response:
    texts, policy = call.texts or [], record.policy
    if len(texts) > MAX_TEXTS:
        raise Problem(413, "too_large", f"A reply has at most {MAX_TEXTS:,} texts.", "texts")
    # The request is prepared again only where that gives the names to restore.
    modes: dict[str, Mode] = {"screen": "off", "personalize": "off"}
    modes |= {} if _masks(record) else dict.fromkeys(REQUEST_STAGES, "off")
    protocol = WireProtocol(stored_id=(call.litellm_call_id or "unknown") if _masks(record) else None)
    exchange, _ = await service.prepare(policy, protocol, b"{}", Options(modes=modes))
    review, names = exchange.review, exchange.names
    if names and names.restored(call.tool_calls) != call.tool_calls:
        return json_response({"action": "BLOCKED", "blocked_reason": _LABELLED_CALL})

    def edit() -> list[str]:
        edited = [review.whole(number, text) for number, text in enumerate(texts)]
        review.end()
        return [names.restored(text) for text in edited] if names else edited

    async def observe() -> None:
        await service.observe(policy, review)
        record.trace = _only(exchange.trace(), "review")

    edited = await run_stage(service.queues.by_size(sum(map(len, texts)), service.queues.replies), edit)
    verdict: Json = {"action": "NONE"} if edited == texts else {"action": "GUARDRAIL_INTERVENED", "texts": edited}
    if exchange.edits_reply:
        # A stream comes as a growing text, whose end may still change. LiteLLM releases all when it is whole.
        verdict["stream_holdback_chars"] = list(map(len, edited))
    record.trace = _only(exchange.trace(), "review")
    response = json_response(verdict)
    response.background = BackgroundTask(observe)
    return response


def _masks(record: RequestRecord) -> bool:
    return record.policy.settings.mask == "enforce"


def _all_texts(messages: list[Message]) -> list[str]:
    return [text for message in messages for text in texts_of(message).values()]


def _aligned(texts: list[str], before: list[str], after: list[str]) -> list[str]:
    """`texts` has no roles, and may leave out messages or add others. Equal texts pair up from the end."""
    edits: dict[str, list[str]] = {}
    for old, new in zip(before, after, strict=True):
        edits.setdefault(old, []).append(new)
    return [edits[text].pop() if edits.get(text) else text for text in reversed(texts)][::-1]


def _only(trace: Trace, *stages: str) -> Trace:
    return Trace({stage: trace[stage] for stage in stages})
