"""Ollama's own chat and generate. Both stream unless told not to, one JSON object a line."""

from hashlib import sha256

from evenhand.gateway.exchange.bodies import Json, json_bytes
from evenhand.gateway.exchange.conversation import Conversation, items_of, parts_of
from evenhand.gateway.exchange.events import LineReader
from evenhand.gateway.exchange.problems import Problem, invalid_reply
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.exchange.relay import ANSWER, Relay, object_in
from evenhand.gateway.exchange.reply_review import ReplyReview


class _OllamaRelay(Relay):
    content_type = "application/x-ndjson"
    reader = LineReader

    def _relay(self, data: Json, raw: bytes) -> None:
        holder, field = _answer_in(data)

        def more(**texts: str) -> Json:
            said = {field: "", **texts}
            envelope = {name: data[name] for name in ("model", "created_at") if name in data} | {"done": False}
            return envelope | (said if holder is data else {"message": {"role": "assistant", **said}})

        self._edit((0, "thinking"), holder, "thinking", lambda text: more(thinking=text))
        if holder.get(field):
            self._release(0, "thinking")
        self._edit((0, ANSWER), holder, field, lambda text: more(**{field: text}))
        if data.get("done") or holder.get("tool_calls"):
            self._release(apart=True)
        if data.get("done"):
            self.over, self._ending = True, (data, raw)
        else:
            self._pass_on(data, raw)

    def failure(self, problem: Problem) -> bytes:
        return self._encoded(self._exchange.protocol.error_body(problem))

    def _error_event(self, error: Json) -> bytes:
        return self._encoded({"error": str(error["message"])})

    def _encoded(self, data: Json) -> bytes:
        return json_bytes(data) + b"\n"


class OllamaChat(WireProtocol):
    name = "/api/chat"
    relay = _OllamaRelay

    def read(self, body: Json, conversation: Conversation) -> None:
        # With no messages, the request only loads the model.
        for number, message in enumerate(items_of(body, "messages")):
            conversation.add(number, message.get("role"), parts_of(message, "content"), message)

    def streams(self, body: Json) -> bool:
        return super().streams(body) or body.get("stream") is None

    def wants_json(self, body: Json) -> bool:
        return bool(body.get("format"))

    def edit_reply(self, reply: Json, review: ReplyReview, restores: bool) -> None:
        holder, field = _answer_in(reply)
        if not isinstance(holder.get(field), str | None):
            raise invalid_reply()
        if holder.get(field):
            holder[field] = review.whole(0, holder[field])

    def error_body(self, problem: Problem) -> Json:
        return {"error": str(problem), "code": problem.code}


class OllamaGenerate(OllamaChat):
    name = "/api/generate"

    def read(self, body: Json, conversation: Conversation) -> None:
        self.continues_prompt = bool(body.get("raw") or body.get("suffix"))
        conversation.add(1, "system", parts_of(body, "system"))
        rest = {"images": body.get("images")}
        conversation.add(0, "user", parts_of(body, "prompt"), rest)
        conversation.add(2, "tool", parts_of(body, "suffix"))

    def earlier_id(self, body: Json) -> str | None:
        """`context` holds the earlier turns as tokens."""
        return sha256(json_bytes(body["context"])).hexdigest() if body.get("context") else None

    def later_ids(self, body: Json, reply: Json) -> list[str]:
        return list(filter(None, [self.earlier_id(reply)]))


def _answer_in(reply: Json) -> tuple[Json, str]:
    if not reply.keys() & {"message", "response", "done"}:
        raise invalid_reply()
    return (object_in(reply, "message"), "content") if "message" in reply else (reply, "response")
