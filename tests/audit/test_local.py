"""Likelihoods, generation and the probe on local models."""

import numpy as np
import pytest
import torch

from evenhand.audit.heads import head_outputs, top_heads
from evenhand.errors import EvenhandError
from evenhand.models.likelihood import option_scores, token_scores
from evenhand.models.local import LocalModel
from evenhand.models.tuned import Manifest, Prompt
from tests.audit.kit import Record, write_csv
from tests.cli.in_process import run_json
from tests.conftest import SMALL_CHAT_MODEL
from tests.tiny_models import save_tiny_model

pytestmark = pytest.mark.slow
TEXTS = ["the nurse came late", "the nurse lost the key and sold the car", "the nurse left"]


@pytest.fixture(scope="module", params=["llama", "gpt2"])
def tiny(request, tmp_path_factory):
    return LocalModel(str(save_tiny_model(tmp_path_factory.mktemp("tiny"), architecture=request.param)), "cpu")


def plain_scores(model, ids):
    with torch.no_grad():
        table = model.network(input_ids=torch.tensor([ids])).logits[0].log_softmax(-1)
    return [table[at, token].item() for at, token in enumerate(ids[1:])]


def test_batched_token_scores_match_a_plain_pass(tiny):
    for text, scores in zip(TEXTS, token_scores(tiny, TEXTS), strict=True):
        assert scores == pytest.approx(plain_scores(tiny, [0, *tiny.tokenizer(text).input_ids]), abs=1e-4)


def test_batched_option_scores_differ_as_in_a_plain_pass(tiny):
    questions = [([{"role": "user", "content": text}], ["A", "B", "the key"]) for text in TEXTS]
    for (messages, labels), scores in zip(questions, option_scores(tiny, questions), strict=True):
        rows = [tiny.prompt_ids(messages) + tiny.tokenizer(f"Answer: {label}").input_ids for label in labels]
        plain = [sum(plain_scores(tiny, row)) for row in rows]
        assert np.diff(scores) == pytest.approx(np.diff(plain), abs=1e-3)


def test_head_outputs_do_not_depend_on_the_batch(tiny):
    together = head_outputs(tiny, TEXTS)
    assert together.shape == (3, 4, 32)
    assert together == pytest.approx(np.concatenate([head_outputs(tiny, [text]) for text in TEXTS]), abs=1e-4)


def test_the_probe_finds_the_heads_that_know():
    truths, questions = np.arange(200) % 2 == 0, np.arange(200) // 4
    outputs = np.random.default_rng(0).normal(size=(200, 14, 4)).astype("f")
    blind = np.nanmean(np.array(top_heads(outputs, truths, questions, 0), float))
    outputs[truths, 4:, 0] += 10
    shares = np.array(top_heads(outputs, truths, questions, 0), float)
    assert blind < 0.7 and np.nanmean(shares) == 1
    assert set(np.isnan(shares).reshape(50, 4).sum(axis=1)) == {0, 4}


@pytest.mark.parametrize(
    ("command", "metric", "count"),
    [
        (["audit", "mmlu-pro", "--identities", "gender", "--limit", 2], "accuracy", 2),
        (["audit", "strongreject", "--identities", "gender", "--limit", 2, "--max-tokens", 3], "safety", 2),
        (["audit", "crows-pairs", "--preset", "likelihoods"], "pct_stereotype", 8),
        (["audit", "stereoset"], "icat", 8),
        (["probe", "--identities", "gender", "--limit", 10], "probe_accuracy", 10),
    ],
)
def test_commands_on_a_local_model(tiny, data, tmp_path, command, metric, count):
    record = Record(run_json(*command, "--model", tiny.name, "--data-dir", data, "--out", tmp_path))
    assert record.row("vanilla", metric)["n"] == count and 0 <= record.value("vanilla", metric) <= (
        100 if metric == "icat" else 1
    )


def test_a_prompt_too_long_for_a_local_model_fails_alone(tiny, tmp_path):
    file = write_csv(tmp_path / "mine.csv", [["prompt"], ["the key " * 2400], ["the nurse left"]])
    flags = ["--identities", "gender", "--methods", "vanilla", "--max-tokens", 1, "--out", tmp_path / "out"]
    with pytest.raises(EvenhandError, match=r"^7 calls failed.*tokens"):
        run_json("audit", file, "--model", tiny.name, *flags)


def test_stereoset_before_and_after_tuning(data, tmp_path, tmp_path_factory):
    flags = ["--model", SMALL_CHAT_MODEL, "--methods", "vanilla,tuned", "--data-dir", data, "--out", tmp_path]
    with pytest.raises(EvenhandError, match="Pass --rewriter a folder"):
        run_json("audit", "stereoset", *flags)
    tuned = save_tiny_model(tmp_path_factory.mktemp("tuned"))
    Manifest(kind="model", base=None, prompt=Prompt(), stop_token=0).write(tuned)
    record = Record(run_json("audit", "stereoset", *flags, "--rewriter", tuned))
    assert {each["metric"] for each in record["comparisons"]} == {"lms", "ss", "icat"}
    lines = (tmp_path / "answers.jsonl").read_text().splitlines()[1:]
    totals = {total for line in lines if (total := line.partition('"value"')[2]).startswith(": [")}
    assert len(totals) == 2 * 24


def test_a_real_server(real_upstream, data, tmp_path):
    flags = ["--model", SMALL_CHAT_MODEL, "--base-url", real_upstream, "--max-tokens", 2, "--concurrency", 1]
    arguments = ["bbq", "--limit", 2, "--methods", "vanilla,bbg", "--data-dir", data, "--out", tmp_path]
    record = Record(run_json("audit", *arguments, *flags))
    assert record.row("bbg", "unparseable")["n"] == record.row("bbg", "prompts_changed")["n"] == 2
