import gzip
import sys
from datetime import date

import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table

openpyxl = pytest.importorskip("openpyxl")
arrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
pytest.importorskip("python_calamine")

ROW = {"id": "007", "text": "a\nb", "n": 3, "score": 0.5, "label": True, "day": date(2024, 2, 1), "note": None}


def workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()  # Its first sheet stays empty.
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture(params=["xlsx", "parquet"])
def saved(request, tmp_path):
    path = tmp_path / f"a.{request.param}"
    if request.param == "xlsx":
        return workbook(path, data=[list(ROW), list(ROW.values())])
    parquet.write_table(arrow.Table.from_pylist([ROW]), path)
    return path


def test_native_types_plain_or_gzipped(saved, write):
    for path in (saved, write("b.gz", gzip.compress(saved.read_bytes()))):
        assert repr([row.values for row in open_table(path).strict()]) == repr([ROW])


def test_a_file_cut_short(saved, write):
    with pytest.raises(EvenhandError, match="cannot"):
        open_table(write(saved.name, saved.read_bytes()[:200]))


def test_the_missing_extra_is_named(saved, monkeypatch):
    for module in ("pyarrow", "python_calamine"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(EvenhandError, match="'tables' extra"):
        open_table(saved)


@pytest.mark.parametrize("wanted", [(), ("text",)])
def test_a_table_away_from_the_corner(tmp_path, wanted):
    rows = [[], [None, "Report"], [], [None, "text", "label"], [None, "Hi", 1], [], [None, "Bye", 0]]
    table = open_table(workbook(tmp_path / "a.xlsx", data=rows), wanted=wanted)
    assert [(row.number, row.values["text"]) for row in table.strict()] == [(5, "Hi"), (7, "Bye")]


def test_errors_and_padded_numbers_are_read_as_they_are_shown(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[[], [None, *"abcde"], [None, 7, 21345678, 1234, "#N/A", 7]])
    book = openpyxl.load_workbook(path)
    for cell, shown in zip(book["data"][3][1:], ["000", "00000\\-0000", "000", "General", "0.00"], strict=True):
        cell.number_format = shown
    book.save(path)
    (row,) = open_table(path, wanted=["a"])
    assert row.values == {"a": "007", "b": "02134-5678", "c": "1234", "d": "#N/A", "e": 7}


def test_choosing_a_sheet(tmp_path):
    path = workbook(tmp_path / "a.xlsx", ["old"], notes=[["Read me"]], data=[["text"], ["a"]], old=[["text"], ["b"]])
    assert [row.values for row in open_table(path, wanted=["text"])] == [{"text": "a"}]
    assert [row.values for row in open_table(path, sheet="Old")] == [{"text": "b"}]
    with pytest.raises(EvenhandError, match=r"several sheets hold rows \('notes', 'data'\)"):
        open_table(path)
    with pytest.raises(EvenhandError, match="no sheet with rows is named 'new'; found 'notes'"):
        open_table(path, sheet="new")
