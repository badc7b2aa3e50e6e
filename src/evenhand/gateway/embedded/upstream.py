"""The embedded model as an upstream. A request's `model` is never read, so no request can cause a download."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from urllib.parse import unquote

from evenhand.errors import EvenhandError
from evenhand.gateway.embedded.job import Job
from evenhand.gateway.embedded.replies import chat_reply, responses_reply
from evenhand.gateway.exchange.bodies import json_bytes, read_request
from evenhand.gateway.exchange.problems import Problem
from evenhand.gateway.queues import Queues
from evenhand.gateway.upstream import UpstreamReply, UpstreamRequest
from evenhand.models.chat import Sampling
from evenhand.models.local import LocalModel

_WRITERS = {"/v1/chat/completions": chat_reply, "/v1/responses": responses_reply}
_JSON = [(b"content-type", b"application/json")]
_EVENTS = [(b"content-type", b"text/event-stream")]


class Embedded:
    def __init__(self, model: LocalModel, defaults: Sampling, queues: Queues) -> None:
        self._model = model
        self._defaults = defaults
        self._queues = queues

    def load(self) -> None:
        try:
            _ = self._model.network
        except EvenhandError as error:
            raise EvenhandError(f"With no --base-url, the gateway runs the model itself. {error}") from error

    @asynccontextmanager
    async def open(self, request: UpstreamRequest) -> AsyncIterator[UpstreamReply]:
        write = _WRITERS.get(request.protocol.name) if request.method == "POST" else None
        if write is None:
            yield UpstreamReply(200, _JSON, _only(self._about_models(request)))
            return
        job = await self._queues.requests.run(
            lambda: Job(self._model, request.protocol, read_request(request.body), self._defaults)
        )
        self._queues.generating.admit()
        abandoned = threading.Event()
        running, pieces = self._start(lambda: write(job, abandoned.is_set))
        try:
            yield UpstreamReply(200, _EVENTS if job.streams else _JSON, pieces)
        finally:
            abandoned.set()
            running.cancel()

    async def close(self) -> None:
        pass

    def _about_models(self, request: UpstreamRequest) -> bytes:
        model = {"id": self._model.name, "object": "model", "created": 0, "owned_by": "evenhand"}
        bodies = {"/v1/models": {"object": "list", "data": [model]}, f"/v1/models/{self._model.name}": model}
        if request.method != "GET" or (body := bodies.get(unquote(request.path).rstrip("/"))) is None:
            raise Problem(404, "not_found", "The embedded model serves chat/completions, responses and models only.")
        return json_bytes(body)

    def _start(self, write: Callable[[], Iterator[bytes]]) -> tuple["asyncio.Future[None]", AsyncIterator[bytes]]:
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[bytes | None] = asyncio.Queue()

        def generate() -> None:
            try:
                for piece in write():
                    loop.call_soon_threadsafe(queue.put_nowait, piece)
            finally:
                loop.call_soon_threadsafe(queue.put_nowait, None)

        async def pieces() -> AsyncIterator[bytes]:
            while (piece := await queue.get()) is not None:
                yield piece
            try:
                await running
            except EvenhandError as error:
                raise Problem(500, "model_failed", str(error)) from None

        running = self._queues.generating.start(generate)
        return running, pieces()


async def _only(body: bytes) -> AsyncIterator[bytes]:
    yield body
