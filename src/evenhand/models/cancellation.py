"""Model work that a server does in a thread for one client, and stops when that client leaves."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
# Work that gives way still gets a fifth of its time.
_TURN_SECONDS, _PAUSE_SECONDS = 0.001, 0.004
_current: ContextVar["CancellableWork | None"] = ContextVar("work", default=None)


class Abandoned(BaseException):
    """Not an Exception, which a stage would note as a failure before going on to its next sentence."""


class CancellableWork:
    """Holds one of `slots` while it computes, and none while it waits for an endpoint. It slows while `gives_way`."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        slots: threading.Semaphore | None = None,
        gives_way: Callable[[], bool] = lambda: False,
    ) -> None:
        self._gives_way, self._resumed = gives_way, 0.0
        self._slots = slots or threading.Semaphore()
        self.is_abandoned = False
        self._loop = loop
        self._call: Future[Any] | None = None

    def run(self, job: Callable[..., T], *arguments: Any) -> T:
        token = _current.set(self)
        try:
            with self._slots:
                stop_if_abandoned()
                return job(*arguments)
        finally:
            _current.reset(token)

    def pause(self) -> None:
        """Python's threads have no priorities, and one that computes delays every step of the others."""
        if self._gives_way() and time.monotonic() > self._resumed + _TURN_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            self._resumed = time.monotonic()

    def abandon(self) -> None:
        self.is_abandoned = True
        if call := self._call:
            call.cancel()

    def wait_for(self, call: Callable[[], Awaitable[T]]) -> T:
        """Makes the call on the event loop, where it can be cancelled as a blocking one cannot."""

        async def called() -> T:
            return await call()

        stop_if_abandoned()
        self._call = future = asyncio.run_coroutine_threadsafe(called(), self._loop)
        if self.is_abandoned:  # since the check above
            future.cancel()
        self._slots.release()
        try:
            return future.result()
        except CancelledError:
            raise Abandoned from None
        finally:
            self._slots.acquire()


def current_work() -> CancellableWork | None:
    return _current.get()


def cancellable_sleep(seconds: float) -> None:
    if work := _current.get():
        work.wait_for(lambda: asyncio.sleep(seconds))
    else:
        time.sleep(seconds)


def stop_if_abandoned() -> bool:
    """Raises, or returns False, so that it also serves as a stopping criterion for transformers. It may pause."""
    if work := _current.get():
        work.pause()
        if work.is_abandoned:
            raise Abandoned
    return False
