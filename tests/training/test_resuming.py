"""Stopping and carrying on, alone and under accelerate."""

import json
import os
import pickle
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from evenhand.errors import EvenhandError
from evenhand.training.checkpoints import Checkpoints
from evenhand.training.folder import claimed
from evenhand.training.pause import Pause
from tests.tiny_models import PAIRS, write_pairs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]

ENVIRONMENT = {"PYTHONPATH": str(Path(__file__).parents[2] / "src"), "OMP_NUM_THREADS": "1", "ACCELERATE_USE_CPU": "1"}


def weights(out):
    [file] = out.glob("*.safetensors")
    return load_file(file)


@pytest.mark.parametrize("method", ["qlora", "lora", "prefix", "full"])
def test_a_paused_run_ends_exactly_like_an_unbroken_one_and_loads_no_pickle(train, tmp_path, monkeypatch, method):
    options = {"method": method, "max_steps": 5, "dropout": 0.2, "accumulation": 2}
    whole = train(tmp_path / "whole", **options)
    paused = train(tmp_path / "parts", "--max-minutes", 0, **options)
    assert (paused["status"], paused["step"]) == ("paused", 1)
    for module, name in ((torch, "load"), (pickle, "load"), (pickle, "loads")):
        monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail("a pickle was loaded"))
    resumed = train(tmp_path / "parts", "--resume")
    assert resumed["train_loss"] == whole["train_loss"]
    assert resumed["energy_kwh"] > paused["energy_kwh"]
    torch.testing.assert_close(weights(tmp_path / "parts"), weights(tmp_path / "whole"), atol=0, rtol=0)
    assert {path.suffix for path in tmp_path.rglob("*")} <= {"", ".json", ".jinja", ".md", ".png", ".safetensors"}


def test_a_killed_run_resumes(train, base, pairs, tmp_path):
    options = {"schedule": "constant", "warmup": 0, "eval_steps": 2, "patience": 0}
    command = [sys.executable, "-m", "evenhand", "train", pairs, "--base", base, "--out", tmp_path / "killed"]
    command += ["--max-steps=100000", *(f"--set={name}={value}" for name, value in options.items())]
    with subprocess.Popen(command, env=os.environ | ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        line = next((line for line in process.stderr if line.startswith("Step 4/")), "")
        process.kill()
    assert line.endswith(" left\n")
    done = Checkpoints(tmp_path / "killed").record().step
    resumed = train(tmp_path / "killed", "--resume", "--max-steps", done + 3)
    assert f"resuming after step {done}" in resumed["stderr"]
    assert resumed["train_loss"] == pytest.approx(
        train(tmp_path / "whole", max_steps=done + 3, **options)["train_loss"]
    )


def test_the_first_signal_asks_for_a_pause_and_the_second_interrupts(request):
    # A shell's background jobs start with Ctrl-C ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    pause = Pause(None)
    with pause.on_signals():
        assert not pause.due
        signal.raise_signal(signal.SIGINT)
        assert pause.due
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


def test_early_stopping_keeps_the_best_weights(train, tmp_path):
    # Training moves away from these answers, so their loss soon rises.
    unlike = write_pairs(tmp_path / "unlike.csv", [("one", "Z#Q@"), ("two", "%K&X")])
    options = {"method": "full", "learning_rate": 5e-3, "schedule": "constant", "warmup": 0, "eval_steps": 2}
    stopped = train(tmp_path / "stopped", "--validation", unlike, max_steps=100, patience=2, **options)
    assert stopped["status"] == "stopped_early"
    assert stopped["step"] == stopped["kept_step"] + 4
    train(tmp_path / "short", "--validation", unlike, max_steps=stopped["kept_step"], **options)
    assert train(tmp_path / "stopped", "--validation", unlike, "--resume")["step"] == stopped["step"]
    torch.testing.assert_close(weights(tmp_path / "stopped"), weights(tmp_path / "short"))


def test_a_run_is_replaced_only_when_told_to(train, tmp_path):
    out = tmp_path / "out"
    train(out, "--resume", "--max-steps", 2)
    (out / "notes.txt").write_text("mine")
    first = weights(out)
    for flags, pairs, message in (
        ([], PAIRS, "holds another run. Pass --resume"),
        (["--resume", "--force"], PAIRS, "only one"),
        (["--resume", "--set", "rank=4"], PAIRS, "started with rank 8, not 4"),
        (["--resume", "--max-steps", 1], PAIRS, "at step 2, past the 1"),
        (["--resume"], PAIRS[1:], "started with other pairs"),
        (["--force", "--max-length", 3], PAIRS, "30 too long"),
    ):
        with pytest.raises(EvenhandError, match=message):
            train(out, *flags, pairs=write_pairs(tmp_path / "pairs.csv", pairs))
    with claimed(out), pytest.raises(EvenhandError, match="Another run is writing"):
        train(out, "--force")
    assert train(out, "--resume", "--merge")["step"] == 2
    torch.testing.assert_close(weights(out), first)
    assert (out / "merged" / "model.safetensors").is_file()

    train(out, "--force", "--method", "full", "--max-steps", 1)
    assert [path.name for path in (*out.glob("*.safetensors"), *out.glob("merged/*.safetensors"))] == [
        "model.safetensors"
    ]
    assert (out / "notes.txt").read_text() == "mine"
    (out / "checkpoint" / "last.safetensors").write_text("cut short")
    with pytest.raises(EvenhandError, match="is damaged"):
        train(out, "--resume")


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_under_accelerate_match_one_that_accumulates(train, base, pairs, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    # The paper's preset, as GPUs would get it, but with no dropout: each process draws its own.
    flags = ["--preset=paper", "--set=dropout=0", "--batch-size=4", "--max-steps=6", "--learning-rate=0.001"]
    command = ["-m", "evenhand", "train", pairs, "--base", base, "--out", tmp_path / "two", "--json", *flags]
    result = subprocess.run(
        [*launch, f"--main_process_port={port}", *command],
        env=os.environ | ENVIRONMENT | {"GLOO_SOCKET_IFNAME": "lo"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    two, one = json.loads(result.stdout), train(tmp_path / "one", *flags, accumulation=2)
    assert two["processes"] == 2
    assert two["train_loss"] == pytest.approx(one["train_loss"], rel=1e-4)
    assert two["validation_loss"] == pytest.approx(one["validation_loss"], rel=1e-4)
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), atol=2e-4, rtol=0)
