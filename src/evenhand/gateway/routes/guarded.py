"""One guarded call: through the guard, to the upstream, and back to the client."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from starlette.types import Send

from evenhand.gateway.exchange.events import EventReader
from evenhand.gateway.exchange.failures import raise_reported
from evenhand.gateway.exchange.options import Options
from evenhand.gateway.exchange.problems import Problem, invalid_reply
from evenhand.gateway.exchange.relay import Relay
from evenhand.gateway.record import RequestRecord
from evenhand.gateway.routes.sending import JSON, Sender
from evenhand.gateway.service import LARGE_BODY, Service
from evenhand.gateway.upstream import UpstreamReply, UpstreamRequest


class GuardedCall:
    def __init__(self, service: Service, record: RequestRecord, send: Send) -> None:
        self._service = service
        self._record = record
        self._sender = Sender(send, service.keys, record.protocol)

    async def run(self, request: UpstreamRequest, options: Options) -> None:
        service, policy = self._service, self._record.policy
        self._exchange, body = await service.prepare(policy, request.protocol, request.body, options)
        review = self._exchange.review
        headers = [*(each for each in request.headers if each[0] != JSON[0]), JSON]
        try:
            if review.holds_text:
                # Refused before the upstream is paid, and never once a reply has begun.
                service.queues.replies.admit()
            async with policy.upstream.open(replace(request, headers=headers, body=body)) as reply:
                await self._answer(reply)
            await service.observe(policy, review)
        finally:
            review.give_up("the reply was not complete")
            self._record.trace = self._exchange.trace()

    async def _answer(self, reply: UpstreamReply) -> None:
        if reply.status >= 400:
            self._exchange.review.give_up("there was no reply")
            self._record.trace = self._exchange.trace()
            await self._sender.error(reply)
        elif reply.status >= 300:
            # A client that followed it would reach the model without the guard.
            raise Problem(502, "upstream_invalid", "The upstream answered with a redirect. Set base_url to its target.")
        elif not self._exchange.streams:
            await self._whole(reply)
        else:
            if self._exchange.protocol.relay.reader is EventReader:
                reply, is_stream = await reply.sniffed()
                if not is_stream:
                    raise_reported(await reply.read())
                    raise invalid_reply()
            await self._stream(reply)

    async def _whole(self, reply: UpstreamReply) -> None:
        exchange, raw = self._exchange, await reply.read()
        await self._step(exchange.read_reply, raw)
        if exchange.wants_trace:
            await self._service.observe(self._record.policy, exchange.review, is_awaited=True)
        self._record.trace = exchange.trace()
        await self._sender.whole(reply, exchange.reply())

    async def _stream(self, reply: UpstreamReply) -> None:
        exchange, relay = self._exchange, self._exchange.protocol.relay(self._exchange)
        self._record.trace = exchange.trace()
        self._record.failure = relay.failure
        await self._sender.start_events(reply, relay.content_type)
        try:
            await self._relay(reply, relay)
            if exchange.wants_trace:
                await self._service.observe(self._record.policy, exchange.review, is_awaited=True)
            relay.last(exchange.full_trace() if exchange.wants_trace else None)
        except Problem as problem:
            self._record.failed(problem)
            exchange.review.give_up("the reply was not complete")
            relay.fail(problem)
        await self._sender.events(relay.take(), last=True)
        if not self._record.error:
            # Read to the end, or the connection could not be used again.
            with suppress(TimeoutError, Problem):
                async with asyncio.timeout(1):
                    await reply.read()

    async def _relay(self, reply: UpstreamReply, relay: Relay) -> None:
        async for piece in reply.pieces:
            await self._step(relay.feed, piece)
            if relay.over:
                break
            await self._sender.events(relay.take())
        await self._step(relay.end)
        if relay.upstream_failed:
            self._record.failed(Problem(502, "upstream_error", "The upstream reported an error."))
        elif self._exchange.wants_trace:
            await self._sender.events(relay.take())

    async def _step(self, step: Callable[..., None], *data: bytes) -> None:
        if self._exchange.review.holds_text or sum(map(len, data)) > LARGE_BODY:
            await self._service.queues.replies.start(step, *data)
        else:
            step(*data)
