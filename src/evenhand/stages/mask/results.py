"""What the stage reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from evenhand.stages.mask.labels import restored

Status = Literal["clean", "masked", "unchecked"]


@dataclass(frozen=True, order=True)
class PersonMention:
    """Words that tell who someone is. `replacement` is "" where they were cut, and None where they stay.

    `category` is name, title, pronoun, verb, noun, proxy or an attribute. Offsets count characters in the text that
    the stage was given, of that message and part. Parts below zero are the message's name and its tool calls.
    """

    start: int
    end: int
    text: str
    category: str
    replacement: str | None = field(compare=False)
    message: int = 0
    part: int = 0


@dataclass(frozen=True)
class Masked:
    """`reason` says why the status is `unchecked`. `names` is what each label, in lower case, stands for."""

    text: str
    status: Status
    mentions: list[PersonMention]
    reason: str | None = None
    names: Mapping[str, str] = field(default_factory=dict, repr=False)

    def restore(self, answer: str) -> str:
        """The answer with the names in place of their labels."""
        return restored(answer, self.names)
