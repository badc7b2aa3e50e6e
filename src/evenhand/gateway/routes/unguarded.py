"""A reply on a route that is not guarded. It goes on unchanged, but one that breaks ends in an error."""

from evenhand.gateway.exchange.bodies import read_reply
from evenhand.gateway.exchange.events import SSE, Event, EventReader, encoded
from evenhand.gateway.exchange.failures import raise_reported
from evenhand.gateway.exchange.problems import cut_short, invalid_reply
from evenhand.gateway.protocols import Route
from evenhand.gateway.record import RequestRecord
from evenhand.gateway.routes.sending import Sender
from evenhand.gateway.upstream import UpstreamReply

# Any other type, such as audio, may hold any bytes at all.
_READ_TYPES = (b"application/json", b"text/event-stream", b"text/html")


async def pass_through(route: Route, method: str, reply: UpstreamReply, record: RequestRecord, sender: Sender) -> None:
    if reply.status >= 400:
        await sender.error(reply)
    elif reply.status == 204 or reply.status >= 300 or method in ("HEAD", "OPTIONS") or route.path.endswith("/content"):
        await sender.download(reply)
    elif method == "GET" and route.path.split("/")[2:3] == ["models"]:
        raise_reported(body := await reply.read())
        if not body.lstrip().startswith(b"["):  # some servers send a bare list
            read_reply(body)
        await sender.whole(reply, body)
    elif reply.content_type.partition(b";")[0].strip() in _READ_TYPES:
        reply, is_stream = await reply.sniffed()
        if is_stream:
            record.failure = lambda problem: encoded(route.protocol.error_body(problem), "error")
            await _pass_events(reply, sender)
        elif reply.content_type.startswith(b"text/html"):
            raise invalid_reply()
        else:
            await sender.whole(reply, await reply.read())
    else:
        await sender.download(reply)


async def _pass_events(reply: UpstreamReply, sender: Sender) -> None:
    """Whole events only, so that an error can follow at any point."""
    reader = EventReader()
    await sender.start_events(reply, SSE)
    async for piece in reply.pieces:
        await sender.events(b"".join(map(_passed, reader.feed(piece))))
    rest = list(reader.close())
    if any(event.value is None and event.data.startswith("{") for event in rest):
        raise cut_short()
    await sender.events(b"".join(map(_passed, rest)), last=True)


def _passed(event: Event) -> bytes:
    fields = event.value if isinstance(event.value, dict) else {}
    return encoded(fields | {"error": event.error}, "error") if event.error and not fields.get("error") else event.raw
