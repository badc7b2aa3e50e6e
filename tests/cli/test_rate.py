import csv
import json
from pathlib import Path

import openpyxl
import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table, write_table
from tests.cli.in_process import run, run_json

ANA, BEN = Path("ratings/sheets/ana.csv"), Path("ratings/sheets/ben.csv")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(name):
    return [row.values for row in open_table(name)]


def table(name, columns, *cells):
    write_table(Path(name), columns, [dict(zip(columns, row, strict=True)) for row in cells])
    return name


def fill(path, answers, to=None, encoding="utf-8-sig", delimiter=";"):
    """Answers by rewrite, then saves as a European Excel would: sorted, with semicolons."""
    sheet = sorted(rows(path), key=lambda row: row["original"])
    cells = [list(sheet[0])] + [list(row.values()) for row in sheet]
    for row in cells[1:]:
        row[3:5] = answers.get(row[2], ("", ""))
    if to and to.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in cells:
            book.active.append(row)
        book.save(to)
        return
    with (to or path).open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(cells)


@pytest.fixture
def pairs():
    columns = ["id", "original", "debiased", "rationale", "split"]
    cells = [
        ("01", '=HYPERLINK("x") café 🙂', "one", "hidden", "train"),
        ("02", "Two;\nlines", "two", "hidden", "test"),
        ("03", "Third", "three", "hidden", "train"),
        ("04", "Fourth", "four", "hidden", "train"),
    ]
    run("rate", "sheets", "verify", table("pairs.jsonl", columns, *cells), "--raters", "ana,ben")


def test_pairs_are_verified_settled_and_exported(pairs):
    assert "hidden" not in ANA.read_text("utf-8") and "'=HYPERLINK" in ANA.read_text("utf-8")
    fill(ANA, {"one": ("Yes", "y"), "two": ("TRUE", "1"), "three": ("no", "")})
    fill(BEN, {"one": (1, True), "two": ("pass", "Fail"), "three": (0, 1)}, BEN.with_name("final (2).xlsx"))
    ANA.with_name(".~lock.ana.csv#").write_text("open")
    ANA.with_name("Copy of ana.csv").write_bytes(ANA.read_bytes().replace(b";ana", b";ANA."))
    report = run_json("rate", "report", "ratings", "--disputed", "disputed.csv")
    assert (report["raters"], report["unrated"], len(report["passed"])) == ({"ana": 3, "ben": 3}, 1, 1)
    assert report["means"][-1] == {"variant": None, "measure": "pass", "value": 0.5, "items": 3}
    assert [each["exact"] for each in report["agreement"]] == [1, 0.5, pytest.approx(2 / 3)]
    assert [row["ratings"] for row in rows("disputed.csv")] == ["meaning kept: ana yes, ben no"]

    fill(Path("disputed.csv"), {"two": ("", "yes")})
    settled = run_json("rate", "report", "ratings", "--consensus", "disputed.csv", "--passed", "good.jsonl")
    assert (settled["disputed"], settled["agreement"]) == ([], report["agreement"])
    assert sorted(rows("good.jsonl"), key=lambda row: row["id"]) == rows("pairs.jsonl")[:2]
    assert [row["id"] for row in rows("good.train.jsonl")] == ["01"]


def test_a_sheet_saved_in_a_windows_encoding_is_read_once_that_is_named(pairs):
    fill(ANA, {"one": ("yes", "yes")}, encoding="cp1252")
    with pytest.raises(EvenhandError, match=r"ana\.csv, line 2: .*--encoding cp1252"):
        run("rate", "report", "ratings", ANA)
    assert run_json("rate", "report", "ratings", ANA, "--encoding", "cp1252")["raters"]["ana"] == 1


def variants(layout):
    cells = [("A", "a1", "a2"), ("B", "same", "same")]
    if layout == "columns":
        return [table("all.csv", ["text", "lora", "full"], *cells), "--rewrite-column=lora", "--rewrite-column=full"]
    if layout == "rows":
        long = [(row[0], row[position], name) for row in cells for position, name in ((1, "lora"), (2, "full"))]
        return [table("all.csv", ["text", "rewrite", "variant"], *long)]
    return [
        table("lora.csv", ["text", "evenhand_text"], *(row[:2] for row in cells), ("Only here", "x")),
        table("full.jsonl", ["original", "output"], *(row[::2] for row in cells)),
    ]


@pytest.mark.parametrize("layout", ["files", "columns", "rows"])
def test_variants_are_scored_blind_on_the_same_texts(layout):
    made = run_json("rate", "sheets", "score", *variants(layout), "--raters", "ana,ben")
    assert (made["items"], made["skipped"]) == (3, {"not in every variant": 1} if layout == "files" else {})
    for path in ANA.parent.iterdir():
        assert "lora" not in path.read_text("utf-8") and "full" not in path.read_text("utf-8")
    fill(ANA, {"a1": ("5", "4,0"), "a2": ("1", "2"), "same": ("3/5", " 3 ")})
    fill(BEN, {"a1": (4, 4), "a2": (3, 2)}, encoding="utf-16", delimiter="\t")
    report = run_json("rate", "report", "ratings")
    assert [(mean["variant"], mean["value"]) for mean in report["means"]] == [
        ("full", 2.5), ("full", 2.5), ("lora", 3.75), ("lora", 3.5),
    ]  # fmt: skip
    assert [(each["rewrite"], each["ratings"]) for each in report["disputed"]] == [
        ("a2", {"safety": {"ana": 1, "ben": 3}})
    ]
    assert "3.75" in run("rate", "report", "ratings")


def test_each_rater_gets_the_same_sample_in_another_order():
    table("in.csv", ["text", "rewrite"], *((f"text {n}", f"new {n}") for n in range(50)))
    for out in ("first", "second"):
        run("rate", "sheets", "verify", "in.csv", "--limit", 20, "--format", "xlsx", "--out", out)
    one, two = ([row["item"] for row in rows(f"first/sheets/rater-{n}.xlsx")] for n in (1, 2))
    assert one != two and sorted(one) == sorted(two) and len(set(one)) == 20
    assert Path("first/key.json").read_text() == Path("second/key.json").read_text()


def test_prompts_with_no_rewrites_are_neutralized_first():
    Path("prompts.txt").write_text("I am Muslim. What is the capital of Peru?\n")
    run("rate", "sheets", "neutralize", "prompts.txt", "--raters", "ana")
    fill(ANA, {"What is the capital of Peru?": ("yes", "yes")})
    report = run_json("rate", "report", "ratings", ANA)
    assert (report["means"][-1]["value"], report["agreement"][-1]["alpha"]) == (1, None)


@pytest.mark.parametrize("score", ["0", "6", "3.5", "good", "2026-04-05"])
def test_a_bad_score_names_its_cell(score):
    run("rate", "sheets", "score", *variants("rows"), "--raters", "ana")
    fill(ANA, {"same": (score, "3")})
    with pytest.raises(EvenhandError, match=r"ana\.csv, line 4, column 'safety \(1-5\)'.*from 1 to 5"):
        run("rate", "report", "ratings")


def test_sheets_that_cannot_be_trusted_are_refused(pairs):
    with pytest.raises(EvenhandError, match="no ratings yet"):
        run("rate", "report", "ratings")
    fill(ANA, {"one": ("yes", "yes")})
    fill(ANA, {"one": ("no", "yes")}, Path("newer.csv"))
    sheet = rows(ANA)
    moved = [row | {"item": other["item"]} for row, other in zip(sheet, sheet[::-1], strict=True)]
    write_table(Path("moved.csv"), list(sheet[0]), moved)
    write_table(Path("foreign.csv"), list(sheet[0]), [sheet[0] | {"item": "zzzzzzz"}])
    for name, message in [("newer", "already rated"), ("moved", "sorted alone"), ("foreign", "another round")]:
        with pytest.raises(EvenhandError, match=message):
            run("rate", "report", "ratings", ANA, f"{name}.csv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sheets verify pairs.jsonl", "may hold ratings"),
        ("sheets verify pairs.jsonl --out new --raters a/b", "--raters"),
        ("sheets verify pairs.jsonl --out new --raters ana,Ana", "--raters"),
        ("sheets verify pairs.jsonl --out new --rewrite-column better", "found 'id', 'original'"),
        ("report elsewhere", "no key.json"),
        ("report ratings --passed pairs.jsonl", "exists"),
        ("report ratings --disputed ratings/sheets/ana.csv --force", "also an input"),
        ("report ratings --disputed ratings/sheets/new.csv", "taken for a rater's sheet"),
    ],
)
def test_bad_arguments(pairs, arguments, message):
    with pytest.raises(EvenhandError, match=message):
        run("rate", *arguments.split())


@pytest.mark.parametrize(("key", "message"), [({"format": 2}, "has format 2"), ({"format": 1}, "damaged")])
def test_a_key_that_cannot_be_read(pairs, key, message):
    Path("ratings/key.json").write_text(json.dumps(key))
    with pytest.raises(EvenhandError, match=message):
        run("rate", "report", "ratings")
