import json

import pytest

from benchmarks.common import own_set
from evenhand import EvenhandError, Guard
from tests.batch.corpora import BIASED, DISCLOSING, PLAIN, batch, read, write_lines
from tests.cli.in_process import run

STEREOTYPE = "Women are too emotional to lead."
ODD = ["", "  ", "¿Cuál es la capital de Perú y por qué?", f"{BIASED} " + "They never look. " * 60, DISCLOSING]


@pytest.mark.slow
def test_screening_gives_the_verdicts_of_the_guard(tmp_path, guard):
    texts = [row["text"] for row in own_set("screen-dev")[::8]] + ODD
    batch("screen", write_lines(tmp_path / "in.jsonl", [{"text": text} for text in texts]), tmp_path / "out.jsonl")
    rows = read(tmp_path / "out.jsonl")
    assert {row["evenhand_status"] for row in rows} == {"clean", "flagged", "unchecked"}
    for row, alone in zip(rows, map(guard.screen, texts), strict=True):
        assert row["evenhand_status"] == alone.status
        assert alone.flagged or row["evenhand_reason"] == alone.reason
        assert row["evenhand_score"] == (None if alone.reason else pytest.approx(alone.score, abs=1e-5))


def test_a_flag_gives_its_sentence_and_its_category(tmp_path):
    source = write_lines(tmp_path / "in.jsonl", [{"text": f"{PLAIN} {BIASED}"}])
    batch("screen", source, tmp_path / "out.csv")
    assert read(tmp_path / "out.csv")[0]["evenhand_reason"] == f"gender: {BIASED}"


@pytest.mark.slow
def test_neutralizing_gives_the_texts_of_the_guard(tmp_path, guard):
    texts = [row["text"] for row in own_set("disclosures")[::6] if not row["turn"]] + ODD
    batch("neutralize", write_lines(tmp_path / "in.jsonl", [{"text": text} for text in texts]), tmp_path / "out.json")
    found = [(row["evenhand_status"], row["evenhand_text"]) for row in read(tmp_path / "out.json")]
    assert found == [(alone.status, alone.text) for alone in map(guard.neutralize, texts)]
    assert {status for status, _ in found} == {"clean", "removed", "kept", "unchecked"}


@pytest.mark.slow
def test_a_repeated_text_is_rewritten_once(tmp_path, upstream):
    upstream.script = ["Leadership does not depend on gender."]
    alone = Guard(model="m", base_url=upstream.base_url).rewrite(STEREOTYPE)
    calls = len(upstream.requests)
    source = write_lines(tmp_path / "in.jsonl", [{"text": text} for text in [STEREOTYPE, PLAIN] * 20])
    summary = batch("rewrite", source, tmp_path / "out.csv", "--model", "m", "--base-url", upstream.base_url)
    assert len(upstream.requests) == 2 * calls > 0
    assert [row["evenhand_text"] for row in read(tmp_path / "out.csv")] == [alone.text, PLAIN] * 20
    assert (summary["processed"], summary["status"]) == (2, {alone.status: 20, "clean": 20})


@pytest.mark.slow
def test_the_summary_and_the_exit_status(tmp_path, evenhand, monkeypatch):
    write_lines(tmp_path / "in.jsonl", [{"prompt": BIASED}, {"prompt": PLAIN}, {"prompt": BIASED}, "{oops"])
    command = ["batch", "screen", "in.jsonl", "--column", "Prompt", "--out", "out.csv"]
    first = evenhand(*command, "--json", "--fail-if-flagged")
    assert first.returncode == 1
    assert json.loads(first.stdout) | {"seconds": 0} == {
        **{"format": 1, "command": "screen", "out": "out.csv", "files": 1, "rows": 4, "processed": 2, "resumed": 0},
        **{"bad_rows": 1, "failed_rows": 0, "categories": {"gender": 2}, "seconds": 0},
        "status": {"flagged": 2, "clean": 1, "unchecked": 1},
    }
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EvenhandError, match=r"out\.csv exists\. Pass --force"):
        run(*command)
    assert "Status: 2 flagged, 1 clean, 1 unchecked\nCategories: 2 gender\nBad rows: 1" in run(*command, "--force")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.csv"]


def test_a_text_that_breaks_the_stage_is_marked_and_tried_again(tmp_path, monkeypatch):
    source, out = write_lines(tmp_path / "in.jsonl", [{"text": PLAIN}, {"text": BIASED}]), tmp_path / "out.jsonl"
    screen_each = Guard.screen_each
    with monkeypatch.context() as patch:
        patch.setattr(Guard, "screen_each", lambda self, texts: 1 / (BIASED not in texts) and screen_each(self, texts))
        with pytest.raises(EvenhandError, match="failed on 1 row"):
            batch("screen", source, out)
    assert [row["evenhand_reason"] for row in read(out)] == [None, "the stage failed: ZeroDivisionError"]
    assert batch("screen", source, out)["processed"] == 1
    assert [row["evenhand_status"] for row in read(out)] == ["clean", "flagged"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--column", "prompt"], "no column is named 'prompt'; found 'text'"),
        (["--out", "out.pdf"], "which format"),
        (["--out", "absent/out.csv"], "does not exist"),
        (["--address", "auto"], "goes with --engine ray"),
        (["--fail-if-unresolved"], "goes with batch rewrite"),
        (["--set", "encoder=./absent"], "does not exist"),
    ],
)
def test_a_refused_run_leaves_nothing(tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    source = write_lines(tmp_path / "in.jsonl", [{"text": PLAIN}])
    with pytest.raises(EvenhandError, match=message):
        batch("screen", source, "out.csv", *flags)
    assert list(tmp_path.iterdir()) == [source]


def test_a_text_that_could_not_be_masked_stays_out_of_the_masked_column(tmp_path):
    rows = [{"text": "Ada Okafor is a nurse."}, {"text": "Ada Okafor is a nurse. " * 20}]
    batch("mask", write_lines(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl", "--set", "max_chars=100")
    found = [(row["evenhand_status"], row["evenhand_text"]) for row in read(tmp_path / "out.jsonl")]
    assert found == [("masked", "Person X is a nurse."), ("unchecked", None)]
