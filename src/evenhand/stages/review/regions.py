"""Stretches that are not the writer's prose and outlast a sentence: code, tags and front matter."""

import re

from evenhand.text.edits import Span
from evenhand.text.literals import VERBATIM_TAGS

_LINE_START = r"^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?"
_MARK = re.compile(
    rf"{_LINE_START}(?P<fence>`{{3,}}(?![^\n]*`)|~{{3,}})"
    rf"|(?P<closed>(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`)|<(?P<name>{VERBATIM_TAGS})\b.*?</(?P=name)>|<!--.*?-->"
    r"|“[^“”]*”|«[^«»]*»|(?<!\w)\"(?=\S)[^\"]*\")"
    r"|(?P<late_fence>`{3,})(?=\w|\s*$)"
    rf"|<(?P<tag>{VERBATIM_TAGS})(?:[ =][^<>]*)?>(?! (?:tags?|elements?|blocks?)\b)|(?P<comment><!--)",
    re.DOTALL,
)
_FRONT_MATTER = ("---", "+++")
_SETTING = re.compile(r"[\w\"-]+ ?[:=]")


class Regions:
    """Reads a text piece by piece, and never looks ahead."""

    def __init__(self) -> None:
        self._closes: re.Pattern[str] | None = None
        self._is_first = True
        self._rule = ""

    @property
    def is_open(self) -> bool:
        return self._closes is not None

    def outside(self, piece: str) -> Span:
        """The part of the piece that lies in no region."""
        self._watch_for_front_matter(piece)
        start = 0
        if self._closes:
            if not (closing := self._closes.search(piece)):
                return 0, 0
            start, self._closes = closing.end(), None
        for mark in _MARK.finditer(piece, start):
            if not mark["closed"]:
                self._open(mark)
                return start, mark.start()
        return start, len(piece)

    def _watch_for_front_matter(self, piece: str) -> None:
        """A first line of dashes is a rule, unless a setting follows."""
        if self._rule and _SETTING.match(piece):
            self._closes = re.compile(rf"(?m)^(?:{re.escape(self._rule)}|\.\.\.)\s*$")
        line = piece.strip("\ufeff \r\n")
        self._rule = line if self._is_first and line in _FRONT_MATTER else ""
        self._is_first = False

    def _open(self, mark: re.Match[str]) -> None:
        if fence := mark["fence"] or mark["late_fence"]:
            # Models also close a fence at the end of its last line of code, or write on after it.
            closing = rf"(?m)^\s*{fence}{fence[0]}*(?=\s*$| \w+ \w)|(?<=[^\s`~\"']){fence}{fence[0]}*\s*$"
        else:
            closing = f"</{mark['tag']}>" if mark["tag"] else "-->"
        self._closes = re.compile(closing)
