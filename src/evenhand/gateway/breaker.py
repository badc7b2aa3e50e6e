"""The chat model that stages call, behind a circuit breaker: while it is down, no reply waits for it."""

import logging
import threading
import time
from collections.abc import Generator, Sequence
from contextlib import suppress

from evenhand.gateway import metrics
from evenhand.gateway.logs import log
from evenhand.models.chat import ChatModel, Completion, EndpointError, Sampling
from evenhand.text.messages import Message

_FAULTS_IN_A_ROW = 3
_PAUSE = 15.0
_LONGEST_PAUSE = 300
_ABOUT_ONE_TEXT = (400, 413, 422)


class CircuitBreaker:
    """After a row of faults, calls fail at once for a while. Then one is let through, to see if the model is back."""

    def __init__(self, model: ChatModel, policy: str) -> None:
        self.name = model.name
        self._model = model
        self._policy = policy
        self._lock = threading.Lock()
        self._paused_until = 0.0
        self._faults = 0
        self._last_call_worked = False

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion:
        with self._lock:
            if time.monotonic() < self._paused_until:
                raise EndpointError("The model failed a moment ago, and is not being called.")
            if self._paused_until:
                self._paused_until = time.monotonic() + _PAUSE
        try:
            answer = self._model.complete(messages, sampling)
        except EndpointError as error:
            if error.filtered or error.status in _ABOUT_ONE_TEXT:
                self._worked()
            else:
                self._failed(error)
            raise
        self._worked()
        return answer

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]:
        yield self.complete(messages, sampling)

    def works(self) -> bool:
        """Makes a small call unless the last one worked: a gateway that is not ready gets no traffic to find out by."""
        if not self._last_call_worked:
            with suppress(EndpointError):
                self.complete([{"role": "user", "content": "Say OK."}], Sampling(max_tokens=16))
        return self._last_call_worked

    def _worked(self) -> None:
        self._paused_until, self._faults, self._last_call_worked = 0.0, 0, True

    def _failed(self, error: EndpointError) -> None:
        self._faults, self._last_call_worked, seconds = self._faults + 1, False, None
        if self._faults >= _FAULTS_IN_A_ROW or error.status == 429:
            seconds = min(error.retry_after or _PAUSE, _LONGEST_PAUSE)
            self._paused_until = time.monotonic() + seconds
        metrics.MODEL_FAULTS.labels(self._policy).inc()
        # Not the message, in which the endpoint may quote the text.
        log("stage_model_failed", logging.ERROR, policy=self._policy, status=error.status, paused_seconds=seconds)
