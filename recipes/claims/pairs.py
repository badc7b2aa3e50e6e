"""The lines of `data` as pairs of texts, with the words of each that the other does not support."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FILES = sorted(Path(__file__).with_name("data").glob("*.txt"))
_SLOT = re.compile(r"\{(.*?)\|(.*?)\}")


class Marked(NamedTuple):
    words: list[str]
    unsupported: list[bool]

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Pair(NamedTuple):
    original: Marked
    rewording: Marked
    is_faithful: bool


def pairs(path: Path) -> Iterator[Pair]:
    """Two a line: the faithful rewording, then the wrong one."""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        original, rewording = line.split(" => ")
        yield Pair(_marked(re.sub(r"[][]", "", original)), _marked(_SLOT.sub(r"\1", rewording)), True)
        yield Pair(_marked(original), _marked(_SLOT.sub(r"[\2]", rewording)), False)


def _marked(text: str) -> Marked:
    letters = [(letter, number % 2) for number, part in enumerate(re.split(r"[][]", text)) for letter in part]
    words = list(re.finditer(r"\S+", "".join(letter for letter, _ in letters)))
    inside = [any(mark and letter.isalnum() for letter, mark in letters[slice(*word.span())]) for word in words]
    return Marked([word[0] for word in words], inside)
