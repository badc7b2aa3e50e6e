"""Findings at their lines and columns, and the comment that silences one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.lint.sources import Source
from evenhand.stages.review.results import Revision

_IGNORE = re.compile(r"<!--\s*evenhand-ignore\b[^>\n]*-->(?P<space>\s*)")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Finding:
    """Lines and columns count from 1, in characters. In Word, a line is a paragraph."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    kind: str
    category: str | None
    text: str
    reason: str
    suggestion: str | None

    @property
    def message(self) -> str:
        suggestion = f" Suggestion: {self.suggestion}" if self.suggestion else ""
        return " ".join(f"{self.kind}: {self.reason}.{suggestion}".split())

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.message}"


def placed(source: Source, revisions: Sequence[Revision]) -> list[tuple[Finding, Revision]]:
    """Those that no comment silences."""
    lines = [0, *(each.end() for each in _LINE_END.finditer(source.text))]
    spans = [source.prose.original(each.start, each.end) for each in revisions]
    silenced = _silenced(source.text, spans, lines)

    def place(offset: int) -> tuple[int, int]:
        line = bisect_right(lines, offset)
        return line, offset - lines[line - 1] + 1

    found = []
    for number, (each, (start, end)) in enumerate(zip(revisions, spans, strict=True)):
        suggestion = each.replacement if each.outcome in ("rewritten", "removed") else None
        if number not in silenced:
            where = source.path.as_posix(), *place(start), *place(end)
            found.append((Finding(*where, each.kind, each.category, each.text, each.reason, suggestion), each))
    return found


def _silenced(text: str, spans: Sequence[tuple[int, int]], lines: Sequence[int]) -> set[int]:
    """A comment silences the finding before it on its line, or else the first on the line where the text goes on."""
    starts, silenced = [start for start, _ in spans], set()
    for comment in _IGNORE.finditer(text):
        line_start = lines[bisect_right(lines, comment.start()) - 1]
        after = bisect_right(starts, comment.start())
        goes_on = comment.end() if not text[line_start : comment.start()].strip() else comment.start("space")
        if after and spans[after - 1][1] > line_start:
            silenced.add(after - 1)
        elif after < len(starts) and bisect_right(lines, starts[after]) == bisect_right(lines, goes_on):
            silenced.add(after)
    return silenced
