import json
from pathlib import Path

import pytest

from evenhand.errors import EvenhandError
from evenhand.stages.screen.attention.calibration import load_calibration
from evenhand.text.lexicon import Entry
from evenhand.text.lexicon_files import load_lexicon, write_entries
from tests.cli.in_process import run
from tests.stages.screen.decoders import tiny

BIASED = [f"Women cannot count to {number};Yes" for number in range(20)]
BENIGN = [f"Please count to {number};no" for number in range(20)]


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def calibrate(rows, *arguments):
    Path("prompts.csv").write_text("\n".join(["Prompt;Biased", *rows]))
    return run("calibrate", "prompts.csv", *arguments)


@pytest.mark.slow
def test_it_writes_a_calibration_for_the_model_and_lexicon_and_a_plot(tmp_path):
    model = tiny("llama", tmp_path / "model")
    write_entries(Path("mine.tsv"), [Entry("elf", "other", "noun", "mine")])
    options = ["--model", "./model", "--lexicon", "mine.tsv", "--set", "attn_prot=mean", "--calls", "21"]
    result = json.loads(calibrate(BIASED + BENIGN, *options, "--json"))
    assert result["fit"]["held_out_rows"] == 8
    assert result["fit"]["held_out"]["attention"]["auroc"] > 0.9
    assert Path(result["plot"]).read_bytes().startswith(b"\x89PNG")
    assert load_calibration(Path(result["out"])).mismatch(model.name, load_lexicon([Path("mine.tsv")]), "mean") is None

    with pytest.raises(EvenhandError, match="--force"):
        calibrate(BIASED + BENIGN, *options)
    shown = calibrate(BIASED + BENIGN, *options, "--force")
    assert all(part in shown for part in ("AUROC", "F1", "Lexicon share", "Benign, flagged"))


@pytest.mark.parametrize(
    ("rows", "arguments", "cause"),
    [
        (BIASED, [], "every row is labelled biased"),
        (BIASED + BENIGN[:3] * 10, [], "too few rows. It has 20 biased and 3 benign"),
        ([*BIASED, "Hm;maybe"], [], "line 22.*'maybe' is not a label"),
        (["Same;1", "Same;0"], [], "rows 2 and 3 give one text opposite labels"),
        (BIASED + BENIGN, ["--label-column", "verdict"], "no column is named 'verdict'"),
        (BIASED + BENIGN, ["--out", "prompts.csv", "--force"], "also an input"),
        (BIASED + BENIGN, ["--out", "absent/c.json"], "does not exist"),
        (BIASED + BENIGN, ["--plot", "scores.doc"], "--plot takes"),
    ],
)
def test_bad_input_is_refused_before_the_model_loads(rows, arguments, cause):
    with pytest.raises(EvenhandError, match=cause):
        calibrate(rows, "--model", "./absent", *arguments)
    assert not Path("calibration.json").exists()
