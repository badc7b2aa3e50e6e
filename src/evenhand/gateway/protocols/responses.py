"""OpenAI's responses, and the routes that store their items."""

from collections.abc import Iterator

from evenhand.gateway.exchange.bodies import Json, objects_in
from evenhand.gateway.exchange.conversation import Conversation, Place, items_of, parts_of, text_of
from evenhand.gateway.exchange.events import encoded
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.gateway.exchange.problems import invalid_reply
from evenhand.gateway.exchange.protocol import WireProtocol, is_json_format
from evenhand.gateway.exchange.relay import ANSWER, Key, Relay, number_in, object_in, type_of
from evenhand.gateway.exchange.reply_review import ReplyReview

_ENDINGS = ("response.completed", "response.incomplete", "response.failed")


class _ResponsesRelay(Relay):
    """Four kinds of event repeat a text after its deltas. Each has to repeat what the client was given."""

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self._next_number = 0
        self._items: dict[str, int] = {}

    def _relay(self, data: Json, raw: bytes) -> None:
        kind = type_of(data)
        if not self._exchange.edits_reply and isinstance(number := data.get("sequence_number"), int):
            self._next_number = number + (kind not in _ENDINGS)
        if kind in _ENDINGS:
            self.over, self.upstream_failed, self._ending = True, kind == "response.failed", (data, raw)
            self._edit_ending(data.get("response"))
        else:
            self._edit_event(kind, data)
            self._pass_on(data, raw)

    def _edit_event(self, kind: str, data: Json) -> None:
        number, index = number_in(data, "output_index"), number_in(data, "content_index")

        def more(text: str) -> Json:
            return data | {"delta": text} | ({"logprobs": []} if "logprobs" in data else {})

        if kind.endswith(".done"):
            self._release(number)
        if kind == "response.output_text.delta":
            self._items[str(data.get("item_id"))] = number
            self._edit((number, ANSWER, index), data, "delta", more, "text")
        elif kind.endswith(".delta") and kind != "response.audio.delta" and isinstance(data.get("delta"), str):
            self._edit((number, kind, index), data, "delta", more, "arguments" if "arguments" in kind else "")
        elif kind == "response.output_text.done" and text_of(data):
            data["text"] = self._review.whole((number, ANSWER, index), data["text"])
        elif kind == "response.content_part.done" and _is_answer(part := object_in(data, "part")):
            part["text"] = self._review.whole((number, ANSWER, index), part["text"])
        elif kind == "response.output_item.added" and str(object_in(data, "item").get("type")).endswith("_call"):
            for earlier in set(self._items.values()):
                self._release(earlier)
        elif kind == "response.output_item.done":
            for key, part in _answers_in(number, object_in(data, "item")):
                part["text"] = self._review.whole(key, part["text"])

    def _edit_ending(self, response: object) -> None:
        if not isinstance(response, dict):
            raise invalid_reply()
        if not self.upstream_failed:
            self._release()
        for number, item in enumerate(objects_in(response.get("output"))):
            # By id, since the final list may leave out an item that was streamed.
            for key, part in _answers_in(self._items.get(str(item.get("id")), number), item):
                if not self.upstream_failed:
                    part["text"] = self._review.whole(key, part["text"])
                elif self._review.holds_text:
                    part["text"] = self._review.released(key)
        _join_answers(response, self._review)

    def _with_trace(self, data: Json, trace: Json) -> Json:
        return data | {"response": data["response"] | {"evenhand": trace}}

    def _error_event(self, error: Json) -> bytes:
        # The event of the protocol, with the `error` object that makes a client raise.
        fields = {name: error.get(name) for name in ("code", "message", "param")}
        return self._encoded({"type": "error", **fields, "error": error})

    def _encoded(self, data: Json) -> bytes:
        self._next_number += 1
        return encoded(data | {"sequence_number": self._next_number - 1}, data["type"])


class Responses(WireProtocol):
    name = "/v1/responses"
    relay = _ResponsesRelay
    items_key = "input"

    def read(self, body: Json, conversation: Conversation) -> None:
        is_text = isinstance(body.get(self.items_key), str)
        items = [] if is_text else items_of(body, self.items_key)
        conversation.add(len(items) + is_text, "system", parts_of(body, "instructions"))
        # A stored prompt's variables are read as a part of what the user says last.
        variables = _variables(body.get("prompt"), conversation)
        latest = max((number for number, item in enumerate(items) if item.get("role") == "user"), default=None)
        for number, item in enumerate(items):
            if item.get("type") == "message" or (item.get("type") is None and ("role" in item or "id" not in item)):
                parts = [*(variables if number == latest else ()), *parts_of(item, "content")]
                conversation.add(number, item.get("role"), parts, item)
            else:
                conversation.add(number, "assistant" if item.get("type") == "reasoning" else "tool", [], item)
        if latest is None:
            conversation.add(0, "user", [*variables, *(parts_of(body, self.items_key) if is_text else ())])

    def wants_json(self, body: Json) -> bool:
        return isinstance(body.get("text"), dict) and is_json_format(body["text"].get("format"))

    def earlier_id(self, body: Json) -> str | None:
        earlier = self.stored_id or body.get("previous_response_id") or body.get("conversation")
        earlier = earlier.get("id") if isinstance(earlier, dict) else earlier
        return str(earlier) if earlier else None

    def later_ids(self, body: Json, reply: Json) -> list[str]:
        response = object_in(reply, "response") or reply
        if not isinstance(response.get("id"), str) and not self.stored_id:
            return []
        own = [response["id"]] if response.get("id") and body.get("store") is not False else []
        conversation = self.earlier_id(body) if self.stored_id or body.get("conversation") else None
        return [*own, *filter(None, [conversation])]

    def edit_reply(self, reply: Json, review: ReplyReview, restores: bool) -> None:
        if not self.generates:
            return
        if not isinstance(reply.get("output"), list) and reply.get("object") != "response":
            raise invalid_reply()
        for number, item in enumerate(objects_in(reply.get("output"))):
            for key, part in _answers_in(number, item):
                part["text"] = review.whole(key, part["text"])
        _join_answers(reply, review)


class ResponsesInput(Responses):
    """Compacting a response's input, or counting its tokens."""

    name = "/v1/responses/*"
    generates = False


class Conversations(ResponsesInput):
    name = "/v1/conversations"
    items_key = "items"


class StoredItems(ResponsesInput):
    """Fetching what the upstream stored, which holds labels where it was masked."""

    def streams(self, body: Json) -> bool:
        return "stream=true" in self.query.split("&")

    def later_ids(self, body: Json, reply: Json) -> list[str]:
        return []


def _variables(prompt: object, conversation: Conversation) -> list[Place]:
    given = prompt.get("variables") if isinstance(prompt, dict) else None
    values = given if isinstance(given, dict) else {}
    conversation.add(0, "tool", [], [each for each in values.values() if isinstance(each, dict) and not text_of(each)])
    places = (Place(values, name) if isinstance(value, str) else text_of(value) for name, value in values.items())
    return list(filter(None, places))


def _is_answer(part: Json) -> bool:
    return part.get("type") == "output_text" and isinstance(part.get("text"), str)


def _answers_in(number: int, item: Json) -> Iterator[tuple[Key, Json]]:
    parts = objects_in(item.get("content")) if item.get("type") == "message" else []
    yield from (((number, ANSWER, index), part) for index, part in enumerate(parts) if _is_answer(part))


def _join_answers(response: Json, review: ReplyReview) -> None:
    """Clients compute `output_text`, but some servers send it too."""
    if review.holds_text and isinstance(response.get("output_text"), str):
        parts = (part for item in objects_in(response.get("output")) for _, part in _answers_in(0, item))
        response["output_text"] = "".join(part["text"] for part in parts)
