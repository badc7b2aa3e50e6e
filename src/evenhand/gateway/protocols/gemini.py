"""Gemini's generateContent. A request may spell a field in camel case or snake case, and give one item for a list."""

from functools import partial
from typing import Any

from evenhand.gateway.exchange.bodies import Json, json_bytes, objects_in
from evenhand.gateway.exchange.conversation import Conversation, items_of, text_of
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.gateway.exchange.problems import Problem, bad_request, invalid_reply
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.exchange.relay import ANSWER, Relay, number_in, object_in
from evenhand.gateway.exchange.reply_review import ReplyReview

_STATUSES = {
    401: "UNAUTHENTICATED", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 409: "FAILED_PRECONDITION",
    429: "RESOURCE_EXHAUSTED", 500: "INTERNAL", 502: "UNAVAILABLE", 503: "UNAVAILABLE", 504: "DEADLINE_EXCEEDED",
}  # fmt: skip


class _GeminiRelay(Relay):
    keep_alive = b""  # Google's client takes a comment for broken JSON

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self._finished: dict[int, bool] = {}

    def _relay(self, data: Json, raw: bytes) -> None:
        if object_in(data, "promptFeedback").get("blockReason"):
            self._finished[0] = True
        for candidate in objects_in(data.get("candidates")):
            index, finished = number_in(candidate, "index"), bool(candidate.get("finishReason"))
            self._finished[index] = finished or self._finished.get(index, False)
            for part in _parts_in(candidate):
                thought = {"thought": True} if part.get("thought") else {}
                if not thought:
                    self._release(index, *(["thought"] if "text" in part else []))
                self._edit((index, "thought" if thought else ANSWER), part, "text", partial(_more, index, thought))
            if finished:
                self._release(index)
        self._pass_on(data, raw)

    def _is_complete(self) -> bool:
        return bool(self._finished) and all(self._finished.values())

    def last(self, trace: Json | None) -> None:
        if trace and not self.upstream_failed:
            self._pass_on({}, None, trace)

    def _error_event(self, error: Json) -> bytes:
        return super()._error_event(error if isinstance(error.get("code"), int) else error | {"code": 502})


class _ArrayRelay(_GeminiRelay):
    """Without `alt=sse` a client reads one JSON array. The upstream is still asked for events."""

    content_type = "application/json"
    _before = b"["

    def _pass_on(self, data: Json, raw: bytes | None, trace: Json | None = None) -> None:
        super()._pass_on(data, None, trace)

    def _encoded(self, data: Json) -> bytes:
        before, self._before = self._before, b",\n"
        return before + json_bytes(data) + (b"]" if "error" in data and len(data) == 1 else b"")

    def last(self, trace: Json | None) -> None:
        super().last(trace)
        self._ready.append(b"" if self.upstream_failed else b"]")


class GenerateContent(WireProtocol):
    name = ":generateContent"
    key_header = "x-goog-api-key"

    def read(self, body: Json, conversation: Conversation) -> None:
        # Only where tokens are counted may the request be wrapped.
        body = _field(body, "generateContentRequest", "generate_content_request") or body
        if not (contents := _listed(body, "contents")):
            raise bad_request("'contents' should be a list of one or more messages.", "contents")
        system = _field(body, "systemInstruction", "system_instruction")
        conversation.add(len(contents), "system", [text_of(part) for part in _listed(system, "parts")], system)
        for number, content in enumerate(contents):
            parts = _listed(content, "parts")
            texts = [text_of(part) for part in parts]
            only_results = not any(texts) and any(_field(it, "functionResponse", "function_response") for it in parts)
            conversation.add(number, "tool" if only_results else content.get("role") or "user", texts, content)

    def streams(self, body: Json) -> bool:
        return False

    def wants_json(self, body: Json) -> bool:
        config = _field(body, "generationConfig", "generation_config")
        return (config.get("responseMimeType") or config.get("response_mime_type") or "text/plain") != "text/plain"

    def edit_reply(self, reply: Json, review: ReplyReview, restores: bool) -> None:
        if self.generates and not reply.keys() & {"candidates", "promptFeedback", "usageMetadata"}:
            raise invalid_reply()
        for number, candidate in enumerate(objects_in(reply.get("candidates"))):
            for place, part in enumerate(_parts_in(candidate)):
                if text_of(part) and not part.get("thought"):
                    part["text"] = review.whole((number, place), part["text"])

    def error_body(self, problem: Problem) -> Json:
        status = _STATUSES.get(problem.status, "INVALID_ARGUMENT")
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": problem.code, "domain": "evenhand"}]
        return {"error": {"code": problem.status, "message": str(problem), "status": status, "details": details}}


class StreamGenerateContent(GenerateContent):
    name = ":streamGenerateContent"
    relay: type[Relay] = _GeminiRelay

    def __init__(self, query: str = "", stored_id: str | None = None) -> None:
        if "alt=sse" not in (fields := query.split("&")):
            self.relay = _ArrayRelay
            query = "&".join([*(each for each in fields if each and not each.startswith("alt=")), "alt=sse"])
        super().__init__(query)

    def streams(self, body: Json) -> bool:
        return True


class CountTokens(GenerateContent):
    name = ":countTokens"
    generates = False


def _field(holder: Json, *spellings: str) -> Json:
    value: Any = next((holder[name] for name in spellings if holder.get(name)), {})
    if not isinstance(value, dict):
        raise bad_request(f"'{spellings[0]}' should be an object.", spellings[0])
    return value


def _listed(holder: Json, key: str) -> list[Json]:
    return [holder[key]] if isinstance(holder.get(key), dict) else items_of(holder, key)


def _parts_in(candidate: Json) -> list[Json]:
    return objects_in(object_in(candidate, "content").get("parts"))


def _more(index: int, thought: Json, text: str) -> Json:
    return {"candidates": [{"index": index, "content": {"role": "model", "parts": [{"text": text, **thought}]}}]}
