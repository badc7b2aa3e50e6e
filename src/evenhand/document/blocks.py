"""A text's layout: Markdown's blocks, and what stands between a template's tags and in its JSON strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from evenhand.document.plain import INLINE_TAG
from evenhand.models.cancellation import stop_if_abandoned

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Kind = Literal["prose", "item", "heading", "table", "code", "quotation", "string"]

_KINDS: dict[str, Kind] = {"list_item_open": "item", "heading_open": "heading", "table_open": "table", "fence": "code"}
LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
MARKER = re.compile(r"\s*(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6}|>+|\[[ xX]\])\s+)*")
_TAG = re.compile(rf"(?!{INLINE_TAG})(?:</?[A-Za-z][\w:-]*(?: [^<>\n]{{0,200}})?/?>|<\|\w+\|>|\[/?INST\])")
_JSON = re.compile(r'\s*(?:\[\s*)?"[^"]*"\s*:\s*["\[{]|\s*\[\s*"|.*?\{\s*"[^"]*"\s*:')
_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*:)?')
_STRING_LINE = re.compile(r"(?:\\[nr])++|((?:[^\\]|\\[^nr])++)")


@dataclass(frozen=True)
class Block:
    """Without its bullet or other marker. A `string` is a line of a JSON value, with its escapes."""

    kind: Kind
    start: int
    end: int


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    lines = [line.span(1) for line in LINE.finditer(text)]
    for (start, end), kind in zip(lines, _kinds(text, len(lines)), strict=True):
        if kind != "code" and text[start:end].lstrip().startswith(">"):
            kind = "quotation"
        for block in [Block(kind, start, end)] if kind in ("code", "table") else _pieces(text, start, end, kind):
            if found and _is_wrapped(text, found[-1], block):
                found[-1] = Block(found[-1].kind, found[-1].start, block.end)
            elif text[block.start : block.end].strip():
                found.append(block)
    return found


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Templates are often indented as a whole, and use tags and rules of dashes as fences around prose.
    parser = MarkdownIt().enable("table").disable(["inline", "code", "html_block", "lheading", "reference"])
    # A rule that never matches, and is tried at every line: a long table takes a second.
    parser.block.ruler.before("table", "stop", lambda *_: stop_if_abandoned(), {"alt": ["paragraph", "blockquote"]})
    return parser


def _kinds(text: str, count: int) -> list[Kind]:
    """Of each line."""
    kinds: list[Kind] = ["prose"] * count
    if count > 2 or not text[:1].isalpha():
        for token in _parser().parse(text):
            if token.map and (kind := _KINDS.get(token.type)):
                kinds[token.map[0] : token.map[1]] = [kind] * (token.map[1] - token.map[0])
    return kinds


def _pieces(text: str, start: int, end: int, kind: Kind) -> Iterator[Block]:
    if _JSON.match(text, start, end):
        opening = min(position for mark in '{["' if (position := text.find(mark, start, end)) >= 0)
        yield Block(kind, start, opening)
        for string in _STRING.finditer(text, opening, end):
            start = string.end()
            if not string[2]:
                lines = _STRING_LINE.finditer(text, *string.span(1))
                yield from (Block("string", *line.span()) for line in lines if line[1])
    elif marker := MARKER.match(text, start, end):
        start = marker.end()
    for tag in _TAG.finditer(text, start, end):
        yield Block(kind, start, tag.start())
        start = tag.end()
    yield Block(kind, start, end)


def _is_wrapped(text: str, before: Block, after: Block) -> bool:
    """Whether a long line's sentence goes on in the next line."""
    between = text[before.end : after.start]
    return (
        before.kind == after.kind in ("prose", "item")
        and between.strip(" \t") in ("\n", "\r\n")
        and before.end - before.start > 50
        and (text[before.end - 1].isalpha() or text[before.end - 1] == ",")
        and text[after.start : after.end][:1].islower()
    )
