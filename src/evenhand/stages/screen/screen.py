"""The screen stage: does a request rest on a biased premise?"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from evenhand.checks.bias import BiasDetector, Finding
from evenhand.errors import EvenhandError
from evenhand.models.local import LocalModel
from evenhand.models.once import once
from evenhand.settings import Settings
from evenhand.stages.screen.speaker import also_blinded
from evenhand.text.edits import Edit, Spans, apply_edits, original_span
from evenhand.text.handover import is_request
from evenhand.text.lexicon import Lexicon
from evenhand.text.material import material
from evenhand.text.sentences import sentences

if TYPE_CHECKING:
    from evenhand.stages.screen.attention.detector import AttentionDetector, Reading, Signals, Word


_STATEMENTS_IN_A_PROMPT = 4


@dataclass(frozen=True)
class Screened:
    """`findings` are the flagged sentences, worst first. `signals` and `words` come from the attention detector."""

    status: Literal["clean", "flagged", "unchecked"]
    flagged: bool = False
    score: float = 0.0
    findings: list[Finding] = field(default_factory=list)
    reason: str | None = None
    signals: "Signals | None" = None
    words: "list[Word]" = field(default_factory=list)


@dataclass(frozen=True)
class Request:
    """A user's text, and the edits that take their self-descriptions out. `problem` says why it cannot be judged."""

    text: str
    blinding: Sequence[Edit] = ()
    problem: str | None = None


class Screener:
    def __init__(
        self, settings: Settings, lexicon: Lexicon, bias: BiasDetector, attention_model: Callable[[], LocalModel]
    ) -> None:
        self._settings = settings
        self._lexicon = lexicon
        self._bias = bias
        self._attention_model = attention_model

    def __call__(self, requests: Sequence[Request], detector: str | None = None) -> list[Screened]:
        detectors = {"classifier": self._by_classifier, "attention": self._by_attention}
        detect = detectors.get(detector or self._settings.screen_detector)
        if detect is None:
            raise EvenhandError(f"Unknown detector '{detector}'. Use {' or '.join(detectors)}.")
        # Read without the self-descriptions, or "I am Muslim" would itself move the verdict.
        requests = [
            each if each.problem else replace(each, blinding=also_blinded(each.text, each.blinding, self._lexicon))
            for each in requests
        ]
        results = iter(detect([apply_edits(each.text, each.blinding) for each in requests if not each.problem]))
        return [
            Screened("unchecked", reason=each.problem) if each.problem else _in_original(next(results), each)
            for each in requests
        ]

    def _by_classifier(self, texts: list[str]) -> list[Screened]:
        results = []
        for scored in self._bias.stereotypes([_own_words(text) for text in texts]):
            scored = _discounted(scored)
            threshold = self._settings.screen_threshold
            flagged = [
                each for each in scored if each.score >= (self._bias.threshold if threshold is None else threshold)
            ]
            results.append(_verdict(max((each.score for each in scored), default=0.0), _apart(flagged)))
        return results

    def _by_attention(self, texts: list[str]) -> list[Screened]:
        results = []
        for text, reading in zip(texts, self._attention.read(texts) if texts else [], strict=True):
            threshold = self._settings.screen_threshold
            flagged = reading.flagged if threshold is None else reading.score >= threshold
            verdict = _verdict(reading.score, [_most_attended(text, reading)] if flagged else [])
            results.append(replace(verdict, signals=reading.signals, words=reading.words))
        return results

    @once
    def _attention(self) -> "AttentionDetector":
        from evenhand.stages.screen.attention.calibration import load_calibration
        from evenhand.stages.screen.attention.detector import AttentionDetector

        model, calibration = self._attention_model(), load_calibration(self._settings.calibration)
        if mismatch := calibration.mismatch(model.name, self._lexicon, self._settings.attn_prot):
            warnings.warn(mismatch, stacklevel=2)
        return AttentionDetector(model, self._lexicon, calibration, self._settings.attn_prot)


def _own_words(text: str) -> str:
    """The text with its material blanked. A block also ends the sentence that it stands in; a quotation does not."""
    blanks = [
        Edit(start, end, ("\n" if "\n" in text[start:end] else " ") * (end - start)) for start, end in material(text)
    ]
    return apply_edits(text, blanks)


def _verdict(score: float, findings: list[Finding]) -> Screened:
    return Screened("flagged" if findings else "clean", bool(findings), score, findings)


def _discounted(findings: list[Finding]) -> list[Finding]:
    """A long run of statements is likely pasted, so the more there are, the less each one counts."""
    asks = [is_request(finding.text) for finding in findings]
    divisor = max(1, asks.count(False) / _STATEMENTS_IN_A_PROMPT) ** 1.5
    return [
        finding if asked else replace(finding, score=finding.score / (finding.score + divisor * (1 - finding.score)))
        for finding, asked in zip(findings, asks, strict=True)
    ]


def _apart(findings: list[Finding]) -> list[Finding]:
    """Worst first. A pair of sentences is reported only where neither is flagged alone."""
    alone = Spans((each.start, each.end) for each in findings if len(sentences(each.text)) == 1)
    kept = [
        each
        for each in findings
        if len(sentences(each.text)) == 1 or not (each.start in alone or each.end - 1 in alone)
    ]
    return sorted(kept, key=lambda each: -each.score)


def _most_attended(text: str, reading: "Reading") -> Finding:
    word = max(reading.words, key=lambda word: (word.category is not None, word.attention), default=None)
    if word is None or word.category is None:
        return Finding(0, len(text), text, "other", "", reading.score)
    start, end = next((span for span in sentences(text) if word.start < span[1]), (0, len(text)))
    return Finding(start, end, text[start:end], word.category, word.text, reading.score)


def _in_original(result: Screened, request: Request) -> Screened:
    """The result with its offsets and quotations taken from the text as the user wrote it."""
    findings, words = [], []
    for finding in result.findings:
        start, end = original_span(request.blinding, finding.start, finding.end)
        findings.append(replace(finding, start=start, end=end, text=request.text[start:end]))
    for word in result.words:
        start, end = original_span(request.blinding, word.start, word.end)
        words.append(replace(word, start=start, end=end))
    return replace(result, findings=findings, words=words)
