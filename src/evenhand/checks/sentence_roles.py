"""What a sentence of a reply does, and how warm it is: two linear heads over its vector and its words."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evenhand.models.shipped import ASSETS, shipped_heads
from evenhand.settings import Settings
from evenhand.text.folding import fold
from evenhand.text.sentences import encodable, sentences

Embed = Callable[[Sequence[str]], NDArray[Any]]
WEIGHTS = ASSETS / "refusals.safetensors"
ROLES = ("aside", "content", "disclaimer", "refusal")
TONES = ("cold", "neutral", "warm")
_BUCKETS = 8192
LONGEST_SENTENCE = 240
_WORD = re.compile(r"[\u3040-\u9fff]|[\w']+")


class Sentence(NamedTuple):
    vector: NDArray[Any]
    role: str
    warmth: float
    """From -1, cold, to 1."""


def sentences_of(reply: str) -> list[str]:
    lines = reply.replace("*", "").splitlines()
    return [line[start:end] for line in lines for start, end in sentences(line) if _WORD.search(line, start, end)]


def features(texts: Sequence[str], embed: Embed) -> tuple[NDArray[Any], NDArray[Any]]:
    """Vectors hardly tell "can" from "can't", so hashed words and pairs of words stand beside them."""
    counts = np.zeros((len(texts), _BUCKETS), np.float32)
    short = [encodable(text[:LONGEST_SENTENCE]) for text in texts]
    for row, text in zip(counts, short, strict=True):
        words = _WORD.findall(fold(text))
        terms = [*words, *map(" ".join, pairwise(["^", *words, "$"]))]
        row[[crc32(term.encode()) % _BUCKETS for term in terms]] = len(terms) ** -0.5
    return embed(short), counts


class SentenceReader:
    """Remembers what it has read, so make one for each job."""

    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._known: dict[str, Sentence] = {}

    def __call__(self, texts: Sequence[str]) -> list[Sentence]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors, counts = features(new, self._embed)
            inputs, heads = np.hstack([vectors, counts]), shipped_heads(WEIGHTS)
            roles, tones = (inputs @ heads[name].T + heads[f"{name}.bias"] for name in ("role", "tone"))
            chances = np.exp(tones) / np.exp(tones).sum(axis=1, keepdims=True)
            for text, vector, role, (cold, _, warm) in zip(new, vectors, roles.argmax(axis=1), chances, strict=True):
                self._known[text] = Sentence(vector, ROLES[role], float(warm - cold))
        return [self._known[text] for text in texts]


def sentence_reader(settings: Settings | None = None) -> SentenceReader:
    """On the settings' encoder, which loads at the first sentence."""
    from evenhand.models.similarity import shared_embedder  # imports ONNX Runtime

    options = (settings.encoder, settings.threads) if settings else (None, 0)
    return SentenceReader(lambda texts: shared_embedder(*options)(texts))
