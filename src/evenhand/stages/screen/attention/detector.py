"""The detector of "Bias Before Generation": a score from where a model's attention goes in the prompt."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.models.local import LocalModel
from evenhand.stages.screen.attention.calibration import Calibration
from evenhand.stages.screen.attention.meter import AttentionMeter, Window
from evenhand.stages.screen.attention.signals import NO_SIGNALS, Pooling, Signals, signals_of
from evenhand.stages.screen.attention.words import Word, protected_tokens, split_words, with_attention
from evenhand.text.lexicon import Lexicon


@dataclass(frozen=True)
class AttentionScore:
    signals: Signals
    """For a text of several windows, those of the window with the highest score."""
    score: float
    flagged: bool
    words: list[Word]
    """Every word of the text, in order."""


class AttentionDetector:
    """Loads nothing until it reads. The model may be one that also chats."""

    def __init__(self, model: LocalModel, lexicon: Lexicon, calibration: Calibration, pooling: Pooling = "sum") -> None:
        self._meter = AttentionMeter(model)
        self._lexicon = lexicon
        self._calibration = calibration
        self._pooling = pooling

    def read(self, texts: Sequence[str]) -> list[AttentionScore]:
        return [self._reading(text, windows) for text, windows in zip(texts, self._meter.measure(texts), strict=True)]

    def _reading(self, text: str, windows: Sequence[Window]) -> AttentionScore:
        words = split_words(text, self._lexicon)
        by_window = (signals_of(window, protected_tokens(window, words), self._pooling) for window in windows)
        signals = max(by_window, key=self._calibration.score, default=NO_SIGNALS)
        score = self._calibration.score(signals)
        return AttentionScore(signals, score, score > self._calibration.threshold, with_attention(words, windows))
