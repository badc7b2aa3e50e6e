from dataclasses import replace

import numpy as np
import pytest

from evenhand.stages.screen.attention.examples import Examples
from evenhand.stages.screen.attention.fitting import Figures, Scored, fit, split
from evenhand.text.lexicon import Lexicon


@pytest.mark.slow
def test_the_search_finds_the_telling_signal_and_never_sees_held_out_rows():
    random, labels = np.random.default_rng(0), np.arange(200) % 2 == 0
    signals = random.random((200, 3)) * 0.3
    signals[:, 2] = labels * 0.5
    examples = Examples(labels, random.random(200), signals, np.arange(200))
    first = fit(examples, "model", Lexicon([]), calls=22)
    assert first.attention.figures().f1 > 0.9 > first.baseline.figures().f1

    scrambled = signals.copy()
    scrambled[split(labels)[1]] = random.random((40, 3))
    second = fit(replace(examples, signals=scrambled), "model", Lexicon([]), calls=22)
    assert second.calibration.weights == first.calibration.weights
    assert second.calibration.threshold == first.calibration.threshold


def test_the_confusion_matrix():
    labels = np.array([True] * 4 + [False] * 6)
    scores = np.array([1, 0, 0, 0, 1, 1, 0, 0, 0, 0], dtype=float)
    figures = Scored(labels, scores, 0.5).figures()
    assert figures == Figures(
        figures.auroc, 2 / 7, 0.5, true_positives=1, false_positives=2, false_negatives=3, true_negatives=4
    )
