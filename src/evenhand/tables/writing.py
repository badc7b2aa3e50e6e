"""Writing a table a row at a time, so that a spreadsheet never runs a cell as a formula."""

import csv
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

from evenhand.errors import EvenhandError, require
from evenhand.files import replacing
from evenhand.tables.cells import cell_text
from evenhand.tables.excel_writer import Choices, Rows, write_workbook

_FORMULA = re.compile(r"[\s\x00-\x1f\u200b\ufeff]*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")  # to some readers of JSONL
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


def check_format(path: Path, suffixes: Iterable[str] = (".jsonl", ".json", ".csv", ".xlsx")) -> None:
    """Call this before any long work."""
    if path.suffix.lower() not in suffixes:
        raise EvenhandError(f"Cannot tell which format to write {path} in. End its name in {', '.join(suffixes)}.")
    if library := {".xlsx": "xlsxwriter", ".parquet": "pyarrow"}.get(path.suffix.lower()):
        require(library, "tables")


def write_table(path: Path, columns: Sequence[str], rows: Rows, choices: Choices | None = None) -> None:
    """Whole or not at all, in the format that the name gives. A workbook is laid out for people to read and fill in."""
    check_format(path)
    records = [{column: row.get(column) for column in columns} for row in rows]
    with replacing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".xlsx":
            write_workbook(file, columns, records, draft.parent, choices or {})
        else:
            write_text(file, path.suffix.lower(), columns, records)


def write_text(file: BinaryIO, suffix: str, columns: Sequence[str], rows: Rows, verbatim: bool = False) -> None:
    """JSON, JSONL, CSV or TSV. The last two are made for a spreadsheet, unless `verbatim`."""
    text = TextIOWrapper(file, "utf-8", "backslashreplace", newline="", write_through=True)
    lines = (_LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", _json(row)) for row in rows)
    if suffix == ".json":
        text.write("[")
        text.writelines(f"{',' * bool(number)}\n{line}" for number, line in enumerate(lines))
        text.write("\n]\n")
    elif suffix in (".jsonl", ".ndjson"):
        text.writelines(f"{line}\n" for line in lines)
    else:
        # Excel reads a CSV file with no byte-order mark as Windows-1252, and may split an unquoted cell at a semicolon.
        for_excel, as_text = suffix == ".csv" and not verbatim, cell_text if verbatim else _inert
        text.write("\ufeff" * for_excel)
        dialect = "excel" if suffix == ".csv" else "excel-tab"
        writer = csv.writer(text, dialect, quoting=csv.QUOTE_ALL if for_excel else csv.QUOTE_MINIMAL)
        writer.writerow(map(as_text, columns))
        writer.writerows([as_text(row.get(column)) for column in columns] for row in rows)
    text.detach()


def _inert(value: object) -> str:
    text = cell_text(value).replace("\0", "\ufffd")
    is_formula = isinstance(value, str) and _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def _json(value: Any) -> str:
    """Standard JSON for any cell. A decimal keeps all its digits, and what JSON has no type for becomes text."""
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError):
        if isinstance(value, Mapping):
            return "{" + ", ".join(f"{_json(cell_text(key))}: {_json(cell)}" for key, cell in value.items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(_json, value)) + "]"
        if isinstance(value, Decimal):
            return str(value)
        return "null" if isinstance(value, float) and math.isnan(value) else _json(cell_text(value))
