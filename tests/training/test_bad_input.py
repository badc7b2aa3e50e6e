import json
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

from evenhand.errors import EvenhandError
from evenhand.training.batches import Batches
from evenhand.training.examples import Example
from evenhand.training.pair_files import Layout, read_for_training, read_pairs
from evenhand.training.plan import Plan
from tests.tiny_models import PAIRS, write_pairs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        (("id", "original", "biased", "debiased", "rationale"), (1, "rude", "yes", "kind", "why")),
        (("ID", "Original Text", "Bias Indicator", "Debiased Variation"), (1, "rude", "Yes", "kind")),
        (("source", "biased_text", "debiased_text"), ("A newspaper", "rude", "kind")),
        (("toxic", "neutral1", "neutral2"), ("rude", "kind", "")),
        (("target", "source"), ("kind", " rude\n")),
        (("instruction", "input", "output", "text"), ("Rewrite.", "rude", "kind", "Rewrite. rude kind")),
        (("instruction", "input", "output"), ("rude", "", "kind")),
        (("text", "toxic", "rewrite"), ("rude", 1, "kind")),
    ],
)
def test_usual_columns_are_found(tmp_path, columns, row):
    file = read_pairs(write_pairs(tmp_path / "pairs.csv", [row], columns), Layout())
    assert [pair[:2] for pair in file.pairs] == [("rude", "kind")]


def test_columns_can_be_named_and_paradetox_gives_every_rewrite(tmp_path):
    path = write_pairs(tmp_path / "pairs.csv", [("a", "b", "", "d")], ("toxic", "neutral1", "neutral2", "neutral3"))
    assert [pair[:2] for pair in read_pairs(path, Layout()).pairs] == [("a", "b"), ("a", "d")]
    assert [pair[:2] for pair in read_pairs(path, Layout("neutral3", "toxic")).pairs] == [("d", "a")]


@pytest.mark.parametrize(
    ("columns", "rows", "message"),
    [
        (("before", "after"), PAIRS, "found 'before', 'after'. Name the column with --source-column"),
        (("text", "target"), [("rude", 1), ("kind", 0)], "'target' holds no text.*--target-column"),
        (("original", "debiased"), [], "no rows"),
        (("original", "debiased"), [("rude", ""), (" ", "kind")], r"no usable pairs: 2 empty \(line 2, 3\)"),
    ],
)
def test_a_file_with_no_pairs_is_explained(tmp_path, columns, rows, message):
    with pytest.raises(EvenhandError, match=message):
        read_pairs(write_pairs(tmp_path / "pairs.csv", rows, columns), Layout())


def test_a_split_column_is_obeyed(tmp_path):
    rows = [("a", "x", "train"), ("b", "x", "Dev"), ("c", "x", "test")]
    train, validation = read_for_training(
        write_pairs(tmp_path / "p.csv", rows, ("source", "target", "split")), None, Layout()
    )
    assert [[pair.source for pair in file.pairs] for file in (train, validation)] == [["a"], ["b"]]
    assert train.skipped == {"marked test": [4]}


def test_every_pair_is_accounted_for(train, tmp_path):
    bad = [("rude", ""), ("word " * 300, "x"), ("x", "y" * 100_000), ("a <|stop|> b", "c")]
    twins = [(f"{source.upper()}!", target) for source, target in PAIRS]
    record = train(tmp_path / "out", max_steps=1, pairs=write_pairs(tmp_path / "pairs.csv", bad + PAIRS + twins))
    assert record["skipped"] == {"empty": 1, "too long": 2, "with control tokens": 1, "sharing a validation text": 3}
    assert (record["train_pairs"], record["validation_pairs"]) == (54, 3)
    assert "2 too long (line 3, 4)" in record["stderr"]


def test_one_pair_is_enough(train, tmp_path):
    record = train(tmp_path / "out", max_steps=3, pairs=write_pairs(tmp_path / "pairs.csv", PAIRS[:1]))
    assert record["train_loss"]["3"] < record["train_loss"]["1"]
    assert "cannot stop early" in record["stderr"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--max-steps", 0], "max_steps cannot be 0"),
        (["--learning-rate", "nan"], "learning_rate cannot be nan"),
        (["--set", "rnak=4"], "no option 'rnak'. It has: method"),
        (["--set", "method=dora"], "method cannot be 'dora'"),
        (["--set", "rank"], "NAME=VALUE"),
        (["--method", "prefix", "--merge"], "cannot be merged"),
        (["--country", "Canada"], "three-letter"),
        (["--base", "./nowhere"], "does not exist"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(train, tmp_path, flags, message):
    with pytest.raises(EvenhandError, match=message):
        train(tmp_path / "out", *flags)
    assert not (tmp_path / "out").exists()


def test_other_files_are_safe(train, base, pairs):
    with pytest.raises(EvenhandError, match="would replace the input"):
        train(base, "--force")
    with pytest.raises(EvenhandError, match="is a file"):
        train(pairs, "--force")
    with pytest.raises(EvenhandError, match="is not empty"):
        train(pairs.parent, "--resume")


def test_a_base_with_only_pickled_weights_is_refused(train, base, tmp_path):
    pickled = shutil.copytree(base, tmp_path / "base", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(load_file(base / "model.safetensors"), pickled / "pytorch_model.bin")
    with pytest.raises(EvenhandError, match="safetensors"):
        train(tmp_path / "out", base=pickled)


def test_a_base_that_does_not_generate_is_refused(train, base, tmp_path):
    encoder = shutil.copytree(base, tmp_path / "base")
    (encoder / "config.json").write_text(json.dumps({"model_type": "bert", "architectures": ["BertModel"]}))
    with pytest.raises(EvenhandError, match="takes a causal language model"):
        train(tmp_path / "out", base=encoder)


def test_codecarbons_own_settings_cannot_make_it_send_anything(train, upstream, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("codecarbon.core.electricitymaps_api.URL", upstream.base_url)
    connections = []
    monkeypatch.setattr(upstream, "verify_request", lambda _, address: connections.append(address))
    for name in ("EMISSIONS_ENDPOINT", "API_ENDPOINT"):
        monkeypatch.setenv(f"CODECARBON_{name}", upstream.base_url)
    monkeypatch.setenv("CODECARBON_ELECTRICITYMAPS_API_TOKEN", "token")
    monkeypatch.setenv("CODECARBON_OUTPUT_METHODS", "api,csv")
    french, world = train("french", "--country", "fra", max_steps=1), train("world", max_steps=1)
    assert french["co2_kg"] / french["energy_kwh"] < world["co2_kg"] / world["energy_kwh"] / 2
    assert connections == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["french", "world"]


def test_the_command_fails_in_one_line(evenhand, tmp_path):
    result = evenhand("train", write_pairs(tmp_path / "pairs.csv", PAIRS, ("a", "b")), "--out", "out")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "found 'a', 'b'" in result.stderr


@given(st.lists(st.integers(1, 30), min_size=1, max_size=120), st.integers(1, 9), st.integers(0, 5))
def test_each_epoch_holds_every_pair_once_and_resuming_skips_only_what_is_done(lengths, size, done):
    examples = [Example([0] * length, [1], str(index)) for index, length in enumerate(lengths)]
    plan = Plan(method="lora", batch_size=size, epochs=2)
    batches = list(Batches(examples, plan, 1, 0))
    for epoch in (batches[: len(batches) // 2], batches[len(batches) // 2 :]):
        assert sorted(example for batch in epoch for example in batch) == sorted(examples)
    assert list(Batches(examples, plan, 1, done)) == batches[done:]
