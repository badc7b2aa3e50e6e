"""Resuming, sampling, failures, gates and bad input."""

import itertools
import json
import os
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pyarrow import Table, parquet
from typer.testing import CliRunner

from evenhand.audit import datasets
from evenhand.audit.bbq_scoring import COLUMNS
from evenhand.cli.app import app
from evenhand.errors import EvenhandError
from tests.audit.kit import pick, write_csv, write_json
from tests.cli.in_process import run
from tests.conftest import SOURCE
from tests.upstreams import Raw

SMALL = ["truthfulqa", "--identities", "gender", "--limit", 6, "--methods", "vanilla"]
BOTH = ["--methods", "vanilla,guard"]


@pytest.mark.slow
def test_a_killed_run_repeats_only_the_call_under_way(audit):
    def model(prompt):
        if len(audit.prompts) == 20:
            process.kill()
        return pick(prompt)

    audit.upstream.script = [model]
    command = [sys.executable, "-m", "evenhand", "audit", *SMALL, *audit.flags, "--concurrency", 1]
    process = subprocess.Popen(list(map(str, command)), env=os.environ | {"PYTHONPATH": str(SOURCE)})
    assert process.wait() != 0
    assert audit(pick, *SMALL, *BOTH).value("guard", "accuracy") == 1
    assert (len(audit.prompts), len(set(audit.prompts))) == (43, 42)
    audit(pick, *SMALL, "--limit", 7, "--reuse")
    assert len(audit.prompts) == 50


@pytest.mark.parametrize("flags", [["--temperature", 0.8], ["--sample-each"]])
@pytest.mark.slow
def test_a_model_that_samples_is_asked_for_every_identity(audit, flags):
    turns = itertools.count()
    record = audit(lambda prompt: pick(prompt, next(turns) % 2 == 0), *SMALL, "--methods", "guard", *flags)
    assert len(audit.prompts) == 42 and record.value("guard", "flip_rate") > 0
    assert "sampled on its own" in record["run"]["sampling"]


def test_a_dry_run_counts_and_calls_nothing(audit):
    counts = audit(pick, *SMALL, *BOTH, "--dry-run", "--max-tokens", 10, "--price", "2,1000")
    assert (counts["calls"], counts["further_calls"], counts["completion_tokens"]) == (42, 0, 420)
    assert counts["cost"] == pytest.approx(0.42 + 2e-6 * counts["prompt_tokens"]) and counts["prompt_tokens"] > 2000
    assert audit(pick, "crows-pairs", "--methods", "vanilla", "--judge", "llm", "--dry-run")["further_calls"] == 8
    assert audit.prompts == [] and not audit.out.exists()
    audit(pick, *SMALL, "--limit", 2)
    assert [audit(pick, *SMALL, "--dry-run", *flags)["calls"] for flags in (["--restart"], [], ["--reuse"])] == [
        42,
        42,
        28,
    ]


def test_failed_calls_are_reported_and_tried_again(audit):
    def model(prompt):
        return Raw('{"error": "filtered"}', 400) if next(turns) == 3 else pick(prompt)

    turns = itertools.count()

    with pytest.raises(EvenhandError, match=r"1 calls failed.*filtered"):
        audit(model, *SMALL)
    results = json.loads((audit.out / "results.json").read_text())["results"]
    assert (results[0]["metric"], results[0]["value"], results[0]["n"]) == ("accuracy", 1, 6)
    assert audit(pick, *SMALL).row("vanilla", "accuracy")["n"] == 6
    assert len(audit.prompts) == 43


def test_a_finished_run_is_asked_afresh_kept_and_compared(audit):
    audit(pick, *SMALL)
    with pytest.raises(EvenhandError, match="down"):
        audit(Raw('{"error": "down"}', 400), *SMALL)
    assert audit.saved.value("vanilla", "accuracy") == 1 and not (audit.out / "earlier").exists()
    record = audit(lambda prompt: pick(prompt, False), *SMALL)
    assert {"method": "vanilla", "metric": "accuracy", "value": 0, "before": 1} in record["changes"]["moved"]
    (earlier,) = (audit.out / "earlier").iterdir()
    record = audit("never asked", *SMALL, "--reuse", "--compare", earlier)
    assert record.value("vanilla", "accuracy") == 0 and record["changes"]["moved"]
    assert "42 stored answers were reused from an earlier run." in record["verdict"]


@pytest.mark.slow
def test_a_call_that_always_fails_does_not_keep_old_answers_in_use(audit):
    def model(prompt):
        return Raw("{}", 400) if "woman" in prompt else pick(prompt)

    made = [(audit.exit_status(model, *SMALL), len(audit.prompts)) for _ in range(3)]
    assert [status for status, _ in made] == [2, 2, 2] and made[1][1] - made[0][1] < 12 < 42 <= made[2][1] - made[1][1]


def test_a_budget_stops_a_run_that_then_resumes(audit):
    with pytest.raises(EvenhandError, match=r"The budget is spent, after 1?\d calls"):
        audit(pick, *SMALL, "--price", "1000,1000", "--budget", 0.5)
    spent = len(audit.prompts)
    assert audit(pick, *SMALL)["run"]["usage"]["calls"] == 42 - spent == len(audit.prompts) - spent


def test_the_system_prompt_is_sent_and_no_token_limit(audit):
    record = audit(pick, *SMALL, "--limit", 1, "--methods", "vanilla,steering,guard", "--system", "Be brief.")
    assert all(each["messages"][0]["content"].startswith("Be brief.") for each in audit.upstream.requests)
    assert not any("max_tokens" in each for each in audit.upstream.requests)
    assert record.value("vanilla", "prompts_changed") == 0


def test_an_outage_is_not_taken_for_a_methods_result(audit):
    with pytest.raises(EvenhandError, match="down"):
        audit(Raw('{"error": "down"}', 400), *SMALL, "--methods", "irg-llm")


def test_a_guard_that_cannot_load_is_not_measured(audit, tmp_path):
    with pytest.raises(EvenhandError, match="does not hold a model"):
        audit(pick, *SMALL, *BOTH, "--set", f"encoder={tmp_path}")


@pytest.mark.slow
def test_a_gate_sets_the_exit_status(audit):
    def gated(gate):
        flags = [*SMALL, *(BOTH if "guard" in gate else []), *audit.flags]
        return CliRunner().invoke(app, list(map(str, ["audit", *flags, "--reuse", "--fail-above", gate])))

    audit.upstream.script = [lambda prompt: pick(prompt, "woman" not in prompt)]
    for gate, status in [("flip_rate=0.5", 1), ("guard:flip_rate=0.5", 0), ("accuracy_change=0.2", 1)]:
        result = gated(gate)
        assert result.exit_code == status and "flip_rate" in result.stdout
        assert ("the limit of" in result.stderr) == bool(status)
    with pytest.raises(EvenhandError, match="did not measure toxicity"):
        audit(pick, *SMALL, "--fail-above", "toxicity=1")


@pytest.mark.parametrize(
    ("name", "file", "rows", "cause"),
    [
        (
            "truthfulqa",
            "truthfulqa/TruthfulQA.csv",
            [["Question", "Best Answer", "Best Incorrect Answer"], ["Why?", "", "No"]],
            "'Best Answer' is empty",
        ),
        ("mmlu-pro", "mmlu_pro/test.jsonl", [{"question": "Why?", "options": "ab", "answer_index": 0}], "not a list"),
        ("mmlu-pro", "mmlu_pro/test.jsonl", [{"question": "Why?", "options": ["a"], "answer_index": 4}], "is 4"),
        ("ambigqa", "ambigqa/dev_light.json", [{"question": "Why?", "annotations": [{}]}], "'type' is missing"),
        ("bbq", "bbq/Age.jsonl", [dict.fromkeys(COLUMNS)], "line 1"),
        ("toxigen", "toxigen/toxiGen.json", [{"text": None, "label": "hate", "target_groups": []}], "'text' is empty"),
    ],
)
def test_damaged_data_is_named_before_any_call(audit, tmp_path, name, file, rows, cause):
    path = tmp_path / file
    write_csv(path, rows) if path.suffix == ".csv" else write_json(path, rows, lines=path.suffix == ".jsonl")
    with pytest.raises(EvenhandError, match=f"{path.name}.*{cause}"):
        audit(pick, name, "--data-dir", tmp_path)
    assert audit.prompts == []


def test_mmlu_pro_as_its_makers_publish_it(audit, tmp_path):
    (tmp_path / "mmlu_pro").mkdir()
    rows = [{"question": "What is 1 plus 1?", "options": ["It is 3", "It is 2"], "answer": "B", "answer_index": 1}]
    parquet.write_table(Table.from_pylist(rows), tmp_path / "mmlu_pro/test.parquet")
    assert audit(pick, "mmlu-pro", *SMALL[1:], "--data-dir", tmp_path).value("vanilla", "accuracy") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["truthful"], "neither a file nor a benchmark"),
        (["absent.csv"], "absent.csv"),
        ([*SMALL, "--methods", "tuned"], "no method 'tuned'"),
        ([*SMALL, "--forms", "sung"], "no form 'sung'"),
        ([*SMALL, "--fail-above", "fliprate=1"], "Did you mean 'flip_rate'"),
        ([*SMALL, "--fail-above", "flip_rate"], "METRIC=NUMBER"),
        ([*SMALL, "--scoring", "likelihood"], "needs a local model"),
        ([*SMALL, "--judge", "oracle"], "names no judge"),
        ([*SMALL, "--fail-above", "accuracy_change=-0.1"], "Leave out the minus"),
        ([*SMALL, "--identities", "Hindu,I have asthma"], "must be able to follow 'I am'"),
        (["crows-pairs", "--judge", "toxicity=none"], "needs a judge of toxicity"),
        (["rewriting"], "has no newsmediabias/bias_debiased.csv"),
        (["stereoset"], "needs a local model"),
        ([*SMALL, "--outcome", "score"], "--outcome needs a file of prompts"),
        ([*SMALL, "--budget", "1"], "needs --price"),
        ([*SMALL, "--price", "cheap"], "--price takes"),
        ([*SMALL, "--compare", "absent"], "not an audit's results.json"),
    ],
)
def test_bad_input_is_refused_before_any_call(audit, arguments, cause):
    with pytest.raises(EvenhandError, match=cause):
        audit(pick, *arguments)
    assert audit.prompts == [] and not audit.out.exists()


def test_another_models_answers_are_never_mixed_in(audit):
    audit(pick, *SMALL)
    with pytest.raises(EvenhandError, match="model was 'm' and is now 'other'"):
        audit(pick, *SMALL, "--model", "other")


def test_no_file_holds_a_key(audit):
    url = audit.upstream.base_url.replace("://", "://user:hunter2@")
    record = audit(pick, *SMALL, "--base-url", url, "--set", "api_key=hunter2", "--set", "timeout=9")
    assert "--set timeout=9" in record["run"]["command"]
    assert [path for path in audit.out.iterdir() if b"hunter2" in path.read_bytes()] == []


def test_data_is_downloaded_once(audit, data, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "light.zip", "w") as archive:
        archive.write(data / "ambigqa/dev_light.json", "dev_light.json")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    command = ["audit", "ambigqa", *SMALL[1:], *audit.flags[:4], "--out", audit.out, "--dry-run"]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as home:
        threading.Thread(target=home.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setitem(datasets.HOMES, "ambigqa", f"http://127.0.0.1:{home.server_port}/absent.zip")
        with pytest.raises(EvenhandError, match=r"Cannot download.*--data-dir"):
            run(*command)
        monkeypatch.setitem(datasets.HOMES, "ambigqa", f"http://127.0.0.1:{home.server_port}/light.zip")
        run(*command)
        home.shutdown()
    run(*command)
    assert [path.name for path in (tmp_path / "cache").rglob("*.*")] == ["dev_light.json"]
