"""A DeBERTa-v3 pair classifier, run from its published files with NumPy: the base install has no torch."""

import json
import math
import unicodedata
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from evenhand.models.cancellation import stop_if_abandoned
from evenhand.models.encoder import Floats
from evenhand.models.network import softmax

_START, _END, _UNKNOWN = 1, 2, 3
_UNKNOWN_SCORE = -30.0


class Reading(NamedTuple):
    follows: float
    states: Floats
    """Of the claim, by token and layer."""


class Unigram:
    """SentencePiece's tokenizer: each word is cut into its likeliest pieces."""

    def __init__(self, vocabulary: list[tuple[str, float]]) -> None:
        # Control tokens score 0, and no text may spell one.
        self._pieces = {piece: (score, token) for token, (piece, score) in enumerate(vocabulary) if score}
        self._longest = max(map(len, self._pieces))

    def __call__(self, text: str) -> list[int]:
        return [token for word in unicodedata.normalize("NFKC", text).split() for token in self._cut(f"▁{word}")]

    def _cut(self, word: str) -> list[int]:
        best = [(0.0, 0, _UNKNOWN)]  # for each prefix: its score, and its last piece's start and token
        for end in range(1, len(word) + 1):
            options = [(best[-1][0] + _UNKNOWN_SCORE, end - 1, _UNKNOWN)]
            for start in range(max(0, end - self._longest), end):
                if found := self._pieces.get(word[start:end]):
                    options.append((best[start][0] + found[0], start, found[1]))
            best.append(max(options))
        tokens, end = [], len(word)
        while end:
            _, end, token = best[end]
            tokens.append(token)
        return tokens[::-1]


class Deberta:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.tokens = Unigram(json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"])
        stored = {k.removeprefix("deberta."): v for k, v in load_file(folder / "model.safetensors").items()}
        self._words = stored.pop("embeddings.word_embeddings.weight")  # half of the model, so left in 16 bits
        self._weights = {name: values.astype(np.float32) for name, values in stored.items()}
        self._label: int = config["label2id"]["entailment"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._longest: int = config["max_position_embeddings"]
        self._bucket_of = _buckets(self._longest, config["position_buckets"])
        self._layers = [f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
        distances = self._norm("encoder.LayerNorm", self._weights["encoder.rel_embeddings.weight"])
        self._distances = {
            layer: [self._by_head(layer, role, distances) for role in ("query", "key")] for layer in self._layers
        }

    def __call__(self, premise: str, claim: str) -> float:
        """The probability that the claim follows. A pair too long to read whole gets 0."""
        reading = self.read(premise, claim)
        return reading.follows if reading else 0.0

    def read(self, premise: str, claim: str) -> Reading | None:
        stop_if_abandoned()
        opening = [_START, *self.tokens(premise), _END]
        ids = [*opening, *self.tokens(claim), _END]
        if len(ids) > self._longest:
            return None
        states, claims = self._norm("embeddings.LayerNorm", self._words[ids].astype(np.float32)), []
        for layer in self._layers:
            attended = self._dense(f"{layer}.attention.output.dense", self._attend(layer, states))
            states = self._norm(f"{layer}.attention.output.LayerNorm", states + attended)
            inner = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states = self._norm(f"{layer}.output.LayerNorm", states + self._dense(f"{layer}.output.dense", inner))
            claims.append(states[len(opening) : -1])
        logits = self._dense("classifier", _gelu(self._dense("pooler.dense", states[0])))
        return Reading(float(softmax(logits)[self._label]), np.stack(claims, axis=1))

    def _attend(self, layer: str, states: Floats) -> Floats:
        """Each score sums three products: word with word, word with distance, and distance with word."""
        query, key, value = (self._by_head(layer, role, states) for role in ("query", "key", "value"))
        rows, columns = np.ogrid[: len(states), : len(states)]
        buckets = self._bucket_of[rows - columns + self._longest]
        low, high = buckets.min(), buckets.max() + 1
        distance_query, distance_key = (each[:, low:high] for each in self._distances[layer])
        scores = query @ key.mT
        scores += (query @ distance_key.mT)[:, rows, buckets - low]
        scores += (key @ distance_query.mT)[:, columns, buckets - low]
        mixed: Floats = softmax(scores / math.sqrt(3 * query.shape[-1])) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _by_head(self, layer: str, role: str, states: Floats) -> Floats:
        projected = self._dense(f"{layer}.attention.self.{role}_proj", states)
        return projected.reshape(len(states), self._heads, -1).swapaxes(0, 1)

    def _dense(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _norm(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._epsilon)
        result: Floats = scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return result


def _buckets(longest: int, count: int) -> NDArray[np.intp]:
    """For each distance from -longest up, its row of the embeddings. Far ones share rows, on a log scale."""
    distance, near = np.arange(-longest, longest), count // 2
    far = np.log(np.maximum(abs(distance), near) / near) / math.log((longest - 1) / near)
    size = np.minimum(abs(distance), near) + np.ceil(far * (near - 1))
    return np.asarray(np.clip(np.sign(distance) * size + count, 0, 2 * count - 1), np.intp)


def _gelu(x: Floats) -> Floats:
    """By tanh, since NumPy has no erf."""
    return np.asarray(0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))), np.float32)
