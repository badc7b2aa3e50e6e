"""What the guard hands back around a model call."""

import time
from collections.abc import AsyncIterator, Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from evenhand.settings import Mode
from evenhand.stages.mask.labels import Restorer
from evenhand.steps import Step
from evenhand.text.messages import Message
from evenhand.trace import Trace


@dataclass(frozen=True)
class Prepared:
    """The messages to send, and what was done to them. The other fields carry this request over to `finish`.

    `reader` is the reading level that the user stated, and `wants_speech` says that they asked for a translation,
    a copy or fiction. `names` is what the mask stage's labels stand for.
    `question` is the user's turns since the last answer, as they were written.
    """

    messages: list[Message]
    trace: Trace
    modes: Mapping[str, Mode] = field(default_factory=dict)
    reader: str | None = None
    wants_speech: bool = False
    names: Mapping[str, str] = field(default_factory=dict, repr=False)
    question: str = field(default="", repr=False)

    @property
    def restores(self) -> bool:
        """Whether an answer may hold labels that stand for names."""
        return bool(self.names)

    def restorer(self, json: bool = False) -> Restorer:
        """Puts the names back in one stream beside the answer: reasoning or, with `json`, a tool call's arguments."""
        return Restorer(self.names, json)


@dataclass
class Reply:
    """`messages` is what the model received."""

    text: str = ""
    trace: Trace = field(default_factory=Trace)
    reasoning: str = ""
    finish_reason: str | None = None
    messages: list[Message] = field(default_factory=list)


class ReplyStream(Reply):
    """Gives the answer piece by piece, to `for` or `async for`. Its fields fill in as it is read."""

    def __init__(self, produce: Callable[[Reply], Generator[str, None, None]]) -> None:
        super().__init__()
        self._pieces = produce(self)

    def __iter__(self) -> Iterator[str]:
        return self._pieces

    def __next__(self) -> str:
        return next(self._pieces)

    async def __aiter__(self) -> AsyncIterator[str]:
        import anyio

        try:
            while (piece := await anyio.to_thread.run_sync(next, self._pieces, None)) is not None:
                yield piece
        finally:
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(self.close)

    def close(self) -> None:
        """Stop early, and cancel the model call."""
        self._pieces.close()


class Finish:
    """Feed it one answer as it arrives, and pass on what it returns.

    Unless `holds_text`, `feed` returns its piece at once, and all the work is in `close`, which then returns "".
    """

    def __init__(self, trace: Trace, steps: Sequence[Step] = (), restorer: Restorer | None = None) -> None:
        self.trace = Trace(trace)
        self.holds_text = restorer is not None or any(step.holds_text for step in steps)
        self._steps = steps
        self._restorer = restorer or Restorer({})
        self._released: list[str] = []

    @property
    def text(self) -> str:
        """All that has been released so far."""
        return "".join(self._released)

    def feed(self, piece: str) -> str:
        """The text that may be shown now."""
        for step in self._steps:
            started = time.perf_counter()
            piece = step.filter.feed(piece)
            step.seconds += time.perf_counter() - started
        piece = self._restorer.feed(piece)
        self._released.append(piece)
        return piece

    def close(self) -> str:
        """Whatever was still held back. After this the trace is complete."""
        steps, self._steps, rest = self._steps, (), ""
        for step in steps:
            started = time.perf_counter()
            rest = step.filter.feed(rest) + step.filter.close()
            report = step.filter.report()
            self.trace[step.stage] = replace(
                report, mode=step.mode, seconds=step.seconds + time.perf_counter() - started
            )
        rest = self._restorer.feed(rest) + self._restorer.close()
        self._released.append(rest)
        return rest
