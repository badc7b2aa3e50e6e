"""The events of a streamed reply. Each keeps its bytes, so that one that is not edited goes on exactly as it came."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import httpx2

from evenhand.gateway.exchange.bodies import MAX_REPLY_BYTES, Json, json_bytes
from evenhand.gateway.exchange.failures import error_in, shaped_error
from evenhand.gateway.exchange.problems import invalid_reply

SSE = "text/event-stream"
DONE = b"data: [DONE]\n\n"
BYTE_ORDER_MARK = b"\xef\xbb\xbf"
FIELDS = (b"data:", b":", b"event:", b"id:", b"retry:", b"error:")
# Nearly every event is one object on one line, and the library takes ten times as long over it.
_USUAL = re.compile(rb"(?:event: (?!error)[\w.]+\n)?data: (\{.*\})\n\n")
_HEADERS, _REQUEST = httpx2.Headers({"content-type": SSE}), httpx2.Request("GET", "")


class Event(NamedTuple):
    """`value` is the data as JSON, or None. `error` is the error that it reports, as an object with a message.

    Clients skip a stray line, but it may be a lost piece of the answer.
    """

    raw: bytes
    data: str
    value: Any
    error: Json | None
    has_stray_lines: bool = False


def encoded(data: Json, name: str | None = None) -> bytes:
    return (b"event: %s\n" % name.encode() if name else b"") + b"data: %s\n\n" % json_bytes(data)


class EventReader:
    """Server-sent events, from bytes that arrive in any pieces."""

    separator = b"\n\n"

    def __init__(self) -> None:
        self._rest = bytearray()
        self._after_return = False

    def feed(self, piece: bytes) -> Iterator[Event]:
        if self._after_return:
            piece = piece.removeprefix(b"\n")
        self._after_return = piece.endswith(b"\r")
        searched = max(len(self._rest) - 1, 0)
        self._rest += piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if (end := self._rest.rfind(self.separator, searched)) >= 0:
            blocks = bytes(self._rest[:end]).split(self.separator)
            del self._rest[: end + len(self.separator)]
            for block in filter(bytes.strip, blocks):
                yield self._event(block.removeprefix(BYTE_ORDER_MARK).strip(b"\n") + self.separator)
        elif len(self._rest) > MAX_REPLY_BYTES:
            raise invalid_reply()

    def close(self) -> Iterator[Event]:
        """Some servers leave out the last blank line."""
        return self.feed(b"\n\n\n")

    def _event(self, raw: bytes) -> Event:
        if usual := _USUAL.fullmatch(raw):
            return Event(raw, usual[1].decode(errors="replace"), value := _parsed(usual[1]), error_in(value))
        standard = re.sub(rb"(?m)^error:", b"event: error\ndata:", raw)  # older llama.cpp has a field for errors
        source = httpx2.EventSource(httpx2.Response(200, headers=_HEADERS, content=standard, request=_REQUEST), None)
        event = next(iter(source), httpx2.ServerSentEvent())
        data, value = event.data.strip(), _parsed(event.data)
        has_stray_lines = any(line.strip() and not line.startswith(FIELDS) for line in raw.split(b"\n"))
        # Stray lines may be a plain error body, under the label of a stream.
        error = error_in(value) or (error_in(_parsed(raw)) if has_stray_lines else None)
        if event.event == "error" and not error:
            error = shaped_error(value or data)
        return Event(raw, data, value, error, has_stray_lines)


class LineReader(EventReader):
    """One JSON object a line."""

    separator = b"\n"

    def _event(self, raw: bytes) -> Event:
        return Event(raw, raw.decode(errors="replace"), value := _parsed(raw), error_in(value))


def _parsed(data: str | bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None
