"""The one place where text is changed. Every character outside an edit survives."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Span = tuple[int, int]
# The units in which two versions of a text are compared.
DIFF_TOKEN = re.compile(r"\w+|\s+|.")


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    replacement: str = ""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for edit in sorted(edits):
        if not position <= edit.start <= edit.end <= len(text):
            raise ValueError(f"edit {edit.start}:{edit.end} overlaps another or lies outside the text")
        pieces += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join([*pieces, text[position:]])


class Spans:
    """A set of character positions, held as sorted spans that do not touch."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            elif start < end:
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[Span]:
        return zip(self._starts, self._ends, strict=True)

    def __contains__(self, position: int) -> bool:
        index = bisect_right(self._starts, position) - 1
        return index >= 0 and position < self._ends[index]

    def within(self, start: int, end: int) -> list[Span]:
        """The parts of these spans that lie between two positions."""
        found = slice(bisect_right(self._ends, start), bisect_left(self._starts, end))
        return [(max(a, start), min(b, end)) for a, b in zip(self._starts[found], self._ends[found], strict=True)]

    def blank(self, text: str, filler: str = " ") -> str:
        """The text with these spans overwritten, so that offsets still hold."""
        return apply_edits(text, (Edit(a, b, filler * (b - a)) for a, b in self)) if self._starts else text


def original_span(edits: Iterable[Edit], start: int, end: int) -> Span:
    """Where a span of the edited text stood before the edits."""
    start_shift = end_shift = shift = 0
    for edit in sorted(edits):
        edited_start = edit.start - shift
        shift += edit.end - edit.start - len(edit.replacement)
        if edited_start <= start:
            start_shift = shift
        if edited_start < end:
            end_shift = shift
    return max(0, start + start_shift), end + end_shift
