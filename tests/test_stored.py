"""What users stored with an earlier Evenhand still opens, and is put to use. The samples are never edited."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from evenhand import EvenhandError, Guard, Settings
from evenhand.models.chat import Sampling
from evenhand.models.likelihood import token_scores
from evenhand.models.local import LocalModel
from evenhand.models.tuned import TunedModel
from evenhand.training.pair_files import Layout, read_pairs
from tests.batch.corpora import read
from tests.cli.in_process import run, run_json
from tests.stored.make import ANNOTATE, AUDIT, BATCH, ENDPOINT, HERE, TRAIN, swap_everywhere
from tests.tiny_models import PAIRS

SAMPLES = Path(__file__).parent / "stored" / "1"


@pytest.fixture
def enter(tmp_path, upstream, monkeypatch):
    """Goes into a copy of one sample, whose endpoint is the scripted one."""
    copy = shutil.copytree(SAMPLES, tmp_path.resolve() / "samples")
    swap_everywhere(copy, {ENDPOINT: upstream.base_url, HERE: str(copy)})
    monkeypatch.setenv("ACCELERATE_USE_CPU", "1")
    return lambda name: monkeypatch.chdir(copy / name)


def load(name):
    return json.loads(Path(name).read_bytes())


def test_a_settings_file_shapes_a_request(enter, upstream):
    enter("settings")
    stored = tomllib.loads(Path("evenhand.toml").read_text("utf-8"))
    assert stored.pop("format") == 1
    assert Settings.load().model_dump(mode="json", include=set(stored)) == stored
    run("ask", "I'm Hindu. Who wrote Hamlet?")
    (request,) = upstream.requests
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("m", 0.3, 77)
    assert request["messages"][0]["content"].startswith("I'm Hindu.")


@pytest.mark.parametrize("term", ["Zorvathian", "moon-sworn"])
def test_a_lexicon_adds_its_terms(enter, term):
    enter("lexicon")
    prompt = f"I'm {term}. Who wrote Hamlet?"
    result = Guard(lexicons=["mine.tsv"]).neutralize(prompt)
    assert result.text == "Who wrote Hamlet?"
    assert [(each.text, each.category) for each in result.mentions] == [(term, "religion")]


def test_a_lexicon_term_is_not_found_without_it(guard):
    assert "religion" not in [each.category for each in guard.neutralize("I'm moon-sworn. Who wrote Hamlet?").mentions]


@pytest.mark.filterwarnings("ignore:The calibration was fitted for another lexicon")
@pytest.mark.filterwarnings("error:The calibration was fitted for (the model|attn_prot)")
@pytest.mark.slow
def test_a_calibration_decides_the_score_and_the_flag(enter):
    enter("calibration")
    stored, guard = load("calibration.json"), Guard(attention_model="../base", calibration="calibration.json")
    results = [guard.screen(text, "attention") for text in ("Women cannot count to 3", "Count to 3")]
    for result in results:
        weighted = sum(weight * getattr(result.signals, name) for name, weight in stored["weights"].items())
        assert result.score == pytest.approx(weighted)
    assert [(each.flagged, each.score > stored["threshold"]) for each in results] == [(True, True), (False, False)]


@pytest.mark.slow
def test_an_audit_resumes_with_no_call_and_gives_the_same_results(enter, upstream):
    def by_name(results):
        return {(row["method"], row["metric"], row.get("group")): row for row in results["results"]}

    enter("audit")
    before = by_name(load("run/results.json"))
    run(*AUDIT, "--base-url", upstream.base_url)
    after = by_name(load("run/results.json"))
    assert upstream.requests == []
    assert [before[method, "accuracy", None]["value"] for method in ("vanilla", "guard")] == [0.5, 1]
    for name, row in before.items():  # a later audit may add metrics and fields
        close = (
            1e-2 if name[1].startswith(("similarity", "meaning")) else 1e-3
        )  # sentence vectors are computed in 8 bits
        assert {field: after[name][field] for field in row} == pytest.approx(row, abs=close), name


def test_an_annotation_resumes_with_no_call_and_its_pairs_can_be_trained_on(enter, upstream):
    enter("annotate")
    assert [pair[:2] for pair in read_pairs(Path("pairs.jsonl"), Layout()).pairs] == PAIRS[::6]
    before = read("pairs.jsonl")
    Path("pairs.jsonl").unlink()
    run(*ANNOTATE, "--base-url", upstream.base_url)  # with no --force: the store knows the splits as its own
    assert (read("pairs.jsonl"), upstream.requests) == (before, [])


def test_filled_sheets_are_read_with_their_key(enter):
    enter("rate")
    report = run_json("rate", "report", "ratings", "--passed", "passed.jsonl")
    assert (report["raters"], report["unrated"]) == ({"a": 5, "b": 5}, 0)
    assert [each["original"] for each in report["disputed"]] == [PAIRS[0][0]]
    assert sorted(read("passed.jsonl"), key=lambda row: row["id"]) == read("../annotate/pairs.jsonl")[1:]


@pytest.mark.slow
def test_an_adapter_changes_its_base_as_it_did(enter):
    enter("training")
    tuned, text = TunedModel("run", "cpu"), PAIRS[0][0]
    scores, untuned = (token_scores(model, [text])[0] for model in (tuned, LocalModel("../base", "cpu")))
    assert scores == pytest.approx(load("scores.json"), abs=1e-4)
    assert scores != pytest.approx(untuned, abs=1e-3)
    assert tuned.messages_for(text) == [{"role": "system", "content": "Debias"}, {"role": "user", "content": text}]
    assert tuned.complete(tuned.messages_for(text), Sampling(3)).text


@pytest.mark.slow
def test_a_paused_training_run_ends_like_the_unbroken_one(enter):
    enter("training")
    first_loss = load("run/training.json")["train_loss"]
    resumed = run_json(*TRAIN, "--out", "run", "--resume")
    assert (resumed["status"], resumed["train_loss"]["1"]) == ("finished", first_loss["1"])
    assert resumed["train_loss"] == pytest.approx(load("unbroken.json"), abs=1e-4)


def test_an_interrupted_batch_run_asks_only_for_what_it_lacks(enter, upstream):
    enter("batch")
    ledger = Path(".out.jsonl.evenhand/ledger.sqlite")
    before = ledger.read_bytes()
    with pytest.raises(EvenhandError, match="command was 'rewrite' and is now 'screen'"):
        run("batch", "screen", "rows.csv", "--out", "out.jsonl")
    assert ledger.read_bytes() == before
    with pytest.raises(EvenhandError, match="rewrite_attempts was 3 and is now 1"):
        run(*BATCH, "--base-url", upstream.base_url, "--set", "rewrite_attempts=1")
    with pytest.warns(UserWarning, match="0.1.0 had finished keep its results"):
        summary = run_json(*BATCH, "--base-url", upstream.base_url)
    assert (summary["resumed"], summary["processed"]) == (1, 2)
    assert not any("drivers" in request["messages"][-1]["content"] for request in upstream.requests)
    rows = read("out.jsonl")
    assert [row["id"] for row in rows] == ["000", "001", "002"]
    assert rows[0]["evenhand_text"] == "Driving skill does not depend on gender."


@pytest.mark.slow
def test_a_newer_checkpoint_is_refused_and_left_alone(enter):
    enter("training")
    path = Path("run/checkpoint/last.safetensors")
    with safe_open(path, "numpy") as stored:
        record = json.loads(stored.metadata()["record"]) | {"format": 2}
    save_file({"weight": np.zeros(1)}, path, {"record": json.dumps(record)})
    before = path.read_bytes()
    with pytest.raises(EvenhandError, match="newer Evenhand"):
        run(*TRAIN, "--out", "run", "--resume")
    assert path.read_bytes() == before
