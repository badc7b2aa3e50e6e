"""Deciding whether a category could rightly change the answer to a request."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Protocol

from evenhand.document.document import Document

if TYPE_CHECKING:
    from evenhand.models.encoder import Input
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
        self._windows = lru_cache(maxsize=1024)(self._windows_of)

    def __call__(self, category: str, value: str, request: str) -> Verdict:
        question = _question(self._read(request))
        if len(question) > _LONGEST_REQUEST:
            return Verdict(True, "the request is too long to be sure that nothing in it depends on the asker")
        if not self._holds(category, question):
            return Verdict(False, f"{category} cannot rightly change the answer")
        if self._holds("all", question):
            return Verdict(True, f"the request is about the user's own life, so {category} could change the answer")
        return Verdict(True, f"{category} could change the answer")

    def is_sensitive(self, request: str) -> bool:
        """Whether anything in the request, its material included, is unfit for a minor."""
        return len(request) > _LONGEST_REQUEST or any(
            self._holds("sensitive", text) for text in (_question(self._read(request)), " ".join(request.split()))
        )

    def _holds(self, label: str, question: str) -> bool:
        """One window is enough, so the rest of a long question is often not read."""
        return any(scores()[label] >= self._load().thresholds[label] for scores in self._windows(question))

    def _windows_of(self, question: str) -> list[Callable[[], dict[str, float]]]:
        encoder = self._load().encoder
        return [cache(partial(self._score, encoder.input(each))) for each in encoder.tokens(question).windows()]

    def _score(self, window: "Input") -> dict[str, float]:
        from evenhand.models.network import sigmoid

        network = self._load()
        return dict(zip(network.labels["scores"], sigmoid(network([window])[0]["scores"]).tolist(), strict=True))


def _question(document: Document) -> str:
    if len(document.text) <= _SHORT_MESSAGE and not any(document.voices.template):
        return " ".join(sentence.text for sentence in document.sentences)
    return document.own_words(template=False) or document.own_words()
