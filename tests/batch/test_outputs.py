import csv
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand import EvenhandError
from evenhand.batch.parquet_types import arrow_type, widened
from tests.batch.corpora import PLAIN, batch, read, write_lines

CELLS = [
    "007",
    "12345678901234567890123",
    "01/02/2024",
    'a\r\nb\t"c"',
    " é🙂 ",
    "1e5",
    "-5",
    "-0.50",
    "NULL",
    "_x000D_",
]
FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1"]


def from_csv(tmp_path, cells, name, *flags):
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["cell", "text"], *([cell, PLAIN] for cell in cells)])
    batch("screen", tmp_path / "in.csv", tmp_path / name, "--force", *flags)
    return [row["cell"] for row in read(tmp_path / name)]


@pytest.mark.parametrize("zipped", ["", ".gz"])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "json", "jsonl", "xlsx", "parquet"])
def test_other_columns_come_through(tmp_path, suffix, zipped):
    assert from_csv(tmp_path, CELLS, f"out.{suffix}{zipped}") == CELLS
    assert (tmp_path / f"out.{suffix}{zipped}").read_bytes().startswith(b"\x1f\x8b") == bool(zipped)


def test_formulas_stay_text(tmp_path):
    for name in ("out.csv", "out.tsv"):
        assert from_csv(tmp_path, FORMULAS, name) == [f"'{cell}" for cell in FORMULAS]
    assert from_csv(tmp_path, FORMULAS, "out.csv", "--verbatim") == FORMULAS
    assert from_csv(tmp_path, FORMULAS, "out.xlsx") == FORMULAS
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]} == {"s"}


def test_json_keeps_its_numbers_and_its_gaps(tmp_path):
    lines = [
        '{"n": 0.12345678901234567890123, "id": 123456789012345678901234, "text": "a"}',
        '{"text": "b", "n": [1e999]}',
    ]
    batch("screen", write_lines(tmp_path / "in.jsonl", lines), tmp_path / "out.jsonl")
    for line, written in zip(lines, (tmp_path / "out.jsonl").read_text().splitlines(), strict=True):
        cells = json.loads(written, parse_float=Decimal).items()
        assert [cell for cell in cells if "evenhand" not in cell[0]] == [*json.loads(line, parse_float=Decimal).items()]


@pytest.mark.slow
def test_parquet_keeps_its_types(tmp_path):
    table = pa.table(
        {
            "text": pa.array([PLAIN, None], pa.large_string()),
            "small": pa.array([1, None], pa.int8()),
            "long": pa.array([2**64 - 1, 0], pa.uint64()),
            "single": pa.array([0.1, None], pa.float32()),
            "price": pa.array([Decimal("1.10"), None], pa.decimal128(9, 2)),
            "at": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "Europe/Paris")),
            "clock": pa.array([1_234_567_891, None], pa.time64("ns")),
            "kind": pa.array(["a", "b"]).dictionary_encode(),
            "pairs": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int16())),
            "blob": [b"\xff\0", None],
        },
        metadata={"origin": "test"},
    )
    pq.write_table(pa.concat_tables([table] * 700), tmp_path / "in.parquet", row_group_size=1100)
    batch("screen", tmp_path / "in.parquet", tmp_path / "out.parquet")
    before, after = (pq.read_table(tmp_path / name) for name in ("in.parquet", "out.parquet"))
    assert after.select(table.column_names).equals(before)
    assert after.schema.metadata[b"origin"] == b"test"
    assert after["evenhand_status"].to_pylist() == ["clean", "unchecked"] * 700
    for name in ("out.jsonl", "out.csv", "out.xlsx"):
        batch("screen", tmp_path / "in.parquet", tmp_path / name)
        row = read(tmp_path / name)[0]
        assert (str(row["long"]), row["at"]) == (str(2**64 - 1), "2023-11-14T23:13:20.123456789+01:00")


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_workbook_keeps_its_types(tmp_path, suffix):
    book = openpyxl.Workbook()
    first = [PLAIN, "007", 7, 1.5, True, date(2024, 2, 1), datetime(2024, 2, 1, 9, 30)]
    for row in (["text", *"abcdef"], first, [*first[:-1], datetime(2024, 2, 2)]):
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    batch("screen", tmp_path / "in.xlsx", tmp_path / f"out.{suffix}")
    assert repr(list(read(tmp_path / f"out.{suffix}")[0].values())[:7]) == repr(first)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_workbooks_ids_and_errors_come_out_as_they_are_shown(tmp_path, suffix):
    book = openpyxl.Workbook()
    for row in (["text", "id", "found"], [PLAIN, 7, "#N/A"]):
        book.active.append(row)
    book.active["B2"].number_format = "000"
    book.save(tmp_path / "in.xlsx")
    batch("screen", tmp_path / "in.xlsx", tmp_path / f"out.{suffix}")
    assert list(read(tmp_path / f"out.{suffix}")[0].values())[1:3] == ["007", "#N/A"]


def test_what_a_workbook_cannot_hold_is_refused_before_the_work(tmp_path):
    source = write_lines(tmp_path / "in.jsonl", [{"text": PLAIN}, {"text": PLAIN, "note": "a" * 40_000}])
    with pytest.raises(EvenhandError, match="Row 2 does not fit"):
        batch("screen", source, tmp_path / "out.xlsx", "--set", "encoder=/absent")


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("ab", max_size=2)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from("xy"), inner), max_leaves=4
)


def without_gaps(value):
    if isinstance(value, dict):
        return {key: without_gaps(cell) for key, cell in value.items() if cell is not None}
    return list(map(without_gaps, value)) if isinstance(value, list) else value


@settings(max_examples=80)
@given(cells=st.lists(values, max_size=3))
def test_a_columns_type_holds_every_cell(cells):
    kind = None
    for cell in cells:
        kind = widened(kind, cell)
    if (chosen := arrow_type(kind, pa)) is not None:
        assert without_gaps(pa.array(cells, chosen).to_pylist()) == without_gaps(cells)
