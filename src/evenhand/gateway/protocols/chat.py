"""OpenAI's chat completions, at Azure's paths too."""

from functools import partial
from typing import Any

from evenhand.gateway.exchange.bodies import Json, objects_in
from evenhand.gateway.exchange.conversation import Conversation, items_of, parts_of
from evenhand.gateway.exchange.events import DONE
from evenhand.gateway.exchange.exchange import Exchange
from evenhand.gateway.exchange.problems import invalid_reply
from evenhand.gateway.exchange.protocol import WireProtocol, is_json_format
from evenhand.gateway.exchange.relay import ANSWER, Relay, number_in, object_in
from evenhand.gateway.exchange.reply_review import ReplyReview

# vLLM's and llama.cpp's ways to ask for structured output.
_GUIDES = ("structured_outputs", "guided_json", "guided_regex", "guided_choice", "guided_grammar")
_GRAMMARS = ("grammar", "json_schema")


class ChatRelay(Relay):
    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self._finished: dict[int, bool] = {}
        self._latest: Json = {}
        self._delta: Json = {}
        self._last: Json = {}

    def _relay(self, data: Json, raw: bytes) -> None:
        if choices := objects_in(data.get("choices")):
            self._latest = data
        for choice in choices:
            index, finished = number_in(choice, "index"), bool(choice.get("finish_reason"))
            self._finished[index] = finished or self._finished.get(index, False)
            self._edit_choice(index, choice)
            if finished:
                self._release(index, ANSWER, apart=True)
                self._release(index)
        self._delta = {}
        if not (self._exchange.wants_trace and data.get("usage")):
            self._pass_on(data, raw)
        # Usage moves to the trace's chunk: some clients keep the last chunk's, and others add them all up.
        elif choices:
            self._last["usage"] = data.pop("usage")
            self._pass_on(data, None)
        else:
            self._last = data

    def _edit_choice(self, index: int, choice: Json) -> None:
        delta = self._delta = object_in(choice, "delta")

        def edit(kind: Any, holder: Json, field: str, *nesting: str, **beside: Any) -> None:
            self._edit((index, *kind), holder, field, partial(self._more, index, (*nesting, field), beside))

        for field in ("reasoning", "reasoning_content", "refusal"):
            if isinstance(delta.get(field), str):
                edit(("aside", field), delta, field)
        for number, detail in enumerate(objects_in(delta.get("reasoning_details")) if self._names else ()):
            for field in ("text", "summary"):
                kind = {"type": detail.get("type"), "index": detail.get("index", number)}
                edit(("aside", field, str(kind)), detail, field, "reasoning_details", **kind)
        calls = objects_in(delta.get("tool_calls"))
        if delta.get("content") or calls:
            self._release(index, "aside")
        for holder, field in answers_in(delta):
            self._edit((index, ANSWER), holder, field, partial(self._more, index, ("content",), {}))
        if calls or delta.get("function_call"):
            # In a chunk of its own: many clients read no text from one that calls a tool.
            self._release(index, ANSWER, apart=True)
        if self._names:
            edit(("call",), object_in(delta, "function_call"), "arguments", "function_call")
            for call in calls:
                at = number_in(call, "index")
                for kind_of_call, field in (("function", "arguments"), ("custom", "input")):
                    edit(("call", at), object_in(call, kind_of_call), field, "tool_calls", kind_of_call, index=at)

    def _more(self, index: int, path: tuple[str, ...], beside: Json, text: str) -> Json:
        """A chunk with a text at this path in its delta. With `beside`, the path's first step is a list of one."""
        inner: Any = text
        for step in reversed(path[1:]):
            inner = {step: inner}
        role = {"role": self._delta.pop("role")} if "role" in self._delta else {}
        return self._chunk(index, delta=role | {path[0]: [beside | inner] if beside else inner})

    def _chunk(self, index: int, **fields: Any) -> Json:
        names = ("id", "object", "created", "model", "system_fingerprint")
        envelope = {name: self._latest[name] for name in names if name in self._latest}
        return envelope | {"choices": [{"index": index, **fields, "finish_reason": None}]}

    def _empty_chunk(self) -> Json:
        return self._chunk(0, delta={})

    def _is_complete(self) -> bool:
        # `transformers serve` sends no [DONE], and some servers no finish reason: either will do.
        return bool(self._finished) and (self.over or all(self._finished.values()))

    def last(self, trace: Json | None) -> None:
        if self.upstream_failed:
            return
        if trace:
            self._pass_on(self._empty_chunk() | self._last, None, trace)
        self._ready.append(DONE)


class Chat(WireProtocol):
    name = "/v1/chat/completions"
    relay: type[Relay] = ChatRelay

    def read(self, body: Json, conversation: Conversation) -> None:
        messages = items_of(body, "messages", required=True)
        for number, message in enumerate(messages):
            conversation.add(number, message.get("role"), parts_of(message, "content"), message)
        conversation.add(len(messages), "tool", [], [body.get("prediction")])

    def wants_json(self, body: Json) -> bool:
        return is_json_format(body.get("response_format")) or any(body.get(name) for name in _GUIDES + _GRAMMARS)

    def edit_reply(self, reply: Json, review: ReplyReview, restores: bool) -> None:
        if not isinstance(reply.get("choices"), list):
            raise invalid_reply()
        for number, choice in enumerate(objects_in(reply["choices"])):
            for place, (holder, field) in enumerate(self._answers_in(choice)):
                holder[field] = review.whole((number, place), holder[field])

    def _answers_in(self, choice: Json) -> list[tuple[Json, str]]:
        return answers_in(object_in(choice, "message"))


def answers_in(message: Json) -> list[tuple[Json, str]]:
    """Where the answer's text is. Some servers send a list of parts, with their reasoning among them."""
    content = message.get("content")
    if isinstance(content, str):
        return [(message, "content")]
    parts = objects_in(content)
    return [(part, "text") for part in parts if part.get("type") == "text" and isinstance(part.get("text"), str)]
