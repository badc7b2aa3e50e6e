import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from evenhand import EvenhandError
from tests.batch.corpora import BIASED, DISCLOSING, PLAIN, batch, read, write_lines


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "data [1]"
    (folder / "more").mkdir(parents=True)
    (folder / "a.csv").write_text(f"id,Text\n007,{BIASED}\n")
    (folder / "b.jsonl.gz").write_bytes(gzip.compress(json.dumps({"text": PLAIN, "tags": ["x"]}).encode()))
    pq.write_table(pa.table({"text": [BIASED], "id": [8]}), folder / "more" / "c.parquet")
    (folder / "_SUCCESS").touch()
    return folder


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_folder_whose_files_differ(tmp_path, folder, suffix):
    (folder / "d.csv").write_text("id,other\n9,x\n")
    (folder / "notes.md").write_text("Not data")
    (folder / "empty.csv.gz").write_bytes(gzip.compress(b"\n"))
    (folder / "loop").symlink_to(folder)
    with pytest.warns(UserWarning) as warned:
        summary = batch("screen", folder, tmp_path / f"out.{suffix}")
    assert all(name in " ".join(str(each.message) for each in warned) for name in ("notes.md", "empty.csv", "d.csv"))
    rows = read(tmp_path / f"out.{suffix}")
    assert [(row["id"] and str(row["id"]), row["Text"], row["tags"], row["evenhand_status"]) for row in rows] == [
        ("007", BIASED, None, "flagged"),
        (None, PLAIN, ["x"], "clean"),
        ("9", None, None, "unchecked"),
        ("8", BIASED, None, "flagged"),
    ]
    assert rows[3]["evenhand_file"] == str(folder / "more" / "c.parquet")
    assert (summary["files"], summary["bad_rows"]) == (4, 1)


def test_a_pattern(tmp_path, folder):
    assert batch("screen", tmp_path / "**" / "[ac].*", tmp_path / "out.csv")["status"] == {"flagged": 2}
    with pytest.raises(EvenhandError, match="Found no file"):
        batch("screen", tmp_path / "*.xlsx", tmp_path / "other.csv")


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
@pytest.mark.parametrize("whole_folder", [False, True])
def test_the_input_is_never_replaced(tmp_path, folder, link, whole_folder):
    source = out = folder / "a.csv"
    before = source.read_bytes()
    if link:
        getattr(out := tmp_path / "out.csv", link)(source)
    with pytest.raises(EvenhandError, match="also an input"):
        batch("screen", folder if whole_folder else source, out, "--force", "--restart")
    assert source.read_bytes() == before


def test_a_new_output_may_be_in_the_input_folder(folder):
    assert batch("screen", folder, folder / "out.csv")["rows"] == len(read(folder / "out.csv")) == 3


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_bad_json_lines_are_kept_and_marked(tmp_path, suffix):
    broken = ["[1, 2]", '{"text": "cut', '{"text": "half \\ud83d"}', '{"text": "a", "text": "b"}']
    rows = [*broken, {"text": 5}, {"text": ["a"]}, {"text": "long " * 30}, {"id": 1}, {"text": f"{BIASED} é"}]
    source = write_lines(tmp_path / "in.jsonl", rows)
    source.write_bytes(source.read_bytes() + b'{"text": "caf\xff\x81"}\n')
    with pytest.raises(EvenhandError, match=r"line 10: .*--encoding"):
        batch("screen", source, tmp_path / f"out.{suffix}")
    summary = batch("screen", source, tmp_path / f"out.{suffix}", "--set", "max_chars=100", "--encoding", "utf-8")
    found = read(tmp_path / f"out.{suffix}")
    assert [row["evenhand_status"] for row in found] == ["unchecked"] * 8 + ["flagged", "unchecked"]
    assert [row["evenhand_raw"] for row in found[:4]] == broken
    causes = ["line 1", "line 2", "half", "twice", "not text", "not text", "max_chars", "empty", "", "encoding"]
    assert all(cause in (row["evenhand_reason"] or "") for cause, row in zip(causes, found, strict=True))
    assert (found[6]["text"], found[9]["text"]) == ("long " * 30, "caf\\xff\\x81")
    assert summary["bad_rows"] == 8


def test_ragged_rows_are_kept_and_marked(tmp_path):
    (tmp_path / "in.csv").write_text(f'id,text\n1,a,b\n2\n3,"open\n4,{DISCLOSING}\n')
    batch("neutralize", tmp_path / "in.csv", tmp_path / "out.jsonl")
    assert [(row["id"], row["evenhand_raw"], row["evenhand_text"]) for row in read(tmp_path / "out.jsonl")] == [
        ("1", "1,a,b", None),
        ("2", "2", None),
        ("3", '3,"open', None),
        ("4", None, "Who wrote Hamlet?"),
    ]


def test_a_file_with_no_rows(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n")
    assert batch("screen", tmp_path / "in.csv", tmp_path / "out.parquet")["rows"] == 0
    assert pq.read_table(tmp_path / "out.parquet").column_names[:3] == ["id", "text", "evenhand_status"]


def test_one_run_on_the_output_of_another(tmp_path):
    batch("neutralize", write_lines(tmp_path / "in.jsonl", [{"text": DISCLOSING}]), tmp_path / "first.parquet")
    with pytest.warns(UserWarning, match="evenhand_text_1"):
        batch("neutralize", tmp_path / "first.parquet", tmp_path / "second.parquet", "--column", "evenhand_text")
    (row,) = read(tmp_path / "second.parquet")
    assert (row["evenhand_status_1"], row["evenhand_status"]) == ("removed", "clean")
    assert row["evenhand_text_1"] == row["evenhand_text"] == "Who wrote Hamlet?"
