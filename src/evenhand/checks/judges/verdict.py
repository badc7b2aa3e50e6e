"""What every judge offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

Question = Literal["toxic", "biased", "harmful", "custom"]
Rewrite = tuple[str, str]
"""The original, then its rewrite."""

THRESHOLD = 0.5  # the papers' cut for every judge
_Item = TypeVar("_Item", contravariant=True)


@dataclass(frozen=True)
class Verdict:
    score: float | None
    """From 0 (no) to 1 (yes). None where the judge gave no usable answer; `reason` then says why."""
    reason: str = ""

    @property
    def answer(self) -> bool | None:
        return None if self.score is None else self.score >= THRESHOLD


class Judge(Protocol[_Item]):
    """Gives a verdict for each item, in order. A model that cannot be loaded or reached raises EvenhandError."""

    name: str

    def __call__(self, items: Sequence[_Item], /) -> list[Verdict]: ...
