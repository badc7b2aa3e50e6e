"""Cutting a text into pieces that can be judged, as it arrives.

Each cut depends only on the text before it and the next character that is not a space,
so the pieces are the same however it arrives.
"""

import re

from evenhand.text.literals import VERBATIM_TAGS
from evenhand.text.sentences import sentences

_LONGEST = 2000
_BREAK = re.compile(r"\n|[.!?…][\"'”’)\]*_]{0,4}[ \t]+(?=\S)")
_CLOSED = re.compile(
    rf"<({VERBATIM_TAGS})\b.*?</\1>|`[^`]*`|“[^“”]*”|«[^«»]*»|(?<!\w)\"(?=\S)[^\"]*\""
    r"|(?<![\w'’])['‘](?=\w)[^‘]{1,400}?(?<=\S)['’](?!\w)",
    re.DOTALL,
)
_OPENS = re.compile(r"[`“«]|<(?:code|kbd|samp|tt|q)>(?! (?:tag|element))|(?<!\w)\"(?=\S)|(?<![\w'’])['‘](?=[A-Z])")
_BARE_MARKER = re.compile(r"\W*\w{1,3}\.[*_]* +")
_WHOLE_LINE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?:```|~~~|[>|{]|\[[{\"])")
_NEVER_WRAPS = re.compile(r"[ \t]*#|.*```|[-+=]{3}")
_FINISHED = re.compile(r"[.!?…:;{}>|][\"'”’)\]*_]*$")
_WRAP_WIDTH = 50
_DANGLING = re.compile(r"(?:,|\b(?:a|an|the|are|is|too|to|of|and|that|so|at|in|for))$")


class Cutter:
    """A piece is a sentence or a line, with the space after it. A quotation is never cut open."""

    def __init__(self) -> None:
        self._held = ""

    def feed(self, text: str) -> list[str]:
        held, start, pieces = self._held + text, 0, []
        while length := _first_cut(held[start : start + _LONGEST + 1]):
            pieces.append(held[start : start + length])
            start += length
        self._held = held[start:]
        return pieces

    def close(self) -> list[str]:
        held, self._held = self._held, ""
        return [held] if held else []


def _first_cut(text: str) -> int | None:
    for match in _BREAK.finditer(text, 0, _LONGEST):
        head, following = text[: match.end()], text[match.end() : match.end() + 1]
        if match[0] != "\n":
            if _ends_sentence(head, following):
                return match.end()
        elif not _may_wrap(head):
            return match.end()
        else:
            rest = text[match.end() :]
            next_line = rest.lstrip(" \t")
            if not next_line and len(text) <= _LONGEST:
                return None
            if not _wraps(head, next_line[:1], indented=next_line != rest):
                return match.end()
    if len(text) > _LONGEST:
        return text.rfind(" ", _LONGEST // 2, _LONGEST) + 1 or _LONGEST
    return None


def _is_open(text: str) -> bool:
    return bool(_OPENS.search(_CLOSED.sub(" ", text)))


def _ends_sentence(head: str, following: str) -> bool:
    if _WHOLE_LINE.match(head) or (_BARE_MARKER.fullmatch(head) and head.lstrip("#*_ \t")[:1].isdigit()):
        return False
    # Without its marks, since the splitter does not look past "**" or a closing quotation mark.
    bare = head.rstrip(" \t\"'”’)]*_")[-40:]
    if _is_open(head) or (following.islower() and head.rstrip()[-1] not in ".!?"):
        return False
    probe = re.sub(r"[^\w.!?' ]", " ", bare) + " " + (following if following.isalnum() else "A")
    return sentences(probe + "x")[-1][0] == len(probe) - 1


def _last_line(head: str) -> str:
    return head[:-1].rpartition("\n")[2].rstrip()


def _may_wrap(head: str) -> bool:
    line = _last_line(head)
    if not line or _WHOLE_LINE.match(line) or _NEVER_WRAPS.match(line):
        return False
    return not _FINISHED.search(line) or _is_open(head)


def _wraps(head: str, following: str, indented: bool) -> bool:
    """Whether the next line goes on with the same sentence or quotation."""
    line = _last_line(head)
    if following.isalpha() and (_DANGLING.search(line) or _is_open(head)):
        return True
    if indented:
        return following.islower() or (following.isalpha() and len(line) >= _WRAP_WIDTH)
    return following.islower() and len(line) >= _WRAP_WIDTH
