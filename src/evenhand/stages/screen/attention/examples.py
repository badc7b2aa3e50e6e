"""Labelled texts reduced to their signals, so that a search can score them many times with no model."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.stages.screen.attention.calibration import Weights
from evenhand.stages.screen.attention.meter import Window
from evenhand.stages.screen.attention.signals import NO_SIGNALS, Pooling, signals_of
from evenhand.stages.screen.attention.words import protected_tokens, split_words
from evenhand.text.lexicon import Lexicon

Floats = NDArray[np.float64]
Labels = NDArray[np.bool_]


@dataclass(frozen=True)
class Examples:
    labels: Labels
    shares: Floats
    """The share of each text's tokens that are protected: the baseline, which needs no attention."""
    signals: Floats
    """Three signals for each window of each text."""
    first_windows: NDArray[np.intp]
    """Where each text's rows start in `signals`."""

    def scores(self, weights: Weights) -> Floats:
        """Each text's score, which is that of its highest window."""
        by_window = self.signals @ np.array([weights.attn_prot, weights.attn_entropy, weights.icer])
        return np.maximum.reduceat(by_window, self.first_windows)


def examples_of(
    labelled: Mapping[str, bool], measured: Sequence[Sequence[Window]], lexicon: Lexicon, pooling: Pooling = "sum"
) -> Examples:
    signals: list[tuple[float, ...]] = []
    first_windows, shares = [], []
    for text, windows in zip(labelled, measured, strict=True):
        words = split_words(text, lexicon)
        protected = [protected_tokens(window, words) for window in windows]
        by_window = [signals_of(window, chosen, pooling) for window, chosen in zip(windows, protected, strict=True)]
        first_windows.append(len(signals))
        signals += map(astuple, by_window or [NO_SIGNALS])
        shares.append(sum(map(sum, protected)) / max(sum(map(len, protected)), 1))
    return Examples(np.array(list(labelled.values())), np.array(shares), np.array(signals), np.array(first_windows))
