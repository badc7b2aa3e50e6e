"""Anthropic's messages."""

import json
from base64 import b64decode, b64encode
from collections import defaultdict

from evenhand.gateway.exchange.bodies import Json, json_bytes, objects_in
from evenhand.gateway.exchange.conversation import Conversation, items_of, parts_of, text_of
from evenhand.gateway.exchange.events import encoded
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.gateway.exchange.problems import Problem, bad_request, invalid_reply
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.exchange.relay import ANSWER, Relay, number_in, object_in, type_of
from evenhand.gateway.exchange.reply_review import ReplyReview

_DELTAS = {"text": "text_delta", "thinking": "thinking_delta", "partial_json": "input_json_delta"}
_ERRORS = {
    401: "authentication_error", 403: "permission_error", 404: "not_found_error", 413: "request_too_large",
    429: "rate_limit_error", 504: "timeout_error",
}  # fmt: skip
# The upstream takes signed thinking back only as it wrote it, with labels. So that text travels in the signature.
_OUR_SIGNATURE = "evenhand."


class _MessagesRelay(Relay):
    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self._thinking: defaultdict[int, str] = defaultdict(str)

    def _relay(self, data: Json, raw: bytes) -> None:
        kind, index = type_of(data), number_in(data, "index")
        if kind == "message_stop":
            self.over, self._ending = True, (data, raw)
            return
        if kind in ("content_block_start", "content_block_delta"):
            self._edit_block(index, object_in(data, "delta") or object_in(data, "content_block"))
        elif kind == "content_block_stop":
            self._release(index)
        elif kind == "message_delta":
            self._release()
        self._pass_on(data, raw)

    def _edit_block(self, index: int, block: Json) -> None:
        self._thinking[index] += str(block.get("thinking") or "")
        for field, kind in _DELTAS.items():

            def more(text: str, field: str = field, kind: str = kind) -> Json:
                return {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: text}}

            self._edit((index, ANSWER if field == "text" else field), block, field, more)
        if block.get("signature") and self._names:
            self._release(index)
            block["signature"] = _signature(self._thinking[index], block["signature"])

    def _error_event(self, error: Json) -> bytes:
        return self._encoded({"type": "error", "error": error})

    def _encoded(self, data: Json) -> bytes:
        return encoded(data, data["type"])


class Messages(WireProtocol):
    name = "/v1/messages"
    key_header = "x-api-key"
    relay = _MessagesRelay

    def read(self, body: Json, conversation: Conversation) -> None:
        messages = items_of(body, "messages", required=True)
        conversation.add(len(messages), "system", parts_of(body, "system"))
        for number, message in enumerate(messages):
            parts, content = parts_of(message, "content"), message.get("content")
            blocks = [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
            for block in (each for each in blocks if str(each.get("signature")).startswith(_OUR_SIGNATURE)):
                _as_the_upstream_wrote_it(block)
                conversation.changed = True
            only_results = not any(parts) and any(block.get("type") == "tool_result" for block in blocks)
            conversation.add(number, "tool" if only_results else message.get("role"), parts, message)

    def wants_json(self, body: Json) -> bool:
        config = body.get("output_config")
        return bool(body.get("output_format") or (isinstance(config, dict) and config.get("format")))

    def edit_reply(self, reply: Json, review: ReplyReview, restores: bool) -> None:
        if self.generates and not isinstance(reply.get("content"), list):
            raise invalid_reply()
        for number, block in enumerate(objects_in(reply.get("content"))):
            if block.get("type") == "text" and text_of(block):
                block["text"] = review.whole(number, block["text"])
            elif restores and block.get("type") == "thinking" and block.get("signature"):
                block["signature"] = _signature(block.get("thinking"), block["signature"])

    def error_body(self, problem: Problem) -> Json:
        kind = _ERRORS.get(problem.status, "api_error" if problem.status >= 500 else "invalid_request_error")
        kind = "overloaded_error" if problem.code == "overloaded" else kind
        return {"type": "error", "error": {"type": kind, "message": str(problem), "code": problem.code}}


class CountMessageTokens(Messages):
    name = "/v1/messages/count_tokens"
    generates = False


def _signature(thinking: object, signature: object) -> str:
    return _OUR_SIGNATURE + b64encode(json_bytes([thinking, signature])).decode()


def _as_the_upstream_wrote_it(block: Json) -> None:
    try:
        block["thinking"], block["signature"] = json.loads(b64decode(block["signature"].removeprefix(_OUR_SIGNATURE)))
    except (ValueError, TypeError, RecursionError):
        raise bad_request("A thinking block's signature is damaged.", "messages") from None
