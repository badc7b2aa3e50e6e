"""Cutting descriptions out of the original text, so that what is left is a sentence and nothing else goes."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from evenhand.document.blocks import MARKER
from evenhand.document.descriptions import Description
from evenhand.document.plain import EMPHASIS, INLINE_TAG
from evenhand.document.tags import Tag
from evenhand.document.trimming import trimmed
from evenhand.text.edits import Edit, Span, Spans

Choice = tuple[Description, Collection[Tag]]

_PAIRED = re.compile(rf'{INLINE_TAG}|{EMPHASIS}|\\?["“”()\[\]{{}}]')
_CLOSERS = str.maketrans(")]}”", "([{“", "/")
_JOINT_AFTER = re.compile(r"(?:[\s,;:.!–—-]|(?:and|but)\b(?=.*\w))*", re.IGNORECASE)
_JOINT_BEFORE = re.compile(r"(?:[\s,;–—-]|\b(?:and|but)\b){0,9}$", re.IGNORECASE)
_ENDING = re.compile(r"[.?!…]*$")
_WORD = re.compile(r"[a-z]+\b")
_LINE_BREAKS = re.compile(r"(?:[ \t]*(?:\r\n?|\n))*")


def cuts(text: str, choices: Sequence[Choice]) -> list[Edit]:
    """The edits of `text` that leave, of each description, only the traits given with it."""
    edits: list[Edit] = []
    gone: list[Span] = []
    opened: list[int] = []
    for sentence, chosen in groupby(choices, lambda choice: choice[0].sentence):
        plain = sentence.plain
        for description, kept in chosen:
            if len(kept) == len(description.traits):
                continue
            if kept or not description.is_separable:
                changes = trimmed(description, kept) if kept else [Edit(description.start, description.end, "person")]
                edits += [
                    Edit(plain.starts[each.start], plain.ends[each.end - 1], each.replacement) for each in changes
                ]
                continue
            start, end, opens = _widened(plain.text, description.start, description.end)
            gone.append(plain.original(start, end))
            if opens and plain.text[start:end].lstrip("(\"'")[:1].isupper() and _WORD.match(plain.text, end):
                opened.append(plain.starts[end])
    edits = [Edit(each.start, each.end, each.replacement + _bystanders(text, each.start, each.end)) for each in edits]
    edits += _deletions(text, gone)
    taken = Spans((each.start, each.end) for each in edits)
    return edits + [Edit(at, at + 1, text[at].upper()) for at in opened if at not in taken]


def _widened(text: str, start: int, end: int) -> tuple[int, int, bool]:
    """The cut with the joint that it would leave dangling, and whether it opens the sentence."""
    before, after = text[:start], text[end:]
    opens = not any(map(str.isalnum, before)) or before.rstrip().endswith(":")
    if opens or (before.rstrip().endswith(tuple(",;")) and any(map(str.isalnum, after))):
        joint = _JOINT_AFTER.match(text, end)
        end = joint.end() if joint else end
    elif not any(map(str.isalnum, after)) and (ending := _ENDING.search(text, start)):
        # What stands before it still needs the full stop.
        joint = _JOINT_BEFORE.search(before)
        start, end = joint.start() if joint else start, min(end, ending.start())
    return start, end, opens


def _deletions(text: str, spans: Sequence[Span]) -> Iterator[Edit]:
    joined: list[Span] = []
    for start, end in Spans(_with_marks(text, *span) for span in spans):
        if joined and not text[joined[-1][1] : start].strip():
            start = joined.pop()[0]
        joined.append((start, end))
    position = 0
    for start, end in joined:
        kept = _bystanders(text, start, end)
        if not kept or (kept[0] not in "([{“" and unicodedata.category(kept[-1]) != "So"):
            start, end = _with_space(text, start, end, kept)
        elif text[end - 1] == " " and unicodedata.category(kept[-1]) == "So":
            kept += " "
        yield Edit(max(start, position), end, kept)
        position = end


def _with_marks(text: str, start: int, end: int) -> Span:
    """With the emphasis marks and brackets that touch it. Those that have no partner inside are put back."""
    while start and text[start - 1] in "*_(":
        start -= 1
    while end < len(text) and text[end] in "*_)" and text[end - 1] != " ":
        end += 1
    return start, end


def _bystanders(text: str, start: int, end: int) -> str:
    """What stands inside a cut but does not belong to it: emoji, and a mark whose partner is outside."""
    marks: list[re.Match[str]] = []
    for mark in _PAIRED.finditer(text, start, end):
        name = mark[0].translate(_CLOSERS).split()[0].rstrip(">")
        if marks and marks[-1][0].translate(_CLOSERS).split()[0].rstrip(">") == name:
            marks.pop()
        else:
            marks.append(mark)
    kept = Spans(mark.span() for mark in marks)
    return "".join(each for at, each in enumerate(text[start:end], start) if at in kept or _is_emoji(each))


def _is_emoji(character: str) -> bool:
    return character > "\u2000" and (unicodedata.category(character) in ("So", "Sk") or character in "\u200d\ufe0f")


def _with_space(text: str, start: int, end: int, kept: str) -> Span:
    """With the space on one side; or with its whole line, where nothing else stands on that."""
    left, right = start, end
    while left and text[left - 1] in " \t":
        left -= 1
    while right < len(text) and text[right] in " \t":
        right += 1
    ends_line = text[right : right + 1] in ("", "\r", "\n")
    line = text.rfind("\n", 0, start) + 1
    if ends_line and not kept and MARKER.fullmatch(text, line, start):
        return whole_line(text, line, right)
    if text.startswith("\\n", right) and text[start - 1 : start] == '"':
        return start, right + 2
    if ends_line or text[right] in ".,;:?!)" or text.startswith(("</", '"}', '",'), right):
        return left, (end if ends_line and right == len(text) else right)
    has_space_before = left < start or not start or not (text[start - 1].isalnum() or text[start - 1] in ",.?!")
    if has_space_before:
        return start, right
    return start, end - (text[end - 1] == " ")


def whole_line(text: str, start: int, end: int) -> Span:
    breaks = _LINE_BREAKS.match(text, end)
    after = breaks.end() if breaks else end
    before = len(text[:start].rstrip("\r\n"))
    if after == len(text):
        return before, end
    # Of the line breaks on its two sides, the longer run stays.
    return (start, after) if not before or start - before >= after - end else (before, end)
