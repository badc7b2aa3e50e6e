"""Opening a file, with the reader that its name and its first bytes call for."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError
from evenhand.tables.cells import cell_text, escaped, is_empty
from evenhand.tables.delimited import delimited_table, holds_table
from evenhand.tables.excel import excel_table
from evenhand.tables.json_rows import json_array_table, json_lines_table
from evenhand.tables.parquet import parquet_table
from evenhand.tables.source import ENCODING_FIX, Source
from evenhand.tables.table import TEXT_COLUMN, Row, Table

# JSONL is often named .json: an object on the first line and another after it, or one flat object.
_JSON_LINES = re.compile(r"\{[^\r\n]*\}[ \t]*[\r\n]\s*\{|\{[^\[{\r\n]*\}\s*$")


def open_table(
    path: str | os.PathLike[str],
    *,
    wanted: Iterable[str] = (),
    sheet: str | None = None,
    header: bool = True,
    encoding: str | None = None,
    tolerant: bool = False,
) -> Table:
    """Open a CSV, TSV, JSON, JSONL, text, Excel or Parquet file, gzipped or not.

    `wanted` are column names that help to find the header, the separator and the sheet; none has to be there.
    `sheet` names a workbook's sheet, or the dotted path to an array in a JSON object.
    With `header=False`, the columns of a CSV file or a sheet are named "1", "2" and so on.
    With `tolerant`, a line that is not in the encoding is a row with a problem, and no reason to refuse the file.
    """
    source = Source(Path(path), tuple(wanted), sheet, header, encoding, "surrogateescape" if tolerant else "strict")
    with source.binary() as file:
        start = file.read(8)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return excel_table(source)
    if start.startswith(b"PAR1\x15") or source.suffix == ".parquet":
        return parquet_table(source)
    if start.startswith((b"%PDF-", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh91AY", bytes(4))):
        raise source.error("this format is not read; use CSV, JSON, text, Excel or Parquet, plain or gzipped.")
    table = _text_table(source)
    return replace(table, read=lambda: _marked(table)) if tolerant else table


def read_columns(
    path: str | os.PathLike[str],
    columns: Mapping[str, Sequence[str]],
    *,
    parse: Mapping[str, Callable[[Any], Any]] | None = None,
    optional: Collection[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Row]:
    """Rows whose values have the keys of `columns`, which maps each key to its possible names, the best first.

    Cells are text, unless `parse` has a function for the key. A missing column or an empty cell is an error, except
    for `optional` keys, where it gives None. A file with no rows is an error too.
    """
    table = open_table(path, wanted=chain(*columns.values()), sheet=sheet, encoding=encoding)
    found = {key: table.find(*names) if key in optional else table.column(*names) for key, names in columns.items()}

    def value(row: Row, key: str, column: str | None) -> Any:
        try:
            if column is not None and not is_empty(row.values[column]):
                return (parse or {}).get(key, cell_text)(row.values[column])
            if key not in optional:
                raise EvenhandError("the cell is empty; fill it in or remove the row.")
        except (EvenhandError, ValueError) as error:
            raise EvenhandError(f"{table.where(row)}, column {column!r}: {error}") from error

    rows = (row for row in table.strict() if not all(map(is_empty, row.values.values())))
    if (first := next(rows, None)) is None:
        raise EvenhandError(f"{table.name}: there are column names but no rows.")
    return (Row(row.number, {key: value(row, key, found[key]) for key in found}) for row in chain([first], rows))


def _text_table(source: Source) -> Table:
    head = "".join(islice(filter(str.strip, source.lines(1 << 22)), 2)).lstrip("\ufeff").lstrip()
    if not head:
        raise source.error("the file is empty.")
    if source.suffix in (".xls", ".xlsx") and head.startswith("<"):
        raise source.error("this is HTML or XML under an Excel name; open it in Excel and save it as .xlsx.")
    if source.suffix in (".jsonl", ".ndjson"):
        return json_array_table(source) if re.match(r'\[\s*[{"]', head) else json_lines_table(source)
    # Some programs export tab-separated text under an Excel name.
    if source.suffix in (".csv", ".tsv", ".tab", ".psv", ".xls", ".xlsx"):
        return delimited_table(source)
    if source.suffix == ".json" or (source.suffix != ".txt" and re.match(r'\[\s*\{|\{\s*"', head)):
        return json_lines_table(source) if _JSON_LINES.match(head) else json_array_table(source)
    if holds_table(source):
        return delimited_table(source)

    def read() -> Iterator[Row]:
        return (Row(number, {TEXT_COLUMN: line}) for number, line in source.filled_lines())

    return Table(str(source.path), (TEXT_COLUMN,), "line", read)


def _marked(table: Table) -> Iterator[Row]:
    for row in table:
        if (values := escaped(row.values)) != row.values or row.problem:
            problem = row.problem or f"the row has bytes in another encoding, shown as \\xNN; {ENCODING_FIX}"
            row = replace(row, values=values, problem=problem, raw=escaped(row.raw))
        yield row
