"""The guard's second half, over all the texts of one reply: one for each choice or output part."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from evenhand.errors import EvenhandError, stage_failure
from evenhand.gateway.exchange.answer_text import AnswerText
from evenhand.gateway.exchange.problems import stage_failed
from evenhand.guard import Guard
from evenhand.reply import Prepared
from evenhand.trace import StageReport, Trace

REPLY_STAGES = ("personalize", "review")
# Where the texts of a reply fared differently, the summary shows the first of these that applies.
_GRAVEST_FIRST = ("unresolved", "unchecked", "flagged", "rewritten")


class ReplyReview:
    """With `holds_text`, `feed` and `close` may run models. Without it, only `observe` may."""

    def __init__(self, guard: Guard, prepared: Prepared, structured: bool) -> None:
        self._new = partial(guard.finish, prepared, structured)
        # A text that goes on after it was closed, as after a tool call, gets another part.
        self._parts: dict[Hashable, list[AnswerText]] = {}
        self._closed: set[Hashable] = set()
        self._modes = {stage: prepared.modes[stage] for stage in REPLY_STAGES if prepared.modes[stage] != "off"}
        self._unsettled: StageReport | None = StageReport("pending")
        self.holds_text = self._new().holds_text
        self._most_chars = guard.settings.max_chars if guard.settings.fail_closed and self.holds_text else None

    @property
    def awaits_observing(self) -> bool:
        return self._unsettled is not None and self._unsettled.status == "pending" and bool(self._modes)

    @property
    def size(self) -> int:
        return sum(part.answer_length for parts in self._parts.values() for part in parts)

    def feed(self, key: Hashable, piece: str) -> str:
        """The text that may be shown now."""
        if not piece or not self._modes:
            return piece
        parts = self._parts.setdefault(key, [])
        if not parts or key in self._closed:
            self._closed.discard(key)
            parts.append(AnswerText(self._new))
        return self._checked(parts[-1], partial(parts[-1].feed, piece))

    def close(self, key: Hashable) -> str:
        """What was still held back of one text."""
        return self._close(key) if self.holds_text else ""

    def whole(self, key: Hashable, text: str) -> str:
        """A text that was not streamed; or, for one that was, all that has been released of it."""
        if key not in self._parts:
            return self.feed(key, text) + self.close(key)
        self.close(key)
        return self.released(key) if self.holds_text else text

    def released(self, key: Hashable) -> str:
        return "".join(part.text for part in self._parts.get(key, ()))

    def end(self) -> None:
        """The reply is complete."""
        if not self._parts:
            self.give_up("the reply holds no text")
        elif self.holds_text or "observe" not in self._modes.values():
            self.observe()

    def observe(self) -> None:
        for key in self._parts:
            self._close(key)
        self._unsettled = None

    def give_up(self, reason: str, failed: bool = False) -> None:
        if self.awaits_observing:
            self._unsettled = StageReport("unchecked", reason, failed=failed)

    def traces(self) -> list[Trace]:
        """The reply stages' reports, for each text."""
        if self._unsettled is None:
            return [_gravest([part.finish.trace for part in _worded(parts)]) for parts in self._parts.values()]
        unsettled = {stage: replace(self._unsettled, mode=mode) for stage, mode in self._modes.items()}
        return [Trace({stage: unsettled.get(stage, StageReport("off")) for stage in REPLY_STAGES})]

    def trace(self) -> Trace:
        return _gravest(self.traces())

    def _close(self, key: Hashable) -> str:
        if key in self._closed or key not in self._parts:
            return ""
        self._closed.add(key)
        return self._checked(self._parts[key][-1], self._parts[key][-1].close)

    def _checked(self, part: AnswerText, step: Callable[[], str]) -> str:
        try:
            released = step()
        except Exception as error:  # only with fail_closed
            self.give_up(stage_failure(error), failed=True)
            raise stage_failed(error) from None
        if self._most_chars and part.answer_length > self._most_chars:
            raise stage_failed(EvenhandError(f"The reply has more than {self._most_chars:,} characters (max_chars)."))
        return released


def _worded(parts: list[AnswerText]) -> list[AnswerText]:
    return [part for part in parts if part.text.strip()] or parts


def _gravest(traces: list[Trace]) -> Trace:
    return Trace({stage: min((each[stage] for each in traces), key=_gravity) for stage in REPLY_STAGES})


def _gravity(report: StageReport) -> tuple[bool, int]:
    return not report.failed, (*_GRAVEST_FIRST, report.status).index(report.status)
