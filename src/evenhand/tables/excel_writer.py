"""Excel workbooks. Text is stored as text, so no cell runs as a formula."""

import math
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

from evenhand.errors import EvenhandError, require
from evenhand.tables.cells import cell_text

Rows = Iterable[Mapping[str, Any]]
Choices = Mapping[str, Sequence[str]]

_LONGEST_CELL, _MOST_ROWS, _MOST_COLUMNS, _DIGITS = 32_767, 1_048_575, 16_384, 15
_TIME_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def check_fits(number: int, row: Mapping[str, Any]) -> None:
    """XlsxWriter would drop or shorten what does not fit. `number` counts from 1."""
    if number > _MOST_ROWS or len(row) > _MOST_COLUMNS or any(len(cell_text(c)) > _LONGEST_CELL for c in row.values()):
        limits = f"{_MOST_ROWS:,} rows, {_MOST_COLUMNS:,} columns and {_LONGEST_CELL:,} characters a cell"
        raise EvenhandError(f"Row {number:,} does not fit in a workbook, which holds {limits}. Write CSV instead.")


def write_workbook(file: BinaryIO, columns: Sequence[str], rows: Rows, scratch: Path, form: Choices | None) -> None:
    """Cells keep their type where Excel holds it exactly. In a `form`, all are wrapped text, with drop-down lists."""
    xlsxwriter = require("xlsxwriter", "tables")
    with tempfile.TemporaryDirectory(prefix=".", dir=scratch) as folder:
        book = xlsxwriter.Workbook(Path(folder, "book"), {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        # With the format @, a cell stays text even after someone edits it.
        plain = book.add_format({"num_format": "@", "text_wrap": form is not None, "valign": "top"})
        times = {kind: book.add_format({"num_format": shown}) for kind, shown in _TIME_FORMATS.items()}
        sheet.freeze_panes(1, 0)
        for position, column in enumerate(columns):
            _write_text(sheet, 0, position, column, bold)
            if form is not None:
                rows = list(rows)
                longest = max(map(len, [column, *(cell_text(row[column]) for row in rows)]))
                sheet.set_column(position, position, min(max(longest + 2, 12), 60))
                if column in form and rows:
                    rule = {"validate": "list", "source": [*form[column]]}
                    sheet.data_validation(1, position, len(rows), position, rule)
        for number, row in enumerate(rows, 1):
            check_fits(number, row)
            for position, cell in enumerate(map(row.get, columns)):
                style = next((times[kind] for kind in times if isinstance(cell, kind)), None)
                if form is not None or not _is_exact(cell):
                    _write_text(sheet, number, position, cell_text(cell), plain)
                else:
                    (sheet.write_datetime if style else sheet.write)(number, position, cell, style)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error  # the OSError inside it
        with Path(folder, "book").open("rb") as finished:
            shutil.copyfileobj(finished, file)


def _is_exact(cell: Any) -> bool:
    """Excel has 15 digits, no time zones, nothing finer than a millisecond, and a wrong calendar up to 1900."""
    if isinstance(cell, int | Decimal):
        return len(Decimal(cell).as_tuple().digits) <= _DIGITS and abs(Decimal(cell).adjusted()) <= _DIGITS
    if isinstance(cell, tuple(_TIME_FORMATS)):
        too_fine = getattr(cell, "microsecond", 0) % 1000 or getattr(cell, "nanosecond", 0)
        return not (too_fine or getattr(cell, "tzinfo", None)) and getattr(cell, "year", math.inf) > 1900
    return isinstance(cell, float) and math.isfinite(cell)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    elif text:
        sheet.write_string(row, column, text, style)
