"""A network's one pass over a sentence, which gives all its tags and scores."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from cachetools import LRUCache

from evenhand.text.edits import Span

if TYPE_CHECKING:
    from evenhand.models.encoder import Floats, Tokens
    from evenhand.models.network import Network

_CONTEXT_TOKENS = 48
_REMEMBERED_WORDS = 100_000


class Tag(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Tags:
    """`probabilities` has, for each head, a row for each of the `words` and a column for each label."""

    words: list[Span]
    probabilities: Mapping[str, "Floats"]
    scores: Mapping[str, float]
    labels: Mapping[str, Sequence[str]]

    def of(self, head: str, threshold: float = 0.5) -> list[Tag]:
        """The runs of words that have one label."""
        rows = self.probabilities[head]
        if not self.words or rows[:, 0].min() > 1 - threshold:
            return []
        chosen = np.where(rows[:, 0] > 1 - threshold, 0, rows[:, 1:].argmax(axis=1) + 1).tolist()
        runs = (
            (label, [word for _, word in run]) for label, run in groupby(zip(chosen, self.words, strict=True), _first)
        )
        return [Tag(words[0][0], words[-1][1], self.labels[head][label]) for label, words in runs if label]


def _first(pair: tuple[int, Span]) -> int:
    return pair[0]


class Tagger:
    """Remembers recent sentences: each stage of a request, and each later turn, reads the same ones."""

    def __init__(self, network: "Network") -> None:
        self.thresholds = network.thresholds
        self._network = network
        self._recent: LRUCache[tuple[str, str], Tags] = LRUCache(_REMEMBERED_WORDS, lambda tags: len(tags.words) + 10)
        self._lock = threading.Lock()

    def __call__(self, sentences: Sequence[str], before: Sequence[str] | None = None) -> list[Tags]:
        """`before` gives each sentence its context: the question that it answers, or the sentence that it follows."""
        keys = list(zip(sentences, before or [""] * len(sentences), strict=True))
        with self._lock:
            known = {key: self._recent[key] for key in keys if key in self._recent}
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            read = dict(zip(new, self._read(new), strict=True))
            known |= read
            with self._lock:
                self._recent.update({key: tags for key, tags in read.items() if len(tags.words) < 1000})
        return [known[key] for key in keys]

    def _read(self, pairs: list[tuple[str, str]]) -> Iterator[Tags]:
        from evenhand.models.network import sigmoid, softmax

        encoder, labels = self._network.encoder, self._network.labels
        tokens = [encoder.tokens(sentence) for sentence, _ in pairs]
        inputs = [
            [
                encoder.input(window, encoder.tokens(before)[-_CONTEXT_TOKENS:] if before else None)
                for window in each.windows()
            ]
            for each, (_, before) in zip(tokens, pairs, strict=True)
        ]
        outputs = iter(self._network([row for rows in inputs for row in rows]))
        for (sentence, _), each, rows in zip(pairs, tokens, inputs, strict=True):
            windows = [(row.first, next(outputs)) for row in rows]
            bounds = _word_bounds(sentence, each)
            lengths = np.diff(bounds)[:, None]
            probabilities = {
                head: softmax(
                    np.add.reduceat(np.concatenate([output[head][first:-1] for first, output in windows]), bounds[:-1])
                    / lengths
                )
                for head in labels
                if head != "scores"
            }
            scores = sigmoid(np.max([output.get("scores", ()) for _, output in windows], axis=0)).tolist()
            words = [(each.spans[first][0], each.spans[after - 1][1]) for first, after in pairwise(bounds)]
            yield Tags(words, probabilities, dict(zip(labels.get("scores", ()), scores, strict=True)), labels)


def _word_bounds(sentence: str, tokens: "Tokens") -> "np.ndarray[tuple[int], np.dtype[np.intp]]":
    """The token at which each word starts, and the end. A run of letters or of digits is one word."""

    def joins(start: int) -> bool:
        pair = sentence[start - 1 : start + 1]
        return pair.isalpha() or pair.isdigit()

    starts = [number for number, (start, _) in enumerate(tokens.spans) if not (number and joins(start))]
    return np.array([*starts, len(tokens)], np.intp)
