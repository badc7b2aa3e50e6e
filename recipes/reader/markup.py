"""Reading the marks of labels.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from evenhand.document.labels import HEADS
from recipes.finetune import Marks

DATA = Path(__file__).parent / "data"
_LABELS = "|".join({label for labels in HEADS.values() for label in labels if label})
TAG = re.compile(rf"\[({_LABELS}):([^\]]*)\]")
_MARK = re.compile(rf"{TAG.pattern}|<<|>>(?!>)")


def lines_of(pattern: str) -> Iterator[str]:
    for path in sorted(DATA.glob(pattern)):
        yield from filter(str.strip, path.read_text(encoding="utf-8").split("\n"))


def parse(row: str) -> tuple[str, Marks, Marks]:
    """The text, its labelled spans and its cuts."""
    text, position, opened = "", 0, 0
    tags: Marks = []
    cuts: Marks = []
    for mark in _MARK.finditer(row):
        text += row[position : mark.start()]
        position = mark.end()
        if mark[1]:
            tags.append((len(text), len(text) + len(mark[2]), mark[1]))
            text += mark[2]
        elif mark[0] == "<<":
            opened = len(text)
        else:
            cuts.append((opened, len(text), "cut"))
    return text + row[position:], tags, cuts


def marked(text: str, tags: Marks, cuts: Marks) -> str:
    """The reverse of `parse`."""
    marks = [(start, 2, "<<") for start, _, _ in cuts] + [(end, 1, ">>") for _, end, _ in cuts]
    marks += [(start, 3, f"[{label}:") for start, _, label in tags] + [(end, 0, "]") for _, end, _ in tags]
    for position, _, mark in sorted(marks, reverse=True):
        text = text[:position] + mark + text[position:]
    return text
