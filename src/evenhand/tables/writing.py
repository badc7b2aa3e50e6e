"""Writing a table that is in memory, whole or not at all, so that a spreadsheet never runs a cell as a formula."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError, require
from evenhand.files import replacing
from evenhand.tables.excel_writer import write_form
from evenhand.tables.text_writers import write_delimited, write_json_array, write_json_lines

Rows = Sequence[Mapping[str, Any]]

_SUFFIXES = (".jsonl", ".json", ".csv", ".xlsx")


def check_format(path: Path) -> None:
    """Call this before any long work."""
    if path.suffix.lower() not in _SUFFIXES:
        raise EvenhandError(f"Cannot tell which format to write {path} in. End its name in {', '.join(_SUFFIXES)}.")
    if path.suffix.lower() == ".xlsx":
        require("xlsxwriter", "tables")


def write_table(
    path: Path, columns: Sequence[str], rows: Rows, choices: Mapping[str, Sequence[str]] | None = None
) -> None:
    """The name gives the format. In a workbook, `choices` become the drop-down lists of their columns."""
    check_format(path)
    suffix = path.suffix.lower()
    records = [{column: row.get(column) for column in columns} for row in rows]
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".xlsx":
            write_form(file, columns, records, choices or {})
        elif suffix == ".csv":
            write_delimited(file, columns, records, ",")
        else:
            (write_json_lines if suffix == ".jsonl" else write_json_array)(file, records)
