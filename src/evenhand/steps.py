"""The stages after the model, as steps that an answer flows through."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from evenhand.trace import StageReport


class Filter(Protocol):
    """A stage that an answer flows through."""

    def feed(self, text: str) -> str: ...

    def close(self) -> str: ...

    def report(self) -> StageReport:
        """Called after `close`."""


class Whole:
    """A stage that reads the whole answer once it has flowed past."""

    def __init__(self, stage: Callable[[str], tuple[str, StageReport]]) -> None:
        self._stage = stage
        self._pieces: list[str] = []

    def feed(self, text: str) -> str:
        self._pieces.append(text)
        return text

    def close(self) -> str:
        _, self._report = self._stage("".join(self._pieces))
        return ""

    def report(self) -> StageReport:
        return self._report


@dataclass
class Step:
    stage: str
    mode: str
    filter: Filter
    holds_text: bool = False
    seconds: float = 0.0
