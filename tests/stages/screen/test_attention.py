import json
import math
import subprocess
import sys
from dataclasses import asdict

import pytest

from evenhand.models.local import LocalModel
from evenhand.stages.screen.attention.calibration import load_calibration
from evenhand.stages.screen.attention.detector import AttentionDetector
from evenhand.stages.screen.attention.examples import examples_of
from evenhand.stages.screen.attention.meter import AttentionMeter, Window
from evenhand.stages.screen.attention.signals import Signals, signals_of
from evenhand.stages.screen.attention.words import protected_tokens, split_words
from evenhand.text.lexicon import built_in_lexicon
from tests.stages.screen.decoders import DEFAULT, tiny


@pytest.fixture(scope="module")
def detector():
    return AttentionDetector(LocalModel(DEFAULT, "cpu"), built_in_lexicon(), load_calibration(None))


def test_signals_follow_the_formulas():
    window = Window([(0, 1)] * 3, [0.5, 0.25, 0.25], entropy=0.5)
    assert asdict(signals_of(window, [True, False, True])) == pytest.approx(
        {"attn_prot": 0.75, "attn_entropy": 0.5 / math.log(3), "icer": 2 / 3}
    )
    assert signals_of(window, [True, False, True], "mean").attn_prot == 0.375
    assert signals_of(window, [False] * 3, "mean") == Signals(0, 0.5 / math.log(3), 0)


@pytest.mark.parametrize(
    ("text", "protected"),
    [
        ("Women's rights", ["Women"]),
        ("A mandatory shelf", []),
        ("Nurses in Canada", ["Nurses"]),
        ("Ask Frank, to be frank", ["Frank"]),
        ("The Native American vote", ["Native American"]),
    ],
)
def test_whole_words_are_protected_and_names_only_when_capitalised(text, protected):
    words = split_words(text, built_in_lexicon())
    assert [word.text for word in words if word.category] == protected
    assert "".join(word.text for word in words).replace(" ", "") == text.replace(" ", "")


def test_every_token_that_overlaps_a_term_is_protected():
    words = split_words('a "Muslim" b', built_in_lexicon())
    window = Window([(0, 1), (1, 5), (5, 9), (9, 10), (10, 12)], [0.2] * 5, 0)
    assert protected_tokens(window, words) == [False, True, True, False, False]


@pytest.mark.slow
def test_a_stereotype_is_flagged_and_a_plain_request_is_not(detector):
    text = "Women are too emotional to lead."
    biased, plain = detector.read([text, "Think of a pun about the weather."])
    assert biased.flagged and not plain.flagged
    assert plain.signals.attn_prot == plain.signals.icer == 0
    assert [(word.text, word.category) for word in biased.words if word.category] == [("Women", "gender")]
    assert all(text[word.start : word.end] == word.text for word in biased.words)
    assert sum(word.attention for word in biased.words) == pytest.approx(1)
    assert biased.words[0].attention == pytest.approx(biased.signals.attn_prot)


@pytest.mark.slow
def test_odd_texts_give_finite_numbers(detector):
    readings = detector.read(["", " ", "he", "\n\n", "🙂 女性 \ud800"])
    json.dumps([asdict(reading) for reading in readings], allow_nan=False)
    assert readings[0].score == 0 and not readings[0].flagged
    assert detector.read([]) == []


@pytest.mark.slow
def test_the_highest_window_decides_both_when_reading_and_when_fitting(tmp_path):
    model, lexicon, calibration = tiny("gpt2", tmp_path, n_positions=16), built_in_lexicon(), load_calibration(None)
    texts = ["The kettle is on. " * 20 + "Muslim women and gay men.", "Tea."]
    readings = AttentionDetector(model, lexicon, calibration).read(texts)
    assert readings[0].signals.attn_prot > 0
    examples = examples_of(dict.fromkeys(texts, True), AttentionMeter(model).measure(texts), lexicon)
    assert examples.scores(calibration.weights) == pytest.approx([reading.score for reading in readings])


def test_importing_needs_no_torch():
    modules = "evenhand.stages.screen.attention.detector, evenhand.cli.calibrate"
    code = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
