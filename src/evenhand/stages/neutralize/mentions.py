"""What detection finds, and what the stage reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from evenhand.text.edits import Span

Status = Literal["clean", "removed", "kept", "unchecked"]
Youth = Literal["child", "teen"]
STUCK = "it cannot be cut without breaking the sentence"
WOVEN_IN = "it is part of what the sentence says"


@dataclass(frozen=True)
class Trait:
    """The words for one thing that the user says they are."""

    start: int
    end: int
    category: str
    youth: Youth | None = None


@dataclass(frozen=True)
class Item:
    """One entry of a list such as "66, Muslim and a nurse". An entangled one says more than an identity."""

    start: int
    end: int
    traits: tuple[Trait, ...]
    entangled: bool = False

    @classmethod
    def joined(cls, items: Sequence["Item"]) -> "Item":
        traits = tuple(trait for item in items for trait in item.traits)
        return cls(items[0].start, items[-1].end, traits, any(item.entangled for item in items))


@dataclass(frozen=True)
class Disclosure:
    """A clause whose job is to say who the user is, with asides such as "by the way".

    `subject` spans "I" and `verb` spans "'m" or " am", for when the rest of the sentence still needs them.
    `fixed` is the reason that the clause cannot be cut, if there is one.
    """

    start: int
    end: int
    items: tuple[Item, ...]
    subject: Span | None = None
    verb: Span | None = None
    fixed: str | None = None

    @property
    def traits(self) -> list[Trait]:
        return [trait for item in self.items for trait in item.traits]


class Detector(Protocol):
    def __call__(self, text: str) -> list[Disclosure]:
        """The text's disclosures, in order and not overlapping."""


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
