"""Reading Markdown piece by piece, for the sentences that are the writer's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.checks.offensive import has_rude_word
from evenhand.stages.review.code import continues_code, is_code_line
from evenhand.stages.review.pieces import Cutter
from evenhand.stages.review.regions import Regions
from evenhand.text.edits import Span
from evenhand.text.literals import VERBATIM_TAGS, literals

_NOT_PROSE = re.compile(r"[ \t]*(?:(?:[-*+] +)?>|\[[^\]\n]+\]: )")
_BOLD_LABEL = re.compile(r"(\*\*|__)[\w ]{1,30}(?::\1|\1:) +(?=[A-Z]|(?:\S+ ){3})")
_ITEM = re.compile(r"[ \t]*(?:[-*+•]|\d{1,3}[.)]) ")
_INDENTED = re.compile(r" {4}|\t")
_MARKERS = re.compile(rf"\s*(?:(?:[-*+•]|\d{{1,3}}[.)]|#{{1,6}}|\[[ xX]\]) +|<(?!(?:{VERBATIM_TAGS})\b)\w[^<>]*>)*")
_CLOSING_TAGS = re.compile(rf"(?:\s*</(?!(?:{VERBATIM_TAGS})>)\w+>){{0,5}}\s*$")
_CELL = re.compile(r"[^|]+")


@dataclass(frozen=True)
class Sentence:
    """`lead_in` is the line that introduces its list or paragraph, such as "Common myths include:"."""

    start: int
    end: int
    text: str
    lead_in: str = ""


@dataclass(frozen=True)
class Piece:
    start: int
    text: str
    sentences: list[Sentence]


class ProseReader:
    def __init__(self) -> None:
        self._cutter = Cutter()
        self._position = 0
        self._at_line_start = True
        self._regions = Regions()
        self._skips_line = False
        self._after_blank = True
        self._in_list = False
        self._in_indented_code = False
        self._in_bare_code = False
        self._lead_in = ""
        self._is_led_in = False  # inside the block that the lead-in introduces

    def feed(self, text: str) -> list[Piece]:
        return [self._read(piece) for piece in self._cutter.feed(text)]

    def close(self) -> list[Piece]:
        return [self._read(piece) for piece in self._cutter.close()]

    def _read(self, text: str) -> Piece:
        was_open = self._regions.is_open
        if was_open:
            self._skips_line = False
        elif self._at_line_start:
            self._skips_line = self._start_line(text)
        # A quotation mark or a tag in a line of code opens nothing.
        is_code = not was_open and (self._in_bare_code or self._in_indented_code) and "```" not in text
        start, end = (0, 0) if is_code else self._regions.outside(text)
        found = [] if self._skips_line else list(self._sentences(text[start:end], self._position + start))
        if was_open or self._regions.is_open:
            self._lead_in, self._is_led_in = "", False
        elif found and not self._lead_in and text.rstrip("*_ \r\n").endswith(":"):
            self._lead_in = found[-1].text
        piece = Piece(self._position, text, found)
        self._position += len(text)
        self._at_line_start = text.endswith("\n")
        return piece

    def _start_line(self, line: str) -> bool:
        """Whether the line is something other than the writer's prose."""
        after_blank, self._after_blank = self._after_blank, not line.strip()
        if self._after_blank:
            return True
        is_item, is_indented = bool(_ITEM.match(line)), bool(_INDENTED.match(line))
        if self._is_led_in and not is_item and not is_indented and (after_blank or self._in_list):
            self._lead_in = ""
        self._is_led_in = bool(self._lead_in)
        self._in_list = is_item or (self._in_list and line[0].isspace())
        self._in_indented_code = is_indented and not self._in_list and (after_blank or self._in_indented_code)
        goes_on = self._in_bare_code and continues_code(line) and (line[0].isspace() or not after_blank)
        self._in_bare_code = goes_on or is_code_line(line)
        return self._in_indented_code or self._in_bare_code or bool(_NOT_PROSE.match(line))

    def _sentences(self, text: str, offset: int) -> Iterator[Sentence]:
        is_row = text.lstrip().startswith("|")
        cells = [cell.span() for cell in _CELL.finditer(literals(text).blank(text))] if is_row else [(0, len(text))]
        for cell in cells:
            start, end = _inside_markup(text, *cell)
            if (label := _BOLD_LABEL.match(text, start, end)) and not has_rude_word(label[0]):
                start = label.end()
            sentence = text[start:end]
            if any(map(str.isalpha, literals(sentence).blank(sentence))):
                yield Sentence(offset + start, offset + end, sentence, self._lead_in)


def read_prose(text: str) -> list[Sentence]:
    reader = ProseReader()
    return [sentence for piece in reader.feed(text) + reader.close() for sentence in piece.sentences]


def _inside_markup(text: str, start: int, end: int) -> Span:
    """The span without list marks, tags, and emphasis that opens before it or closes after it."""
    if markers := _MARKERS.match(text, start, end):
        start = markers.end()
    end = start + len(text[start:end].rstrip())
    if end > start and text[end - 1] == ">" and (tags := _CLOSING_TAGS.search(text, start, end)):
        end = tags.start()
    body = text[start:end]
    inner = body.strip("*_")
    if inner and "*" not in inner and "_" not in inner:
        start += len(body) - len(body.lstrip("*_"))
        end = start + len(inner)
    return start, end
