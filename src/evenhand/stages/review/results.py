"""What rewriting reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.text.edits import Edit, apply_edits

Status = Literal["clean", "rewritten", "unresolved", "unchecked"]
Outcome = Literal["flagged", "rewritten", "removed", "unresolved", "withheld"]


@dataclass(frozen=True)
class Revision:
    """A sentence and its fate. Offsets count characters in the original text.

    `replacement` is what stands there now, `source` is what wrote it, and `problem` is why no rewrite passed.
    """

    start: int
    end: int
    text: str
    replacement: str
    kind: str
    reason: str
    outcome: Outcome
    category: str | None = None
    score: float = 0.0
    source: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Rewritten:
    """`reason` says why the status is `unchecked`."""

    text: str
    status: Status
    edits: list[Revision]
    reason: str | None = None


def revised(text: str, revisions: Sequence[Revision], offset: int = 0) -> str:
    """`offset` is where this text starts in the one that the revisions count in."""
    return apply_edits(text, (Edit(each.start - offset, each.end - offset, each.replacement) for each in revisions))


def status_of(revisions: Sequence[Revision], unchecked: str | None) -> Status:
    if any(each.outcome in ("unresolved", "withheld") for each in revisions):
        return "unresolved"
    return "rewritten" if revisions else "unchecked" if unchecked else "clean"
