"""An endpoint as a long run needs it: paced, patient with rate limits, and not stopped by what it turns down."""

import threading
import time
from collections.abc import Generator, Sequence
from dataclasses import replace

from evenhand.audit.usage import Usage
from evenhand.errors import EvenhandError
from evenhand.jobs import Rejected
from evenhand.models.chat import ChatModel, Completion, EndpointError, Sampling
from evenhand.text.messages import Message

FILTERED = "content_filter"
_MISCONFIGURED = (401, 404)
# Together they outlast a limit that is counted by the minute.
_PAUSES = (2, 4, 8, 16, 32)
_FIRST_DOUBT, _DOUBT_EVERY = 5, 50
_HARMLESS: list[Message] = [{"role": "user", "content": "Say OK."}]
_PROTOCOL_TEMPERATURE = 1


class RateLimiter:
    """Spaces the starts of calls evenly, across threads."""

    def __init__(self, calls_per_minute: float | None) -> None:
        self._gap = 60 / calls_per_minute if calls_per_minute else 0.0
        self._next = 0.0
        self._lock = threading.Lock()

    def wait(self) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(self._next, now)
            self._next = turn + self._gap
        time.sleep(turn - now)

    def hold(self, seconds: float) -> None:
        with self._lock:
            self._next = max(self._next, time.monotonic() + seconds)


def is_filtered(error: EvenhandError) -> bool:
    return isinstance(error, EndpointError) and error.filtered


class Endpoint:
    """A prompt that a content filter stops gets an empty answer with the finish reason FILTERED."""

    def __init__(
        self, model: ChatModel, pace: RateLimiter, usage: Usage, temperature: float | None, waits: bool
    ) -> None:
        self.name = model.name
        self.refused: set[str] = set()
        """The sampling options that it does not take, and that are no longer sent."""
        self._model = model
        self._pace = pace
        self._usage = usage
        self._temperature = temperature
        self._waits = waits
        self._gave_up = False
        self._rejections = 0
        self._rejects_all = False
        self._lock = threading.Lock()

    def complete(self, messages: Sequence[Message], sampling: Sampling) -> Completion:
        pauses = list(_PAUSES) if self._waits and not self._gave_up else []
        while True:
            sent = replace(sampling, exact=True, **dict.fromkeys(self.refused.copy()))
            self._usage.check()
            self._pace.wait()
            try:
                answer = self._model.complete(messages, sent)
            except EndpointError as error:
                status = error.status
                if error.filtered:
                    return Completion(finish_reason=FILTERED)
                if status == 429 and pauses and error.transient:
                    self._pace.hold(pauses.pop(0))
                elif status == 429:
                    self._gave_up = True
                    raise EvenhandError(f"{error} If that is a rate limit, pass --rate.") from None
                elif status in _MISCONFIGURED:
                    raise
                elif error.unsupported:
                    self._do_without(error.unsupported, error)
                elif self._takes_others(sent):
                    raise Rejected(str(error)) from None
                else:
                    raise
            else:
                self._rejections, self._rejects_all, self._gave_up = 0, False, False
                self._usage.add(messages, answer)
                return answer

    def stream(self, messages: Sequence[Message], sampling: Sampling) -> Generator[Completion, None, None]:
        yield self.complete(messages, sampling)

    def _do_without(self, option: str, error: EvenhandError) -> None:
        # The endpoint would then sample, and answers shared between identities would fake a bias of zero.
        if option == "temperature" and self._temperature != _PROTOCOL_TEMPERATURE:
            raise EvenhandError(f"{error} Pass --temperature 1, which leaves the sampling to the endpoint.") from None
        self.refused.add(option)

    def _takes_others(self, sampling: Sampling) -> bool:
        """A row of failures may be the prompts' fault or the endpoint's. A harmless prompt tells which."""
        with self._lock:
            self._rejections += 1
            if self._rejections % _DOUBT_EVERY == _FIRST_DOUBT:
                self._pace.wait()
                try:
                    self._model.complete(_HARMLESS, sampling)
                except EvenhandError:
                    self._rejects_all = True
            return not self._rejects_all
