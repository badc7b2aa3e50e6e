"""Excel and OpenDocument workbooks. A sheet is in memory while it is read, and has at most a million rows."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.errors import one_line, require
from evenhand.tables.grid import Record, find_header, grid_table, take_sample
from evenhand.tables.source import Source
from evenhand.tables.table import Table

_PADDED = re.compile(r"0[0\\ -]*0")  # the formats of ids and postcodes, such as 000 and 00000-0000


def excel_table(source: Source) -> Table:
    calamine = require("python_calamine", "tables")
    try:
        with source.seekable() as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            headers = {}
            for about in book.sheets_metadata:
                shown = about.visible == calamine.SheetVisibleEnum.Visible or source.sheet is not None
                is_grid = about.typ == calamine.SheetTypeEnum.WorkSheet
                if shown and is_grid and (sample := take_sample(_records(book.get_sheet_by_name(about.name), {}))):
                    headers[about.name] = sample[-find_header(sample, source).minus_index].cells
            if not headers:
                raise source.error("the workbook has no visible sheet with rows.")
            name = source.choose(headers, "sheet")
    except calamine.CalamineError as error:
        raise source.error(f"cannot open this as a workbook ({one_line(error)}); save it as .xlsx or CSV.") from error
    texts = dict(_shown_as_text(source, name))

    def records() -> Iterator[Record]:
        with source.seekable() as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            return _records(book.get_sheet_by_name(name), texts)

    return grid_table(source, f"{source.path}, sheet {name!r}", "row", records)


def _records(sheet: Any, texts: Mapping[tuple[int, int], str]) -> Iterator[Record]:
    # calamine panics when asked for the rows of an empty sheet.
    for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        yield Record(number, [texts.get((number, at)) or _native(cell) for at, cell in enumerate(row, sheet.start[1])])


def _native(cell: object) -> object:
    # Excel stores every number as a float, and calamine gives "" for no cell.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return int(cell)
    return None if cell == "" else cell


def _shown_as_text(source: Source, name: str) -> Iterator[tuple[tuple[int, int], str]]:
    """What calamine drops, and openpyxl finds in an .xlsx file: errors such as #N/A, and the zeros of 007."""
    with source.seekable() as file, warnings.catch_warnings(action="ignore"):
        if not zipfile.is_zipfile(file) or "xl/workbook.xml" not in zipfile.ZipFile(file).namelist():
            return
        openpyxl = require("openpyxl", "tables")
        try:
            sheet = openpyxl.load_workbook(file, read_only=True, data_only=True)[name]
            sheet.reset_dimensions()  # some programs state a wrong size
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                if cell.data_type == "e":
                    yield (cell.row, cell.column - 1), cell.value
                elif type(cell.value) is int and cell.value >= 0 and _PADDED.fullmatch(form := cell.number_format):
                    digits = list(str(cell.value).zfill(form.count("0")))
                    tail = [digits.pop() if mark == "0" else mark for mark in reversed(form.replace("\\", ""))]
                    yield (cell.row, cell.column - 1), "".join(digits + tail[::-1])
        except Exception as error:  # openpyxl has no error class of its own
            raise source.error(f"cannot read the cells' formats ({one_line(error)}); save it again.") from error
