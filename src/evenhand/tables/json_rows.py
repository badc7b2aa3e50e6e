"""JSONL, and JSON that holds an array of objects. The columns are the keys of all the objects."""

import json
import math
import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any

import ijson

from evenhand.errors import one_line
from evenhand.tables.cells import cell_text, escaped
from evenhand.tables.names import joined_names
from evenhand.tables.source import Source
from evenhand.tables.table import TEXT_COLUMN, Row, Table

_ARRAY = "[]"
# An escaped backslash, a surrogate pair, or (in the group) half of a pair, which ijson would turn into "?".
_ESCAPES = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)


class _Object(OrderedDict[str, Any]):
    """Notes a repeated key, whose earlier value a parser drops without a word."""

    repeated: str | None = None

    def __setitem__(self, key: str, value: Any) -> None:
        if key in self:
            self.repeated = key
        super().__setitem__(key, value)


def json_lines_table(source: Source) -> Table:
    decode = json.JSONDecoder(object_pairs_hook=_Object, parse_float=Decimal, strict=False).decode

    def rows() -> Iterator[Row]:
        for number, line in source.filled_lines():
            try:
                yield _row(number, decode(line), line)
            except (ValueError, ArithmeticError, RecursionError) as error:
                yield Row(number, {}, f"not valid JSON ({one_line(error, 100).replace('line 1 ', '')}).", line)

    return _table(source, str(source.path), "line", rows)


def json_array_table(source: Source) -> Table:
    arrays: defaultdict[str, dict[str, None]] = defaultdict(dict)
    path: list[str] = []  # the key in each open object, and _ARRAY for each open array
    for event, value in _parsed(source, ijson.basic_parse_coro):
        if event == "map_key":
            path[-1] = value
            if path[-2:-1] == [_ARRAY] and path.count(_ARRAY) == 1:
                arrays[".".join(path[:-2])][value] = None
        elif event in ("start_map", "start_array"):
            path.append(_ARRAY if event == "start_array" else "")
        elif event in ("end_map", "end_array"):
            path.pop()
        # Inside an object, an array of strings is as likely to be tags or column names as rows.
        elif event == "string" and path[-1:] == [_ARRAY] and (len(path) == 1 or source.sheet):
            arrays[".".join(path[:-1])][TEXT_COLUMN] = None
    if not arrays:
        raise source.error('found no array of objects, such as [{"text": "…"}].')
    chosen = source.choose({place: list(keys) for place, keys in arrays.items()}, "array")

    def rows() -> Iterator[Row]:
        items = partial(ijson.items_coro, prefix=f"{chosen}.item".removeprefix("."), map_type=_Object)
        return (_row(number, value) for number, value in enumerate(_parsed(source, items), 1))

    return _table(source, f"{source.path}, array {chosen!r}" if chosen else str(source.path), "item", rows)


def _parsed(source: Source, coroutine: Callable[[Any], Any]) -> Iterator[Any]:
    """The parser is fed by lines, since its errors do not say where they are."""
    parser = coroutine(found := ijson.sendable_list())
    line, ended, pieces = 0, True, source.lines(1 << 16)
    try:
        for piece in pieces:
            line += ended
            while not (ended := piece.endswith(("\n", "\r"))) and "\\" in piece[-12:] and (more := next(pieces, "")):
                piece += more  # so that no escape is cut in two
            if half := next(filter(None, _ESCAPES.findall(piece)), None):
                raise source.error(f"\\{half} is half of a character; remove it.", line)
            parser.send(piece.encode())
            yield from found
            found.clear()
        parser.close()
    # The C parser wraps Python's limit on the digits of an integer in a SystemError.
    except (ijson.JSONError, ValueError, ArithmeticError, SystemError) as error:
        cause = re.split(r"\n|\\n", str(error.__cause__ or error).removeprefix("b'"))[0]
        raise source.error(f"not valid JSON ({one_line(cause, 100).rstrip('.')}).", line) from error
    yield from found


def _row(number: int, parsed: Any, raw: str | None = None) -> Row:
    problems: list[str] = []
    try:
        value = _plain({TEXT_COLUMN: parsed} if isinstance(parsed, str) else parsed, problems)
    except RecursionError:
        return Row(number, {}, "the row is nested too deeply.", raw)
    if not isinstance(value, dict):
        return Row(number, {}, 'expected an object, such as {"text": "…"}.', raw or cell_text(value))
    return Row(number, value, problems[0], raw or cell_text(value)) if problems else Row(number, value)


def _plain(value: Any, problems: list[str]) -> Any:
    if isinstance(value, dict):
        if key := getattr(value, "repeated", None):
            problems.append(f"the key {key!r} is there twice; remove one.")
        return {_plain(key, problems): _plain(cell, problems) for key, cell in value.items()}
    if isinstance(value, list):
        return [_plain(cell, problems) for cell in value]
    if isinstance(value, Decimal):  # up to 17 digits, it was printed from a float
        return float(value) if len(value.as_tuple().digits) <= 17 and math.isfinite(value) else value
    if (whole := escaped(value)) != value and isinstance(value, str):
        problems.append("the row has half of a character, or bytes in another encoding; mend what is shown escaped.")
    return whole


def _table(source: Source, name: str, unit: str, rows: Callable[[], Iterator[Row]]) -> Table:
    if not (column_of := joined_names(row.values for row in rows())):
        first = next(rows(), Row(0, {}))
        raise source.error(first.problem or "the file has no rows.", first.number)
    columns = dict.fromkeys(column_of.values())

    def read() -> Iterator[Row]:
        for row in rows():
            given = {column_of.get(key, key): value for key, value in row.values.items()}
            yield Row(row.number, columns | given, row.problem, row.raw, tuple(given))

    return Table(name, tuple(columns), unit, read)
