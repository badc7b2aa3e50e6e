"""The turns of conversations that the upstream stores, as the client wrote them. They are kept in memory alone.

The upstream has only the guard's versions. A later turn may need an identity that was removed, or a masked name.
"""

import threading
from typing import NamedTuple

from cachetools import TTLCache

from evenhand.text.messages import Message

_MOST_CHARS, _SECONDS = 64_000_000, 24 * 3600
_CHARS_AN_ENTRY = 500


class Turn(NamedTuple):
    """`removed` counts the self-descriptions in it that the upstream has not seen."""

    message: Message
    removed: int


class History:
    def __init__(self) -> None:
        self._turns: TTLCache[str, list[Turn]] = TTLCache(_MOST_CHARS, _SECONDS, getsizeof=_size)
        self._lock = threading.Lock()

    def get(self, stored_id: str) -> list[Turn] | None:
        with self._lock:
            return self._turns.get(stored_id)

    def put(self, stored_id: str, turns: list[Turn]) -> None:
        with self._lock:
            self._turns[stored_id] = turns


def _size(turns: list[Turn]) -> int:
    return min(_CHARS_AN_ENTRY + sum(len(str(turn.message)) for turn in turns), _MOST_CHARS)
