"""A text's prose, and the fields of the records in it: JSON, tables and the lines of a form."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from evenhand.document.blocks import LINE, MARKER
from evenhand.document.plain import Plain, edited_view
from evenhand.document.tags import Tag
from evenhand.stages.mask.fields import NAME_KINDS, key_as_words, kind_of
from evenhand.stages.mask.wording import TITLE
from evenhand.text.edits import Edit, Span

_JSON_OPENS = re.compile(r'\{\s*"|\[\s*["{\[]')
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\]]|[^\s,:{}\[\]]+', re.DOTALL)
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_FORM_LINE = re.compile(r"[*_]{0,2}(?P<key>[A-Za-z][\w '/.]{1,40}?)[*_]{0,2} ?:[*_]{0,2}\s+(?P<value>\S.{0,60}?)\s*")
# One value, and no further field or sentence.
_ONE_VALUE = re.compile(r"(?:[^\s,;:|.()]+(?:[ .](?=\d)| |(?<=\d), (?=\d{4})|$)){1,4}")
_CELLS = {
    "|": re.compile(r"(?:^|(?<=\|))(?:\\\||[^|])*"),
    **{mark: re.compile(rf'(?:^|(?<={mark}))(?:"(?:[^"]|"")*"|[^{mark}"]*)(?={mark}|$)') for mark in "\t,;"},
}
# A field of what is not quite JSON, such as a Python dictionary or a record that was cut short, and one of XML.
_LOOSE_FIELD = re.compile(
    r"""(?P<comma>, *)?(?P<quote>["'])(?P<key>[\w -]{2,40})(?P=quote) ?: ?(?P<value>"[^"\n]*"|'[^'\n]*'|\w[\w.-]*)"""
    r"(?(comma)|(?:, *)?)|<(?P<tag>[\w-]{2,40})>(?P<inside>[^<>]{0,80})</(?P=tag)>"
)
_RULE = " \t|:-"
_LONGEST_FIELD = 80
_DEEPEST = 40
_MOST_FALSE_STARTS = 200


@dataclass(frozen=True, eq=False)
class Passage:
    """What is read as one text, with offsets into the original. A field reads "key: value", from `first` on its value.

    `kind` is what its key says of it, and the fields of one record share `record`. `escapes` counts the JSON strings
    that it stands in. `entry` is its place in a JSON object or array.
    """

    view: Plain
    first: int = 0
    kind: str | None = None
    record: int = -1
    escapes: int = 0
    entry: Span | None = None

    @property
    def text(self) -> str:
        return self.view.text


@dataclass
class Layout:
    """By place in the original: the values whose keys name `attributes`, and the entries of JSON's `lists`."""

    passages: list[Passage] = field(default_factory=list)
    attributes: list[Tag] = field(default_factory=list)
    cuts: list[Edit] = field(default_factory=list)
    lists: list[list[Span]] = field(default_factory=list)
    dropped: set[Span] = field(default_factory=set)

    def without(self, entries: Collection[Span]) -> Iterator[Edit]:
        """The cuts, and those that take out these entries too, each with one comma."""
        yield from self.cuts
        for spans in self.lists:
            gone = [each in self.dropped or each in entries for each in spans]
            last_kept = max((number for number, is_gone in enumerate(gone) if not is_gone), default=-1)
            yield from (Edit(spans[n][0], spans[n + 1][0]) for n in range(last_kept) if gone[n])
            if last_kept < len(spans) - 1:
                yield Edit(spans[last_kept][1] if last_kept >= 0 else spans[0][0], spans[-1][1])


class _Node(NamedTuple):
    """A JSON value. `entry` is where it starts with its key."""

    key: str
    entry: int
    start: int
    end: int
    children: list["_Node"]


def layout_of(text: str, keep: Collection[str], is_name: bool = False) -> Layout:
    splitter = _Splitter(keep)
    if is_name:
        splitter.field(Passage(unedited_view(text)), "name")
    else:
        splitter.split(Passage(unedited_view(text)))
    return splitter.layout


def unedited_view(text: str) -> Plain:
    return Plain(text, range(len(text)), range(1, len(text) + 1))


class _Splitter:
    def __init__(self, keep: Collection[str]) -> None:
        self.layout = Layout()
        self._keep = keep

    def split(self, passage: Passage) -> None:
        position = 0
        for node in _json_values(passage.text):
            self._lines(_part(passage, position, node.start))
            self._json(passage, node, "")
            position = node.end
        self._lines(_part(passage, position, len(passage.text)))

    def _json(self, passage: Passage, parent: _Node, key: str) -> None:
        view = passage.view
        entries = [view.original(node.entry, node.end) for node in parent.children]
        self.layout.lists.append(entries)
        is_person = any(kind_of(node.key) not in (None, "age") for node in parent.children)
        for node, entry in zip(parent.children, entries, strict=True):
            value = view.text[node.start : node.end]
            is_schema = any(child.key == "type" for child in node.children)
            # As in {"name": {"first": "Ada", "last": "Okafor"}}.
            part = kind_of(f"{node.key} name") if key_as_words(key) in ("name", "full name") else None
            kind = None if is_schema else part or _kind(node.key, value.strip('"'), is_person)
            if self._is_cut(kind, view, node.start, node.end):
                self.layout.dropped.add(entry)
            elif node.children:
                self._json(passage, node, node.key or key)
            elif value[0] == '"':
                string = _unescaped(view.part(node.start + 1, node.end - 1))
                record = view.starts[parent.start]
                self.field(Passage(string, 0, kind, record, passage.escapes + 1, entry), node.key or key)

    def _lines(self, passage: Passage) -> None:
        text = passage.text
        lines = [line for line in LINE.finditer(text) if line[0]]
        position = number = 0
        record = -1
        while number < len(lines):
            line = lines[number]
            rows = _table(text, lines, number)
            form = None if rows else _form_line(text, line)
            if rows or form:
                if text[position : line.start()].strip() or record < 0:
                    record = passage.view.starts[line.start()]
                self._prose(_part(passage, position, line.start()))
                if form:
                    self._pair(passage, form["key"], form.span("value"), line.span(), record)
                else:
                    self._rows(passage, rows, lines[number : number + len(rows)])
                position = lines[number + max(len(rows), 1) - 1].end()
            number += max(len(rows), 1)
        self._prose(_part(passage, position, len(text)))

    def _pair(self, passage: Passage, key: str, value: Span, line: Span, record: int) -> None:
        kind = kind_of(key)
        if not self._is_cut(kind, passage.view, *value):
            self.field(replace(_part(passage, *value), kind=kind, record=record), key)
            return
        self.layout.cuts.append(Edit(*passage.view.original(*line)))

    def _rows(self, passage: Passage, rows: list[list[Span]], lines: Sequence[re.Match[str]]) -> None:
        view, text = passage.view, passage.text
        keys = [text[slice(*cell)].strip() for cell in rows[0]]
        down = [text[slice(*row[0])].strip() for row in rows]
        if len(keys) == 2 and any(map(kind_of, down[1:])):
            for key, row, line in zip(down, rows, lines, strict=True):
                self._pair(passage, key, _bare(text, row[1]), line.span(), view.starts[rows[0][0][0]])
            return
        is_person = any(kind_of(key) not in (None, "age") for key in keys)
        kinds = [_kind(key, "", is_person) for key in keys]
        gone = [kind is not None and kind not in (*NAME_KINDS, *self._keep) for kind in kinds]
        for row, line in zip(rows, lines, strict=True):
            for number, (start, end) in enumerate(row):
                value = _bare(text, (start, end))
                if gone[number] and not all(gone):
                    # With the mark before it or, at the front of the row, the one after it.
                    span = (start, end + 1) if all(gone[:number]) else (start - 1, end)
                    self.layout.cuts.append(Edit(*view.original(*span)))
                if row is rows[0] and not any(kinds):
                    self.field(_part(passage, *value), "")
                elif row is not rows[0] and line[1].strip(_RULE) and value[0] < value[1]:
                    if not self._is_cut(kinds[number], view, *value):
                        cell = replace(_part(passage, *value), kind=kinds[number], record=view.starts[line.start()])
                        self.field(cell, keys[number])
                    elif all(gone):
                        self.layout.cuts.append(Edit(*view.original(*value)))

    def _is_cut(self, kind: str | None, view: Plain, start: int, end: int) -> bool:
        if kind is None or kind in NAME_KINDS or kind in self._keep:
            return False
        if start < end:
            self.layout.attributes.append(Tag(*view.original(start, end), kind))
        return True

    def field(self, value: Passage, key: str) -> None:
        text, view = value.text, value.view
        if not any(map(str.isalpha, text)) or value.kind in self._keep:
            return
        if len(text) > _LONGEST_FIELD or "\n" in text or _JSON_OPENS.search(text):
            self.split(Passage(view, escapes=value.escapes))
            return
        prefix = f"{key_as_words(key).capitalize()[:_LONGEST_FIELD]}: " if key_as_words(key) else ""
        edge = [view.starts[0]] * len(prefix)
        keyed = Plain(prefix + text, [*edge, *view.starts], [*edge, *view.ends])
        self.layout.passages.append(replace(value, view=keyed, first=len(prefix)))

    def _prose(self, passage: Passage) -> None:
        for loose in _LOOSE_FIELD.finditer(passage.text):
            value = loose.span("value" if loose["key"] else "inside")
            if self._is_cut(kind_of(loose["key"] or loose["tag"]), passage.view, *value):
                self.layout.cuts.append(Edit(*passage.view.original(*loose.span())))
        if any(map(str.isalnum, passage.text)):
            self.layout.passages.append(passage)


def _kind(key: str, value: str, is_person: bool) -> str | None:
    if key_as_words(key) in ("title", "prefix") and re.fullmatch(TITLE, value):
        return "gender"
    if key_as_words(key) in ("children", "kids") and value.isdigit():
        return "family"
    return "name" if is_person and key_as_words(key) == "name" else kind_of(key)


def _part(passage: Passage, start: int, end: int) -> Passage:
    return Passage(passage.view.part(start, end), escapes=passage.escapes)


def _bare(text: str, cell: Span) -> Span:
    inside = text[slice(*cell)]
    start = cell[1] - len(inside.lstrip(' "*'))
    return start, start + len(inside.strip(' "*'))


def _unescaped(string: Plain) -> Plain:
    escapes = [Edit(*each.span(), json.loads(f'"{each[0]}"')) for each in _ESCAPE.finditer(string.text)]
    if not escapes:
        return string
    view = edited_view(string.text, escapes)
    return Plain(view.text, [string.starts[at] for at in view.starts], [string.ends[at - 1] for at in view.ends])


def _json_values(text: str) -> Iterator[_Node]:
    decoder, position, tries = json.JSONDecoder(strict=False), 0, _MOST_FALSE_STARTS
    while tries and (opening := _JSON_OPENS.search(text, position)):
        try:
            _, position = decoder.raw_decode(text, opening.start())
            tokens = _JSON_TOKEN.finditer(text, opening.start(), position)
            yield _node(tokens, next(tokens), None, 0)
        except (ValueError, RecursionError):
            position, tries = opening.start() + 1, tries - 1


def _node(tokens: Iterator[re.Match[str]], token: re.Match[str], key: re.Match[str] | None, depth: int) -> _Node:
    if depth > _DEEPEST:
        raise RecursionError
    children, last = [], token
    if token[0] in ("{", "["):
        while (last := next(tokens))[0] not in ("}", "]"):
            value, name = (next(tokens), last) if token[0] == "{" else (last, None)
            children.append(_node(tokens, value, name, depth + 1))
    name_of_key = json.loads(key[0], strict=False) if key else ""
    return _Node(name_of_key, (key or token).start(), token.start(), last.end(), children)


def _form_line(text: str, line: re.Match[str]) -> re.Match[str] | None:
    marker = MARKER.match(text, *line.span(1))
    form = _FORM_LINE.fullmatch(text, marker.end() if marker else line.start(), line.end(1))
    return form if form and kind_of(form["key"]) and _ONE_VALUE.fullmatch(form["value"]) else None


def _table(text: str, lines: Sequence[re.Match[str]], first: int) -> list[list[Span]]:
    """The cells of each row. Without Markdown's rule under it, only a known key shows that a line is a header."""
    for mark in (each for each in _CELLS if each in lines[first][1] and first + 1 < len(lines)):
        header = _cells(lines[first], mark)
        keys = [text[slice(*cell)] for cell in header]
        is_ruled = mark == "|" and "|" in lines[first + 1][1] and not lines[first + 1][1].strip(_RULE)
        has_key = any(kind_of(key) or key_as_words(key) == "name" for key in keys)
        if len(keys) > 1 and (is_ruled or (has_key and all(len(key.split()) <= 4 and ":" not in key for key in keys))):
            rows = [header]
            while first + len(rows) < len(lines) and len(row := _cells(lines[first + len(rows)], mark)) == len(keys):
                rows.append(row)
            if len(rows) > 1:
                return rows
    return []


def _cells(line: re.Match[str], mark: str) -> list[Span]:
    cells = list(_CELLS[mark].finditer(line[1]))
    if mark == "|":
        cells = [cell for cell in cells if cell[0].strip() or cell not in (cells[0], cells[-1])]
    return [(line.start() + cell.start(), line.start() + cell.end()) for cell in cells]
