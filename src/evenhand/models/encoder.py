"""The shared encoder's vocabulary: MiniLM's tokenizer and word vectors, which every shipped network reads."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from evenhand.errors import LoadError, one_line
from evenhand.files import sha256_of
from evenhand.models.hub import model_folder
from evenhand.models.wordpiece import WordPiece
from evenhand.text.edits import Span

Floats = NDArray[np.float32]

NAME = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
FILES = ("model.safetensors", "tokenizer.json")
MAX_TOKENS = 126
# The vocabulary has no capitals, so each token's case goes in beside it: lower, capitalised or upper.
CASES = 3


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    spans: list[Span]
    cases: list[int]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> "Tokens":
        return Tokens(self.ids[part], self.spans[part], self.cases[part])

    def windows(self) -> list["Tokens"]:
        """Pieces of about equal length that each fit the network."""
        count = -(-len(self) // MAX_TOKENS) or 1
        return [self[len(self) * number // count : len(self) * (number + 1) // count] for number in range(count)]


@dataclass(frozen=True)
class Input:
    """One row for a network. The text's own tokens start at `first`, and end before the last."""

    ids: list[int]
    kinds: list[int]
    first: int


class Encoder:
    def __init__(self, folder: Path) -> None:
        try:
            self.fingerprint = sha256_of(folder / FILES[0])
            vocabulary = json.loads((folder / FILES[1]).read_bytes())["model"]["vocab"]
            self.tokenize = WordPiece(vocabulary)
            self._start, self._end = vocabulary["[CLS]"], vocabulary["[SEP]"]
            with safe_open(folder / FILES[0], "numpy") as stored:
                self.vectors: Floats = stored.get_tensor("embeddings.word_embeddings.weight")
        except Exception as error:  # a damaged file fails in many ways
            raise LoadError(
                f"The encoder in {folder} cannot be read ({one_line(error, 100)}). "
                f"Replace it with a whole copy of {NAME}, or delete it and run `evenhand download`."
            ) from error

    def tokens(self, text: str) -> Tokens:
        found = self.tokenize(text)
        spans = [(start, end) for _, start, end in found]
        return Tokens([token for token, _, _ in found], spans, [_case(text[start:end]) for start, end in spans])

    def input(self, text: Tokens, before: Tokens | None = None) -> Input:
        """`before` is context, such as the question that the text answers."""
        ids, kinds = [self._start], [0]
        if before:
            ids += [*before.ids, self._end]
            kinds += [case + CASES for case in (*before.cases, 0)]
        return Input([*ids, *text.ids, self._end], [*kinds, *text.cases, 0], len(ids))


def _case(piece: str) -> int:
    return 0 if not piece[:1].isupper() else 2 if piece[1:].isupper() else 1


def encoder_folder(folder: str | None = None) -> Path:
    return model_folder(folder or NAME, FILES, None if folder else REVISION)
