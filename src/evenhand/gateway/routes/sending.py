"""Sending an upstream's reply on to the client, with no key in it."""

import json

from starlette.types import Send

from evenhand.errors import one_line
from evenhand.gateway.exchange.bodies import json_bytes
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.keys import KeyRedactor
from evenhand.gateway.upstream import HeaderList, UpstreamReply

JSON = (b"content-type", b"application/json")
_UNBUFFERED = [(b"cache-control", b"no-cache"), (b"x-accel-buffering", b"no")]


class Sender:
    def __init__(self, send: Send, keys: KeyRedactor, protocol: WireProtocol) -> None:
        self._protocol = protocol
        self._send = send
        self._keys = keys

    async def error(self, reply: UpstreamReply) -> None:
        """The upstream's status, headers and body. A body that is not JSON becomes the message of one that is."""
        body = self._keys.hidden(await reply.read())
        try:
            json.loads(body)
        except (ValueError, RecursionError):
            message = one_line(body.decode(errors="replace").strip() or f"The upstream answered {reply.status}.", 2000)
            body = json_bytes(self._protocol.error_body(Problem(reply.status, "upstream_error", message)))
        await self.whole(reply, self._keys.hidden_in_error(body))

    async def whole(self, reply: UpstreamReply, body: bytes) -> None:
        body = self._keys.hidden_in_reply(body)
        await self._start(reply, [JSON, (b"content-length", b"%d" % len(body))])
        await self._send({"type": "http.response.body", "body": body})

    async def download(self, reply: UpstreamReply) -> None:
        # The upstream's pages must not run as the gateway's own.
        await self._start(reply, [(b"content-security-policy", b"sandbox")])
        async for piece in self._keys.hidden_in_pieces(reply.pieces):
            await self._send({"type": "http.response.body", "body": piece, "more_body": True})
        await self._send({"type": "http.response.body"})

    async def start_events(self, reply: UpstreamReply, content_type: str) -> None:
        await self._start(reply, [(b"content-type", content_type.encode()), *_UNBUFFERED])

    async def events(self, events: bytes, last: bool = False) -> None:
        if events or last:
            body = self._keys.hidden_in_reply(events)
            await self._send({"type": "http.response.body", "body": body, "more_body": not last})

    async def _start(self, reply: UpstreamReply, own: HeaderList) -> None:
        names = {name for name, _ in own}
        headers = [*(each for each in reply.headers if each[0] not in names), *own]
        await self._send({"type": "http.response.start", "status": reply.status, "headers": headers})
