"""A request of any protocol as chat messages for the guard. Each text keeps its place, so edits go back in the body."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from evenhand.gateway.exchange.bodies import Json
from evenhand.gateway.exchange.problems import bad_request
from evenhand.text.messages import Message, texts_of

_ROLES = {role: role for role in ("user", "assistant", "system", "developer")} | {"human": "user", "model": "assistant"}
# Under these keys is a tool's own JSON, which is read whole so that its keys explain its values.
_CALLS = ("arguments", "args", "input")
_DATA = (*_CALLS, "response")
_MEDIA = {
    "data", "images", "image_url", "input_audio", "file_id", "file_url", "file_data", "fileData", "source", "result",
}  # fmt: skip
_NOT_TEXT = {
    "type", "role", "name", "status", "phase", "detail", "format", "language", "outcome", "cache_control", "caller",
    "server_label", "namespace", "signature", "thoughtSignature", "thought_signature", "mimeType", "mime_type",
}  # fmt: skip


class Place(NamedTuple):
    """Where a text is in a JSON body. Any other value reads as its JSON."""

    holder: Any
    key: str | int

    def read(self) -> str:
        value = self.holder[self.key]
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def write(self, text: str) -> None:
        self.holder[self.key] = text if isinstance(self.holder[self.key], str) else json.loads(text)


class Conversation:
    """`numbers` has each message's number in the request. `unread` says, by stage, why it has not seen everything.

    Only mask reads more than the turns' own words, so the rest is gathered only `for_mask`.
    """

    def __init__(self, for_mask: bool = False) -> None:
        self.messages: list[Message] = []
        self.numbers: list[int] = []
        self.unread: dict[str, str] = {}
        self.changed = False
        self._for_mask = for_mask
        self._places: list[Sequence[Place | None]] = []

    def add(self, number: int, role: object, parts: Sequence[Place | None], rest: object = None) -> None:
        """One turn. None in `parts` is a part that is no text. All the other texts in `rest` come before it."""
        if not isinstance(role, str):
            raise bad_request(f"Message {number} should be an object with a role.")
        role = _ROLES.get(role.lower(), "tool")
        if self._for_mask:
            # `rest` shows which of the other parts mask cannot read.
            parts = list(filter(None, parts))
            own = {(id(place.holder), place.key) for place in parts if place}
            for place in (each for each in self._texts_in(rest) if (id(each.holder), each.key) not in own):
                if place.key in _CALLS:
                    call = {"id": "call", "type": "function", "function": {"name": "tool", "arguments": place.read()}}
                    self._append(number, {"role": "assistant", "content": None, "tool_calls": [call]}, [place])
                else:
                    by = "assistant" if role == "assistant" else "tool"
                    self._append(number, {"role": by, "content": place.read()}, [place])
        if len(parts) == 1 and parts[0] and parts[0].key != "text":
            self._append(number, {"role": role, "content": parts[0].read()}, parts)
        elif parts:
            content = [{"type": "text", "text": each.read()} if each else {"type": "other"} for each in parts]
            self._append(number, {"role": role, "content": content}, parts)
        if self._for_mask and isinstance(rest, dict) and role != "tool" and isinstance(rest.get("name"), str):
            self._append(number, {"role": "system", "name": rest["name"]}, [Place(rest, "name")])

    def write(self, edited: Sequence[Message]) -> None:
        """Puts the guard's versions of the messages in the body."""
        for before, after, places in zip(self.messages, edited, self._places, strict=True):
            if after == before:
                continue
            self.changed = True
            calls = after.get("tool_calls")
            texts = texts_of(after) or {0: calls[0]["function"]["arguments"] if calls else after["name"]}
            for number, place in enumerate(places):
                if place:
                    place.write(texts[number])

    def latest_words(self) -> Place | None:
        """The first text of the user's latest turn."""
        turns = [places for each, places in zip(self.messages, self._places, strict=True) if each["role"] == "user"]
        return next(filter(None, turns[-1]), None) if turns else None

    def _append(self, number: int, message: Message, places: Sequence[Place | None]) -> None:
        self.messages.append(message)
        self.numbers.append(number)
        self._places.append(places)

    def _texts_in(self, value: Any) -> Iterator[Place]:
        """All but what is known to be no text, so that a kind of item that we have never seen is masked too."""
        if isinstance(value, dict) and value.get("type") == "redacted_thinking":
            return
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value or ()):
            name = key if isinstance(key, str) else ""
            if not inner or name in _NOT_TEXT or name.startswith("encrypted_"):
                continue
            if name == "source" and isinstance(inner, dict) and inner.get("type") in ("text", "content"):
                yield from [Place(inner, "data")] if inner.get("data") else self._texts_in(inner)
            elif name in _MEDIA and not (name == "source" and isinstance(inner, str)):
                self.unread["mask"] = "the request holds an image, a sound or a file"
            elif name == "id" or name.endswith(("_id", "_name")) or (name == "thinking" and value.get("signature")):
                continue
            elif isinstance(inner, str) or name in _DATA:
                yield Place(value, key)
            elif isinstance(inner, dict | list):
                yield from self._texts_in(inner)


def parts_of(holder: Json, key: str) -> list[Place | None]:
    """The parts of a content, which is a text or a list."""
    content = holder.get(key)
    if isinstance(content, str):
        return [Place(holder, key)]
    if not isinstance(content, list | None):
        raise bad_request(f"'{key}' should be a text or a list of parts.", key)
    return [Place(content, at) if isinstance(part, str) else text_of(part) for at, part in enumerate(content or ())]


def text_of(part: object) -> Place | None:
    return Place(part, "text") if isinstance(part, dict) and isinstance(part.get("text"), str) else None


def items_of(body: Json, key: str, required: bool = False) -> list[Json]:
    items = body.get(key)
    if items is None and not required:
        return []
    if not isinstance(items, list) or (required and not items) or not all(isinstance(each, dict) for each in items):
        raise bad_request(f"'{key}' should be a list of {'one or more ' * required}messages.", key)
    return items
