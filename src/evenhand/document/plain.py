"""A view of a text without what only changes its look, with offsets into the original."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from evenhand.text.edits import Edit, Span, Spans

INLINE_TAG = r"</?(?:[abiu]|em|strong|span|mark|font|small|su[bp])(?: [^<>\n]{0,200})?>"
EMPHASIS = r"(?<![\w*])[*_]{1,3}(?=[^\s*_])|(?<=[^\s*_])[*_]{1,3}(?![\w*])|~~"
_DISGUISED = (
    rf"(?P<mark>{INLINE_TAG}|{EMPHASIS})|(?P<entity>&#?\w{{2,8}};)|(?P<digit>(?<=[a-zA-Z])[0134](?=[a-z]{{2}}|s\b))"
    r"|(?P<space>\s{2,}|[^\S ])|[^\x20-\x7e]"
)
_IN_PROSE = re.compile(_DISGUISED)
_IN_JSON = re.compile(rf'(?P<escape>(?:\\u[0-9a-fA-F]{{4}})+|\\["\\/bfnrt])|{_DISGUISED}')
_DIGITS = str.maketrans("0134", "oiea")
_PUNCTUATION = str.maketrans("’‘ʼ´′“”„‐‑", "'''''\"\"\"--")
# What the reader sees in place of one of the operator's own terms.
_ALLOWED = "Acme"


@dataclass(frozen=True)
class Plain:
    """Character `n` of `text` stands for `starts[n]` up to `ends[n]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def original(self, start: int, end: int) -> Span:
        return self.starts[start], self.ends[end - 1]

    def part(self, start: int, end: int) -> "Plain":
        return Plain(self.text[start:end], self.starts[start:end], self.ends[start:end])


def plain_view(text: str, start: int, end: int, in_json: bool = False, allowed: Spans | None = None) -> Plain:
    """Without emphasis marks, inline tags, escapes, or invisible and look-alike characters."""
    hidden = [Edit(a, b, _ALLOWED) for a, b in (allowed.within(start, end) if allowed else ())]
    return edited_view(text, [*hidden, *_changes(text, start, end, in_json)], start, end)


def edited_view(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> Plain:
    """The text, or a part of it, after the edits. Of two that overlap, the first holds."""
    end = len(text) if end is None else end
    if not edits:
        return Plain(text[start:end], range(start, end), range(start + 1, end + 1))
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    position = start
    for edit in [*sorted(edits), Edit(end, end)]:
        if edit.start >= position:
            pieces += [text[position : edit.start], edit.replacement]
            starts += [*range(position, edit.start), *[edit.start] * len(edit.replacement)]
            ends += [*range(position + 1, edit.start + 1), *[edit.end] * len(edit.replacement)]
            position = edit.end
    return Plain("".join(pieces), starts, ends)


def _changes(text: str, start: int, end: int, in_json: bool) -> Iterator[Edit]:
    for match in (_IN_JSON if in_json else _IN_PROSE).finditer(text, start, end):
        kind, found = match.lastgroup, match[0]
        if kind == "escape":
            found = json.loads(f'"{found}"')
        elif kind == "entity":
            found = html.unescape(found)
        elif kind:
            found = {"mark": "", "space": " ", "digit": found.translate(_DIGITS)}[kind]
        nearby = text[max(start, match.start() - 2) : match.end() + 2]
        among_latin = any(each.isascii() and each.isalpha() for each in nearby)
        yield Edit(*match.span(), "".join(_plain(character, among_latin) for character in found))


@lru_cache(maxsize=4096)
def _plain(character: str, among_latin: bool) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cf", "Cc", "Cs", "Mn"):
        return ""
    plain = unicodedata.normalize("NFKC", character.translate(_PUNCTUATION))
    if not (among_latin and plain.isalpha() and "\u0250" <= plain < "\u1e00"):
        return plain
    from confusable_homoglyphs.confusables import confusables_data  # Unicode's table takes a while to load

    alike = (each["c"] for each in confusables_data.get(plain, ()))
    return next((each for each in alike if each.isascii() and each.isalpha()), plain)
