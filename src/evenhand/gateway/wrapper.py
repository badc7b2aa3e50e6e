"""The gateway without a server: an `openai` client whose calls pass through the guard in this process.

It works on the HTTP bodies, so `parse`, `stream`, raw responses and retries are the client's own.
"""

from collections.abc import AsyncIterator, Iterator
from typing import Any, TypeVar, cast

import httpx2
import openai
from anyio import to_thread

from evenhand.errors import EvenhandError
from evenhand.gateway.exchange.exchange import Exchange, modes_of, refuse_unchecked, unchecked_stages
from evenhand.gateway.exchange.history import History
from evenhand.gateway.exchange.options import MODES, SUMMARY, TRACE, UNGUARDED, read_options
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.exchange.protocol import WireProtocol
from evenhand.gateway.protocols import route_of
from evenhand.guard import Guard

Client = TypeVar("Client", bound=openai.OpenAI | openai.AsyncOpenAI)
_OF_THE_OLD_BODY = ("content-length", "content-encoding", "transfer-encoding")


def wrap(client: Client, guard: Guard | None = None) -> Client:
    """A copy of an `OpenAI` or `AsyncOpenAI` client, whose completions and responses are guarded."""
    inner = getattr(client, "_client", None)
    if not isinstance(client, openai.OpenAI | openai.AsyncOpenAI):
        raise EvenhandError(f"Expected an openai.OpenAI or openai.AsyncOpenAI client, not {type(client).__name__}.")
    if not isinstance(inner, httpx2.Client | httpx2.AsyncClient):
        raise EvenhandError("The client's http_client should be one from httpx2, as it is by default.")
    # The client's own HTTP client still does the sending, with its proxies, certificates and hooks.
    kind = httpx2.Client if isinstance(inner, httpx2.Client) else httpx2.AsyncClient
    transport = _Transport(inner, guard or Guard())
    outer: Any = kind(transport=transport, headers=inner.headers, params=inner.params, trust_env=False)
    return cast(Client, client.copy(http_client=outer))


class _Call:
    """The steps of one guarded call. Any of them may run models, and none waits on the network."""

    def __init__(self, guard: Guard, history: History, protocol: WireProtocol, request: httpx2.Request) -> None:
        options = read_options(request.headers, allow_modes=True)
        self._exchange = Exchange(guard, protocol, request.content, options, history)
        self.request = httpx2.Request(
            request.method,
            request.url,
            headers=_without(request.headers, TRACE, MODES, *_OF_THE_OLD_BODY),
            content=self._exchange.prepare(),
            extensions=request.extensions,
        )
        self.streams = self._exchange.streams
        self.relay = protocol.relay(self._exchange)

    def whole(self, response: httpx2.Response) -> httpx2.Response:
        if not response.is_success:
            self._exchange.review.give_up("there was no reply")
            return self.answer(response, content=response.content)
        self._exchange.read_reply(response.content)
        self._observe()
        return self.answer(response, content=self._exchange.reply())

    def answer(self, response: httpx2.Response, **body: Any) -> httpx2.Response:
        headers = [*_without(response.headers, SUMMARY, *_OF_THE_OLD_BODY), (SUMMARY, self._exchange.trace().summary())]
        return httpx2.Response(response.status_code, headers=headers, **body)

    def step(self, piece: bytes | None) -> bytes:
        """What the client may read after this piece of the stream. None is its end."""
        try:
            if piece is not None:
                self.relay.feed(piece)
            if piece is None or self.relay.over:
                self.relay.end()
                self._observe()
                self.relay.last(self._exchange.full_trace() if self._exchange.wants_trace else None)
        except Problem as problem:
            self.relay.fail(problem)
            self.relay.over = True
        return self.relay.take()

    def _observe(self) -> None:
        # With no logs or metrics here, only a trace could show the result.
        if not self._exchange.wants_trace:
            self._exchange.review.give_up("no trace was asked for")
        elif self._exchange.review.awaits_observing:
            self._exchange.review.observe()


class _Stream(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    def __init__(self, call: _Call, response: httpx2.Response) -> None:
        self._call = call
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        for piece in self._response.iter_bytes():
            yield self._call.step(piece)
            if self._call.relay.over:
                return
        yield self._call.step(None)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._response.aiter_bytes():
            yield await to_thread.run_sync(self._call.step, piece)
            if self._call.relay.over:
                return
        yield await to_thread.run_sync(self._call.step, None)

    def close(self) -> None:
        self._response.close()

    async def aclose(self) -> None:
        await self._response.aclose()


class _Transport(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def __init__(self, inner: Any, guard: Guard) -> None:
        self._inner = inner
        self._guard = guard
        self._history = History()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if isinstance(protocol := self._protocol_of(request), str):
            return _with_summary(self._inner.send(request, stream=True), protocol)
        call = _Call(self._guard, self._history, protocol, request)
        response = self._inner.send(call.request, stream=call.streams)
        if call.streams and response.is_success:
            return call.answer(response, stream=_Stream(call, response))
        response.read()
        return call.whole(response)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if isinstance(protocol := self._protocol_of(request), str):
            return _with_summary(await self._inner.send(request, stream=True), protocol)
        call = await to_thread.run_sync(_Call, self._guard, self._history, protocol, request)
        response = await self._inner.send(call.request, stream=call.streams)
        if call.streams and response.is_success:
            return call.answer(response, stream=_Stream(call, response))
        await response.aread()
        return await to_thread.run_sync(call.whole, response)

    def close(self) -> None:
        self._inner.close()

    async def aclose(self) -> None:
        await self._inner.aclose()

    def _protocol_of(self, request: httpx2.Request) -> WireProtocol | str:
        """Or, for a route that is not guarded, the summary to report."""
        modes = modes_of(self._guard.settings, read_options(request.headers, allow_modes=True))
        route = route_of(request.method, request.url.path, request.url.query.decode(), modes["mask"] == "enforce")
        if route.guarded:
            return route.protocol
        has_body = (
            request.headers.get("content-length", "0") not in ("0", "2") or "transfer-encoding" in request.headers
        )
        refuse_unchecked(self._guard.settings, unchecked := unchecked_stages(modes, route.unread() if has_body else {}))
        return unchecked.summary() or UNGUARDED


def _with_summary(response: httpx2.Response, summary: str) -> httpx2.Response:
    response.headers[SUMMARY] = summary
    return response


def _without(headers: httpx2.Headers, *names: str) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.multi_items() if name not in names]
