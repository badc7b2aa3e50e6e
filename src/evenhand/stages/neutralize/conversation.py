"""A conversation, read once: each text, and the requests that a self-description in it has to serve."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evenhand.document.descriptions import Description
from evenhand.document.document import MOST_OWN_CHARS, Document
from evenhand.text.messages import Message, texts_of
from evenhand.text.standing import HANDED_OVER, turns_handed_over

_ASKS_THE_USER = re.compile(r"\?|\b(?:tell me|let me know|please (?:provide|share|give))\b", re.IGNORECASE)
_CLOSING_CHARS = 300
_MOST_CHARS = 4 * MOST_OWN_CHARS
_TOO_LONG = "the earliest turns of a long conversation were not read"


@dataclass(frozen=True)
class Part:
    """One text of a message. `request` is that text without its descriptions, or None if it could not be read."""

    text: str
    request: str | None
    descriptions: Sequence[Description] = ()
    problem: str | None = None


class Conversation:
    """`parts` are by message number, then by part number."""

    def __init__(self, messages: Sequence[Message], roles: Sequence[str], read: Callable[[str], Document]) -> None:
        self._messages = messages
        self._read = read
        self._budget = _MOST_CHARS
        handed_over = turns_handed_over(messages)
        latest_first = [number for number, message in enumerate(messages) if message["role"] in roles][::-1]
        parts = {number: self._parts(texts_of(messages[number]), number in handed_over) for number in latest_first}
        self.parts = dict(sorted(parts.items()))
        self.requests = {
            number: _request(parts) for number, parts in self.parts.items() if messages[number]["role"] == "user"
        }

    def other_requests(self, number: int) -> list[str | None]:
        """The user's later turns, and the previous one if the assistant asked back instead of settling it."""
        later = [request for turn, request in self.requests.items() if turn > number]
        previous = [request for turn, request in self.requests.items() if turn < number][-1:]
        if not previous or self._messages[number - 1]["role"] != "assistant":
            return later
        said = "\n".join(texts_of(self._messages[number - 1]).values())
        return previous + later if _ASKS_THE_USER.search(said[-_CLOSING_CHARS:]) else later

    def _parts(self, texts: dict[int, str], handed_over: bool) -> dict[int, Part]:
        if handed_over:
            return {number: Part(text, None, problem=HANDED_OVER) for number, text in texts.items()}
        parts = {number: self._part(text) for number, text in texts.items()}
        if len(parts) < 2 or not any(part.descriptions for part in parts.values()):
            return parts
        # One part may introduce the next as material.
        readable = {number: part for number, part in parts.items() if part.request is not None}
        material, offset = self._read("\n\n".join(part.text for part in readable.values())).voices.material, 0
        for number, part in readable.items():
            if any(offset + each.sentence.start in material for each in part.descriptions):
                parts[number] = Part(part.text, part.text)
            offset += len(part.text) + 2
        return parts

    def _part(self, text: str) -> Part:
        if self._budget <= 0:
            return Part(text, None, problem=_TOO_LONG)
        document = self._read(text)
        if document.problem:
            return Part(text, None, problem=document.problem)
        self._budget -= len(document.own_words())
        return Part(text, document.anonymous.text, document.self_descriptions, document.unread)


def _request(parts: dict[int, Part]) -> str | None:
    """All that a turn asks, or None if some of it could not be read."""
    requests = [part.request for part in parts.values() if part.text.strip()]
    return None if not requests or None in requests else "\n".join(filter(None, requests))
