"""What answers behind the gateway: an endpoint, or the embedded model."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from typing import Protocol

from evenhand.gateway.exchange.bodies import MAX_REPLY_BYTES
from evenhand.gateway.exchange.events import BYTE_ORDER_MARK, FIELDS
from evenhand.gateway.exchange.problems import invalid_reply
from evenhand.gateway.exchange.protocol import WireProtocol

HeaderList = Sequence[tuple[bytes, bytes]]
_MOST_TO_PEEK = 4096


@dataclass(frozen=True)
class UpstreamRequest:
    """`path` is the whole of the client's, and so are `headers`. The protocol has the query."""

    method: str
    path: str
    protocol: WireProtocol
    headers: HeaderList
    body: bytes


@dataclass(frozen=True)
class UpstreamReply:
    """`headers` have lower-case names, and are fit to pass on."""

    status: int
    headers: HeaderList
    pieces: AsyncIterator[bytes]

    @property
    def content_type(self) -> bytes:
        return next((value.lower() for name, value in self.headers if name == b"content-type"), b"")

    async def sniffed(self) -> tuple["UpstreamReply", bool]:
        """The reply to read from now on, and whether it is an event stream. Some servers mislabel theirs."""
        if self.content_type.startswith(b"text/event-stream"):
            return self, True
        head = start = b""
        async for piece in self.pieces:
            head += piece
            start = head.removeprefix(BYTE_ORDER_MARK).lstrip()
            may_become_a_field = any(field != start and field.startswith(start) for field in FIELDS)
            if not may_become_a_field or len(head) > _MOST_TO_PEEK:
                break

        async def again() -> AsyncIterator[bytes]:
            yield head
            async for piece in self.pieces:
                yield piece

        return replace(self, pieces=again()), start.startswith(FIELDS)

    async def read(self) -> bytes:
        body = bytearray()
        async for piece in self.pieces:
            body += piece
            if len(body) > MAX_REPLY_BYTES:
                raise invalid_reply()
        return bytes(body)


class Upstream(Protocol):
    def open(self, request: UpstreamRequest) -> AbstractAsyncContextManager[UpstreamReply]:
        """Leaving the block cancels the call. A failure, then or while reading, is a Problem."""

    async def close(self) -> None: ...
