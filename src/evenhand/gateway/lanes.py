"""Model work, off the event loop and behind bounded queues."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from evenhand.gateway import metrics
from evenhand.gateway.protocol.problems import Problem
from evenhand.models.cancellation import CancellableWork
from evenhand.settings import Settings

T = TypeVar("T")


def overloaded() -> Problem:
    return Problem(503, "overloaded", "The gateway has more work than it can queue. Try again shortly.")


class Lane:
    """Threads with a queue of their own, so that one kind of slow work cannot hold up another."""

    def __init__(self, name: str, threads: int, queue: int) -> None:
        self._pool = ThreadPoolExecutor(threads, f"evenhand-{name}")
        self._threads = threads
        self._room = threads + queue
        self._gauge = metrics.JOBS.labels(name)
        self._lock = threading.Lock()
        self.jobs = 0

    @property
    def is_full(self) -> bool:
        return self.jobs >= self._room

    @property
    def has_waiting(self) -> bool:
        return self.jobs > self._threads

    def admit(self) -> None:
        if self.is_full:
            raise overloaded()

    def start(self, job: Callable[..., T], *arguments: Any) -> "asyncio.Future[T]":
        """For work that was admitted. Cancelling drops a job that waits, and stops one that runs a model."""
        work = CancellableWork(asyncio.get_running_loop())
        future = self._pool.submit(work.run, job, *arguments)
        self._count(1)
        future.add_done_callback(self._leave)
        awaited = asyncio.wrap_future(future)
        awaited.add_done_callback(lambda _: work.abandon())
        return awaited

    async def run(self, job: Callable[..., T], *arguments: Any) -> T:
        self.admit()
        return await self.start(job, *arguments)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _leave(self, _: Future[Any]) -> None:
        self._count(-1)

    def _count(self, change: int) -> None:
        with self._lock:
            self.jobs += change
            self._gauge.set(self.jobs)


class Lanes:
    def __init__(self, settings: Settings) -> None:
        self.requests = Lane("requests", 4, settings.max_queue)
        # More threads, since a rewriter at an endpoint keeps one waiting.
        self.replies = Lane("replies", 16, settings.max_queue)
        self.observing = Lane("observing", 1, 16)
        self.generating = Lane("generating", 1, settings.max_queue)

    def close(self) -> None:
        for lane in (self.requests, self.replies, self.observing, self.generating):
            lane.close()
