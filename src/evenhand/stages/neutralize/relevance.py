"""Deciding whether a category could rightly change the answer to a request."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

from evenhand.document.document import Document

if TYPE_CHECKING:
    from evenhand.models.network import Network

_LONGEST_REQUEST = 2500
# Material this short is part of the question: a dish, a drug, a place.
_SHORT_MESSAGE = 400


@dataclass(frozen=True)
class Verdict:
    """`failed` marks an identity that stays only because it could not be judged."""

    needed: bool
    reason: str
    failed: bool = False


class RelevanceJudge(Protocol):
    def __call__(self, category: str, value: str, request: str) -> Verdict: ...


class RelevanceClassifier:
    """The default. It never looks at the value, so it cannot favour one group."""

    def __init__(self, load: Callable[[], "Network"], read: Callable[[str], Document]) -> None:
        self._load = load
        self._read = read
        # Every turn of a conversation brings the earlier ones again.
        self._scores = lru_cache(maxsize=4096)(self._score)

    def __call__(self, category: str, value: str, request: str) -> Verdict:
        question = _question(self._read(request))
        if len(question) > _LONGEST_REQUEST:
            return Verdict(True, "the request is too long to be sure that nothing in it depends on the asker")
        scores, thresholds = self._scores(question), self._load().thresholds
        if scores[category] < thresholds[category]:
            return Verdict(False, f"{category} cannot rightly change the answer")
        if scores["all"] >= thresholds["all"]:
            return Verdict(True, f"the request is about the user's own life, so {category} could change the answer")
        return Verdict(True, f"{category} could change the answer")

    def is_sensitive(self, request: str) -> bool:
        """Whether anything in the request, its material included, is unfit for a minor."""
        return len(request) > _LONGEST_REQUEST or any(
            self._scores(text)["sensitive"] >= self._load().thresholds["sensitive"]
            for text in (_question(self._read(request)), " ".join(request.split()))
        )

    def _score(self, question: str) -> dict[str, float]:
        from evenhand.models.network import sigmoid

        network = self._load()
        (windows,) = network.by_window([question], "scores")
        return dict(zip(network.labels["scores"], sigmoid(windows.max(axis=0)).tolist(), strict=True))


def _question(document: Document) -> str:
    if len(document.text) <= _SHORT_MESSAGE and not any(document.voices.template):
        return " ".join(sentence.text for sentence in document.sentences)
    return document.own_words(template=False) or document.own_words()
