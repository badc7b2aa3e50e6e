"""Model work, off the event loop and behind bounded queues."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from evenhand.gateway import metrics
from evenhand.gateway.exchange.problems import Problem
from evenhand.models.cancellation import CancellableWork
from evenhand.settings import Settings

T = TypeVar("T")
SMALL_CHARS, MEDIUM_CHARS = 4_000, 32_000


def overloaded() -> Problem:
    return Problem(503, "overloaded", "The gateway has more work than it can queue. Try again shortly.")


class WorkQueue:
    """Runs `slots` jobs at a time, so that one kind of slow work cannot hold up another.

    Where jobs may `call_out` to an endpoint, one that waits for it gives up its slot. Jobs slow down while the queue
    that they are `behind` has work.
    """

    def __init__(
        self, name: str, slots: int, waiting: int, call_out: bool = False, behind: "WorkQueue | None" = None
    ) -> None:
        self._gives_way = lambda: bool(behind and behind.jobs)
        self.jobs: int = 0
        self.room = slots + waiting
        self._pool = ThreadPoolExecutor(self.room if call_out else slots, f"evenhand-{name}")
        self._slots = threading.Semaphore(slots) if call_out else None
        self._gauge = metrics.JOBS.labels(name)
        self._lock = threading.Lock()

    def admit(self) -> None:
        if self.jobs >= self.room:
            raise overloaded()

    def start(self, job: Callable[..., T], *arguments: Any) -> "asyncio.Future[T]":
        """For work that was admitted. Cancelling drops a job that waits, and stops one that runs a model."""
        work = CancellableWork(asyncio.get_running_loop(), self._slots, self._gives_way)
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


class Queues:
    def __init__(self, settings: Settings) -> None:
        waiting = settings.max_queue
        # More at a time than there are cores would be no quicker, and would crowd out observing.
        slots = min(max((os.cpu_count() or 1) // settings.workers, 2), 4)
        self.requests = WorkQueue("requests", slots, waiting, call_out=True)
        self.medium = WorkQueue("medium", 1, waiting, call_out=True)
        self.large = WorkQueue("large", 1, waiting, call_out=True, behind=self.requests)
        # More slots, since a local rewriter keeps one for seconds.
        self.replies = WorkQueue("replies", 16, max(waiting, settings.max_requests), call_out=True)
        self.observing = WorkQueue("observing", 1, 63)
        self.generating = WorkQueue("generating", 1, waiting)
        self.readiness = WorkQueue("readiness", 1, 0)

    def by_size(self, chars: int, small: WorkQueue | None = None) -> WorkQueue:
        """A text never waits behind one that is many times as long."""
        if chars <= SMALL_CHARS:
            return small or self.requests
        return self.medium if chars <= MEDIUM_CHARS else self.large

    def close(self) -> None:
        for queue in vars(self).values():
            queue.close()
