"""Carrying one streamed reply to the client. Each protocol says where its texts are, and how a stream ends."""

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from evenhand.gateway.exchange.bodies import Json
from evenhand.gateway.exchange.events import SSE, Event, EventReader, encoded
from evenhand.gateway.exchange.problems import Problem, cut_short, invalid_reply
from evenhand.stages.mask.labels import Restorer

if TYPE_CHECKING:
    from evenhand.gateway.exchange.exchange import Exchange

ANSWER = "answer"
Key = tuple[Hashable, ...]
"""Names one streamed text: the number of its choice or block, then ANSWER or another kind, then anything."""


class _OpenText(NamedTuple):
    restorer: Restorer | None
    event_with: Callable[[str], Json]


class Relay:
    """`feed` until `over` or the bytes end, `end`, then `last`. Read `take` after each.

    `feed` and `end` raise a Problem where the stream is broken; `fail` then ends it.
    """

    content_type = SSE
    reader = EventReader
    # Stands in for an event with no data, which some clients try to parse.
    keep_alive = b":\n\n"

    def __init__(self, exchange: "Exchange") -> None:
        self.over = self.upstream_failed = False
        self._exchange, self._review, self._names = exchange, exchange.review, exchange.names
        self._reader = self.reader()
        self._ready: list[bytes] = []
        self._open: dict[Key, _OpenText] = {}
        self._in_this_event: dict[Key, tuple[Json, str]] = {}
        self._edited: set[tuple[int, str]] = set()
        self._ending: tuple[Json, bytes] | None = None

    def take(self) -> bytes:
        """The bytes that may go to the client now."""
        ready, self._ready = self._ready, []
        return b"".join(ready)

    def feed(self, piece: bytes) -> None:
        self._read_all(self._reader.feed(piece))

    def end(self) -> None:
        if not self.over:
            try:
                self._read_all(self._reader.close())
            except Problem as problem:
                raise cut_short() if problem.status == 502 else problem from None
        if self.upstream_failed:
            self._review.give_up("the reply was not complete")
        elif not self._is_complete():
            raise cut_short()
        else:
            self._in_this_event = {}
            self._release()
            self._review.end()

    def last(self, trace: Json | None) -> None:
        if self._ending:
            data, raw = self._ending
            self._pass_on(data, raw, trace)

    def fail(self, problem: Problem) -> None:
        self._ready.append(self.failure(problem))

    def failure(self, problem: Problem) -> bytes:
        """The event that makes a client raise."""
        return self._error_event(self._exchange.protocol.error_body(problem)["error"])

    def _read_all(self, events: Iterator[Event]) -> None:
        for event in events:
            if event.error:
                self.over = self.upstream_failed = True
                self._ready.append(self._error_event(event.error))
            elif event.has_stray_lines:
                raise invalid_reply()
            elif not event.data:
                is_comment = self.keep_alive and event.raw.startswith(b":") and event.raw.count(b"\n") == 2
                self._ready.append(event.raw if is_comment else self.keep_alive)
            elif event.data == "[DONE]":
                self.over = True
            elif isinstance(event.value, dict):
                self._in_this_event, self._edited = {}, set()
                self._exchange.remember(event.value)
                self._relay(event.value, event.raw)
            else:
                raise invalid_reply()
            if self.over:
                return

    def _edit(self, key: Key, holder: Json, field: str, event_with: Callable[[str], Json], kind: str = "") -> None:
        """Passes a piece of a text through the guard, in place. `event_with` makes an event with more of that text."""
        if not isinstance(piece := holder.get(field), str | None):
            raise invalid_reply()
        if not piece:
            return
        restorer = self._open[key].restorer if key in self._open else None
        restorer = restorer or (self._names.restorer(kind or field) if self._names else None)
        self._open[key], self._in_this_event[key] = _OpenText(restorer, event_with), (holder, field)
        self._edited.add((id(holder), field))
        piece = self._review.feed(key, piece) if key[1] == ANSWER else piece
        holder[field] = restorer.feed(piece) if restorer else piece

    def _release(self, *start: Hashable, apart: bool = False) -> None:
        """Ends the texts whose keys start so. What they held joins the event at hand, or goes `apart` before it."""
        for key in [key for key in self._open if key[: len(start)] == start]:
            restorer, event_with = self._open.pop(key)
            rest = self._review.close(key)
            rest = restorer.feed(rest) + restorer.close() if restorer else rest
            if rest and key in self._in_this_event:
                holder, field = self._in_this_event[key]
                text = holder[field] + rest
                holder[field], rest = ("", text) if apart else (text, "")
            if rest:
                self._ready.append(self._encoded(event_with(rest)))

    def _pass_on(self, data: Json, raw: bytes | None, trace: Json | None = None) -> None:
        if raw is None or trace or self._exchange.edits_reply:
            data = self._names.restored(data, self._edited) if self._names else data
            raw = self._encoded(self._with_trace(data, trace) if trace else data)
        self._ready.append(raw)

    def _relay(self, data: Json, raw: bytes) -> None:
        """Edit one event, and pass it on or keep it as the `_ending`."""
        raise NotImplementedError

    def _is_complete(self) -> bool:
        return self._ending is not None

    def _encoded(self, data: Json) -> bytes:
        return encoded(data)

    def _with_trace(self, data: Json, trace: Json) -> Json:
        return data | {"evenhand": trace}

    def _error_event(self, error: Json) -> bytes:
        return self._encoded({"error": error})


def number_in(holder: Json, key: str) -> int:
    if not isinstance(number := holder.get(key) or 0, int):
        raise invalid_reply()
    return number


def object_in(holder: Json, key: str) -> Json:
    if not isinstance(value := holder.get(key) or {}, dict):
        raise invalid_reply()
    return value


def type_of(event: Json) -> str:
    """Checked, since it becomes the name of an event that we write."""
    if not isinstance(kind := event.get("type"), str) or not (kind.isascii() and kind.isprintable()):
        raise invalid_reply()
    return kind
