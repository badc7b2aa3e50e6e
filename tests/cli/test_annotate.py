import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from evenhand.errors import EvenhandError
from evenhand.tables import open_table, write_table
from tests.cli.in_process import run, run_json
from tests.conftest import SOURCE
from tests.upstreams import Raw, completion

FINE = "Biased: no\nRationale: A plain fact.\nRewrite:"
RUDE = "Biased: yes\nRationale: An insult.\nRewrite: @ana left at 9."


@pytest.fixture
def command(tmp_path, monkeypatch, upstream):
    monkeypatch.chdir(tmp_path)
    Path("texts.txt").write_text("".join(f"Fact {number}.\n" for number in range(10)))
    upstream.script = [FINE]
    return ["annotate", "--model", "big", "--base-url", upstream.base_url, "--concurrency", "1", "--set", "retries=0"]


def rows(name):
    return [row.values for row in open_table(name)]


def test_texts_become_marked_pairs_and_every_other_row_is_accounted_for(command, upstream):
    texts = ["@ana the idiot left at 9.", "It's 5.", " IT’S  5. ", "", "x" * 20_001, "Refused.", "Cut.", "Copied."]
    write_table(Path("in.json"), ["ID", "Text"], [{"ID": f"00{n}", "Text": text} for n, text in enumerate(texts)])
    example = "Biased: yes\nRationale: Hm.\nRewrite: Dana missed the 3 May deadline."
    upstream.script = [RUDE, FINE, "I cannot help.", completion(RUDE, "length"), example]
    summary = run_json(*command, "in.json", "--split", "100/0/0")
    assert summary["skipped"] == {"duplicate": 1, "empty": 1, "too long": 1, "unusable reply": 3}
    marks = {"model_labelled": True, "teacher": "big", "split": "train"}
    assert rows("pairs.jsonl") == [
        {"id": "000", "original": texts[0], "biased": True, "debiased": "@ana left at 9.", "rationale": "An insult."}
        | marks,
        {"id": "001", "original": texts[1], "biased": False, "debiased": texts[1], "rationale": "A plain fact."}
        | marks,
    ]
    assert [row["id"] for row in rows("pairs.skipped.jsonl")] == [f"00{n}" for n in range(2, 8)]
    assert len(upstream.requests) == 5


def test_a_trial_grows_and_other_formats_cost_no_calls(command, upstream):
    assert run_json(*command, "texts.txt", "--limit", 3)["pairs"] == 3
    assert "7 train, 1 validation, 2 test" in run(*command, "texts.txt")
    run(*command, "texts.txt", "--out", "pairs.csv", "--alpaca")
    assert (len(upstream.requests), len(rows("pairs.csv"))) == (10, 10)
    run(*command, "texts.txt", "--seed", 5, "--force")
    alpaca = json.loads(Path("pairs.test.alpaca.json").read_text())
    assert list(alpaca[0]) == ["instruction", "input", "output"]
    assert [row["input"] for row in alpaca] == [row["original"] for row in rows("pairs.test.jsonl")]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_repeats_only_the_call_under_way(command, upstream, ending):
    upstream.script = [FINE] * 4 + [Raw("", delay=60), FINE]
    arguments = [sys.executable, "-m", "evenhand", *command, "texts.txt"]
    with subprocess.Popen(arguments, env=os.environ | {"PYTHONPATH": str(SOURCE)}, stderr=subprocess.PIPE) as process:
        while len(upstream.requests) < 5 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(ending)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert not Path("pairs.jsonl").exists()
    with Path("pairs.job").open("a") as store:
        store.write('{"key": "torn')
    assert run_json(*command, "texts.txt")["pairs"] == 10
    assert len(upstream.requests) == 11


def test_a_failed_call_keeps_the_rest_and_is_retried_alone(command, upstream):
    upstream.script = [FINE, Raw('{"error": "overloaded"}', 500), FINE]
    with pytest.raises(EvenhandError, match="1 of the calls failed"):
        run(*command, "texts.txt")
    assert len(rows("pairs.jsonl")) == 9
    assert "overloaded" in rows("pairs.skipped.jsonl")[0]["detail"]
    assert run_json(*command, "texts.txt")["pairs"] == 10
    assert (len(upstream.requests), Path("pairs.skipped.jsonl").read_text()) == (11, "")


def test_a_wrong_key_stops_early_and_is_never_stored(command, upstream):
    upstream.script = [Raw("{}", 401)]
    with pytest.raises(EvenhandError, match="refused the API key"):
        run(
            *command,
            "texts.txt",
            "--set",
            "api_key=secret",
            "--base-url",
            upstream.base_url.replace("//", "//a:secret@"),
        )
    assert len(upstream.requests) == 5
    assert "secret" not in Path("pairs.job").read_text()


def test_nothing_is_replaced_or_mixed_unasked(command, upstream):
    run(*command, "texts.txt")
    Path("other.txt").write_text("Another text.")
    for arguments, message in [(["other.txt"], "--force"), (["texts.txt", "--model", "b", "--force"], "model was")]:
        with pytest.raises(EvenhandError, match=message):
            run(*command, *arguments)
    Path("pairs.jsonl").write_text("my edits")
    with pytest.raises(EvenhandError, match="edited"):
        run(*command, "texts.txt")
    assert (Path("pairs.jsonl").read_text(), len(upstream.requests)) == ("my edits", 10)
    assert run_json(*command, "texts.txt", "--model", "b", "--restart")["teacher"] == "b"
    assert len(upstream.requests) == 20


def test_a_teacher_that_never_answers_properly_is_an_error(command, upstream):
    upstream.script = ["Hello!"]
    with pytest.raises(EvenhandError, match=r"No text gave a pair.*Hello"):
        run(*command, "texts.txt")
    assert not Path("pairs.jsonl").exists()


def test_repeated_ids_give_way_to_row_numbers(command):
    Path("in.csv").write_text("id,text\n7,One.\n7,Two.\n")
    with pytest.warns(UserWarning, match="ids are empty or repeated"):
        run(*command, "in.csv")
    assert [row["id"] for row in rows("pairs.jsonl")] == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("a,b\n1,2\n", [], "found 'a', 'b'.*--column"),
        ("id,text\n1,\n", [], "has no texts"),
        ("id,text\n1,a\n2,b,c\n3,d\n", [], "line 3"),
        ("text\na\n", ["--group-column", "story"], "'story'"),
        ("text\na\n", ["--out", "in.csv", "--force"], "also an input"),
        ("text\na\n", ["--out", "pairs"], "which format"),
    ],
)
def test_bad_input_is_refused_before_any_call(command, upstream, content, flags, message):
    Path("in.csv").write_text(content)
    with pytest.raises(EvenhandError, match=message):
        run(*command, "in.csv", *flags)
    assert not upstream.requests
