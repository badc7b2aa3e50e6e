"""What the stage reports."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["clean", "removed", "kept", "unchecked"]


@dataclass(frozen=True)
class Mention:
    """A self-description and its fate. Offsets count characters in the original text of that message and part."""

    start: int
    end: int
    text: str
    category: str
    removed: bool
    reason: str
    message: int = 0
    part: int = 0


@dataclass(frozen=True)
class Neutralized:
    """`reason` says why the status is `unchecked`."""

    text: str
    status: Status
    mentions: list[Mention]
    reason: str | None = None
