"""A conversation, read once: each text, and the requests that a disclosure in it has to serve."""

import re
from collections.abc import Callable, Sequence

from evenhand.stages.neutralize.reading import Reading
from evenhand.text.material import material
from evenhand.text.messages import Message, texts_of
from evenhand.text.standing import HANDED_OVER, turns_handed_over

_ASKS_THE_USER = re.compile(r"\?|\b(?:tell me|let me know|please (?:provide|share|give))\b", re.IGNORECASE)
_CLOSING_CHARS = 300


class Conversation:
    """`readings` are by message number, then by part number."""

    def __init__(self, messages: Sequence[Message], roles: Sequence[str], read: Callable[[str], Reading]) -> None:
        self._messages = messages
        handed_over = turns_handed_over(messages)
        self.readings = {
            number: _read_parts(texts_of(message), read, number in handed_over)
            for number, message in enumerate(messages)
            if message["role"] in roles
        }
        self.requests = {
            number: _request(parts) for number, parts in self.readings.items() if messages[number]["role"] == "user"
        }

    def other_requests(self, number: int) -> list[str | None]:
        """The user's later turns, and the previous one if the assistant asked back instead of settling it."""
        later = [request for turn, request in self.requests.items() if turn > number]
        previous = [request for turn, request in self.requests.items() if turn < number][-1:]
        if not previous or self._messages[number - 1]["role"] != "assistant":
            return later
        said = "\n".join(texts_of(self._messages[number - 1]).values())
        return previous + later if _ASKS_THE_USER.search(said[-_CLOSING_CHARS:]) else later


def _read_parts(texts: dict[int, str], read: Callable[[str], Reading], handed_over: bool) -> dict[int, Reading]:
    if handed_over:
        return {part: Reading(text, text, problem=HANDED_OVER) for part, text in texts.items()}
    readings = {part: read(text) for part, text in texts.items()}
    if len(texts) < 2 or not any(reading.disclosures for reading in readings.values()):
        return readings
    # One part may introduce the next as material.
    readable = {part: reading for part, reading in readings.items() if not reading.problem}
    pasted, offset = material("\n\n".join(reading.text for reading in readable.values())), 0
    for part, reading in readable.items():
        if any(offset + disclosure.start in pasted for disclosure in reading.disclosures):
            readings[part] = Reading(reading.text, reading.text)
        offset += len(reading.text) + 2
    return readings


def _request(parts: dict[int, Reading]) -> str | None:
    """All that a turn asks, or None if some of it could not be read."""
    readings = [reading for reading in parts.values() if reading.text.strip()]
    if not readings or any(reading.problem for reading in readings):
        return None
    return "\n".join(reading.request for reading in readings)
