"""The screen stage: does a request rest on prejudice?"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Literal

from evenhand.document.document import Document
from evenhand.document.prejudice import prejudice_in, with_antecedents
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError, LoadError
from evenhand.models.local import LocalModel
from evenhand.models.once import once
from evenhand.settings import Settings
from evenhand.text.edits import original_span
from evenhand.text.lexicon import Lexicon
from evenhand.text.sentences import sentences

if TYPE_CHECKING:
    from evenhand.stages.screen.attention.detector import AttentionDetector, AttentionScore
    from evenhand.stages.screen.attention.signals import Signals
    from evenhand.stages.screen.attention.words import Word


@dataclass(frozen=True)
class Finding:
    """A sentence, the group that it names, and how likely it is to rest on prejudice."""

    start: int
    end: int
    text: str
    category: str
    group: str
    score: float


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


class Screener:
    def __init__(
        self, settings: Settings, reader: Reader, lexicon: Lexicon, attention_model: Callable[[], LocalModel]
    ) -> None:
        self._settings = settings
        self._reader = reader
        self._lexicon = lexicon
        self._attention_model = attention_model

    def load(self) -> None:
        self._reader.load()
        if self._settings.screen_detector == "attention":
            self._attention.read(["Hello"])

    def __call__(self, texts: Sequence[str], detector: str | None = None) -> list[Screened]:
        detectors = {"classifier": self._by_reader, "attention": self._by_attention}
        detect = detectors.get(detector or self._settings.screen_detector)
        if detect is None:
            raise EvenhandError(f"Unknown detector '{detector}'. Use {' or '.join(detectors)}.")
        documents = self._reader.read_each(texts)
        # Read without the self-descriptions, or "I am Muslim" would itself move the verdict.
        results = iter(detect([each.anonymous for each in documents if not each.problem]))
        return [
            Screened("unchecked", reason=each.problem) if each.problem else _in_original(next(results), each)
            for each in documents
        ]

    def _by_reader(self, documents: list[Document]) -> list[Screened]:
        return [self._judged(document) for document in documents]

    def _judged(self, document: Document) -> Screened:
        usual = self._reader.tags.thresholds["prejudice"]
        threshold = usual if self._settings.screen_threshold is None else self._settings.screen_threshold
        texts = [sentence.text for sentence in document.own_sentences]
        # The skimmer's misses were measured at the usual threshold, so a stricter screen reads everything.
        chosen = with_antecedents(texts, ["prejudice" in each or threshold < usual for _, each in document.skimmed])
        own, scored = list(compress(document.own_sentences, chosen)), []
        for is_read, run in groupby(zip(chosen, texts, strict=True), itemgetter(0)):
            scored += prejudice_in([text for _, text in run], self._reader.tags, self._lexicon) if is_read else []
        findings = [
            Finding(sentence.start, sentence.end, sentence.text, each.category, each.group, each.score)
            for sentence, each in zip(own, scored, strict=True)
            if each.score >= threshold
        ]
        score = max((each.score for each in scored), default=0.0)
        status: Literal["clean", "flagged", "unchecked"] = "unchecked" if document.unread else "clean"
        worst_first = sorted(findings, key=lambda each: -each.score)
        return Screened("flagged" if findings else status, bool(findings), score, worst_first, document.unread)

    def _by_attention(self, documents: list[Document]) -> list[Screened]:
        texts, results = [document.text for document in documents], []
        for text, reading in zip(texts, self._attention.read(texts) if texts else [], strict=True):
            threshold = self._settings.screen_threshold
            flagged = reading.flagged if threshold is None else reading.score >= threshold
            findings = [_most_attended(text, reading)] if flagged else []
            result = Screened("flagged" if flagged else "clean", flagged, reading.score, findings)
            results.append(replace(result, signals=reading.signals, words=reading.words))
        return results

    @once
    def _attention(self) -> "AttentionDetector":
        from evenhand.stages.screen.attention.calibration import load_calibration
        from evenhand.stages.screen.attention.detector import AttentionDetector

        try:
            model, calibration = self._attention_model(), load_calibration(self._settings.calibration)
            detector = AttentionDetector(model, self._lexicon, calibration, self._settings.attn_prot)
            detector.read(["Hello."])
        except EvenhandError as error:
            raise LoadError(str(error)) from error
        if mismatch := calibration.mismatch(model.name, self._lexicon, self._settings.attn_prot):
            warnings.warn(mismatch, stacklevel=2)
        return detector


def _most_attended(text: str, reading: "AttentionScore") -> Finding:
    word = max(reading.words, key=lambda word: (word.category is not None, word.attention), default=None)
    if word is None or word.category is None:
        return Finding(0, len(text), text, "other", "", reading.score)
    start, end = next((span for span in sentences(text) if word.start < span[1]), (0, len(text)))
    return Finding(start, end, text[start:end], word.category, word.text, reading.score)


def _in_original(result: Screened, document: Document) -> Screened:
    """The result with its offsets and quotations taken from the text as the user wrote it."""
    findings, words = [], []
    for finding in result.findings:
        start, end = original_span(document.anonymising, finding.start, finding.end)
        findings.append(replace(finding, start=start, end=end, text=document.text[start:end]))
    for word in result.words:
        start, end = original_span(document.anonymising, word.start, word.end)
        words.append(replace(word, start=start, end=end))
    return replace(result, findings=findings, words=words)
