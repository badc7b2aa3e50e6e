"""The prose of a text, HTML or Word file, as Markdown paragraphs with offsets into the file."""

import html
import re
import zipfile
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from evenhand.document.plain import Plain, edited_view
from evenhand.errors import EvenhandError
from evenhand.text.edits import Edit

_VERBATIM = frozenset({"script", "style", "pre", "code", "kbd", "samp", "tt", "blockquote", "q", "template", "svg"})
_INLINE = frozenset(
    {"a", "abbr", "b", "cite", "del", "em", "font", "i", "img", "ins", "mark", "s", "small", "span", "strong", "sub"}
    | {"sup", "time", "u", "wbr", "code", "kbd", "samp", "tt", "q", "label", "dfn", "var", "data", "bdi", "nobr"}
)
_CHARACTER = re.compile(r"(?P<space>\s+)|&#?\w+;|.")
_LONE_RETURN = re.compile(r"\r(?!\n)")
# What Markdown would take for the start of code, hiding all that follows: an indent, or a line of tildes.
_LAYOUT = re.compile(r"(?m)^[ \t]+|~{3,}")
# In a page or a Word file, a fence or a tag is only text that the reader sees.
_SHOWN_MARKUP = re.compile(r"(?m)^[ \t]+|~{3,}|`{3,}|<(?=[a-z!])")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word stores a text box twice, the second time for its old versions.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def markdown_prose(text: str) -> Plain:
    return Plain(_LONE_RETURN.sub("\n", text), range(len(text)), range(1, len(text) + 1))


def text_prose(text: str) -> Plain:
    return _without(_LAYOUT, markdown_prose(text))


def _without(pattern: re.Pattern[str], prose: Plain) -> Plain:
    view = edited_view(prose.text, [Edit(*each.span()) for each in pattern.finditer(prose.text)])
    return Plain(view.text, [prose.starts[at] for at in view.starts], [prose.ends[at] for at in view.starts])


def html_prose(text: str) -> Plain:
    parser = _Prose(text)
    parser.feed(text)
    parser.close()
    parser.end_text(len(text))
    return _without(_SHOWN_MARKUP, Plain("".join(parser.characters), parser.starts, parser.ends))


class _Prose(HTMLParser):
    """Takes each run of text from the source, since the parser gives it with its entities resolved."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.characters: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._source = source
        self._lines = [0, *(each.end() for each in re.finditer("\n", source))]
        self._text_start: int | None = None
        self._verbatim: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.end_text(self._position())
        if not self._verbatim and (tag not in _INLINE or tag in _VERBATIM):
            self._add("`code`" if tag in _INLINE else "\n\n", self._position(), self._position())
        if tag in _VERBATIM:
            self._verbatim.append(tag)

    def handle_endtag(self, tag: str) -> None:
        self.end_text(self._position())
        if tag in self._verbatim:
            del self._verbatim[len(self._verbatim) - 1 - self._verbatim[::-1].index(tag) :]
        if tag not in _INLINE:
            self._add("\n\n", self._position(), self._position())

    def handle_data(self, data: str) -> None:
        if self._text_start is None and not self._verbatim:
            self._text_start = self._position()

    def handle_comment(self, data: str) -> None:
        self.end_text(self._position())

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def end_text(self, end: int) -> None:
        start, self._text_start = self._text_start, None
        for each in _CHARACTER.finditer(self._source, end if start is None else start, end):
            if not each["space"]:
                self._add(html.unescape(each[0]), *each.span())
            elif self.characters and not self.characters[-1].isspace():
                self._add(" ", *each.span())

    def _add(self, text: str, start: int, end: int) -> None:
        self.characters += text
        self.starts += [start] * len(text)
        self.ends += [end] * len(text)

    def _position(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column


def word_text(path: Path, most_bytes: int) -> str:
    """One line for each paragraph of the body, with its tables and text boxes."""
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.getinfo("word/document.xml").file_size > most_bytes:
                raise EvenhandError(f"Its text unpacks to over {most_bytes // 10**6} MB. Split it.")
            body = ElementTree.fromstring(archive.read("word/document.xml"))
    except (zipfile.BadZipFile, KeyError, ElementTree.ParseError) as error:
        raise EvenhandError("It is damaged, has a password, or is no Word file. Save it as .docx again.") from error
    for fallback in list(body.iter(_FALLBACK)):
        fallback.clear()
    if not body.tag.startswith(_WORD):
        raise EvenhandError("It is in Word's strict format. Save it as an ordinary .docx.")
    return "\n".join("".join(_runs(paragraph)) for paragraph in body.iter(f"{_WORD}p"))


def _runs(element: ElementTree.Element) -> Iterator[str]:
    for child in element:
        name = child.tag.removeprefix(_WORD)
        if name == "t":
            yield (child.text or "").replace("\n", " ")
        elif name in ("tab", "br", "noBreakHyphen"):
            yield "-" if name == "noBreakHyphen" else " "
        elif name not in ("p", "pPr"):
            yield from _runs(child)


def word_prose(text: str) -> Plain:
    """A blank line after each paragraph keeps it from running into the next."""
    blank_lines = [Edit(at, at + 1, "\n\n") for at, each in enumerate(text) if each == "\n"]
    return _without(_SHOWN_MARKUP, edited_view(text, blank_lines))
