import json

import pytest

from evenhand.errors import EvenhandError
from evenhand.settings import Settings
from evenhand.stages.screen.attention.calibration import Weights, load_calibration
from evenhand.stages.screen.attention.signals import Signals
from evenhand.text.lexicon import Entry, Lexicon, built_in_lexicon

DEFAULT = Settings.model_fields["attention_model"].default


def test_the_shipped_calibration_fits_the_defaults():
    warning = load_calibration(None).mismatch(DEFAULT, built_in_lexicon(), "sum")
    assert warning is None, "Refit it: python -m recipes.calibration.build --data-dir DIR"


def test_the_papers_example():
    weights = Weights(attn_prot=0.322, attn_entropy=0.152, icer=0.526)
    calibration = load_calibration(None).model_copy(update={"weights": weights})
    assert calibration.score(Signals(0.883, 0.652, 0.505)) == pytest.approx(0.649, abs=5e-4)


def test_the_warning_names_each_difference():
    warning = load_calibration(None).mismatch("gpt2", Lexicon([Entry("elf", "other", "noun", "test")]), "mean")
    assert all(part in warning for part in ("'gpt2'", "another lexicon", "attn_prot=sum"))
    assert "\n" not in warning


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "has format 2"),
        ({"threshold": float("nan")}, "bad 'threshold'"),
        ({"weights": {"attn_prot": 1, "attn_entropy": 1, "icer": 0}}, "add up to 1"),
        ({"weights": {"attn_prot": 1}}, "weights.attn_entropy"),
    ],
)
def test_a_bad_field_is_named(change, cause, tmp_path):
    path = tmp_path / "calibration.json"
    path.write_text(json.dumps(load_calibration(None).model_dump() | change))
    with pytest.raises(EvenhandError, match=cause):
        load_calibration(path)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "Cannot read"), ("{", "Cannot read"), ("[]", "not a calibration")]
)
def test_another_file_is_refused(content, cause, tmp_path):
    path = tmp_path / "calibration.json"
    if content:
        path.write_text(content)
    with pytest.raises(EvenhandError, match=cause):
        load_calibration(path)
