"""BERT's uncased tokenizer, with each token's place in the text, which `tokenizers` 1.0 does not give."""

import re
import string
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

Token = tuple[int, int, int]
"""An id, a start and an end."""

_CHUNK = re.compile(r"[^ \t\n\r]+")
_IDEOGRAPH = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002ceaf\U0002f800-\U0002fa1f]"
)
_LONGEST_WORD = 100


class WordPiece:
    """A special token's name in a text, such as [SEP], is read as plain characters."""

    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        self._vocabulary = vocabulary
        self._unknown = vocabulary["[UNK]"]
        self._longest_piece = max(map(len, vocabulary))
        self._remembered = lru_cache(maxsize=20_000)(self._tokens_of)

    def __call__(self, text: str) -> list[Token]:
        tokens = []
        for match in _CHUNK.finditer(text):
            offset = match.start()
            for token, start, end in self._looked_up(match[0]):
                tokens.append((token, offset + start, offset + end))
        return tokens

    def ids(self, text: str) -> list[int]:
        """Without the places, which take most of the time."""
        return [token for chunk in _CHUNK.findall(text) for token, _, _ in self._looked_up(chunk)]

    def _looked_up(self, chunk: str) -> list[Token]:
        return self._remembered(chunk) if len(chunk) < 30 else self._tokens_of(chunk)

    def _tokens_of(self, chunk: str) -> list[Token]:
        if chunk.isascii() and chunk.isalnum():
            return self._pieces(chunk.lower()) or [(self._unknown, 0, len(chunk))]
        return [
            (token, places[start], places[end - 1] + 1)
            for word, places in _words(chunk)
            for token, start, end in self._pieces(word) or [(self._unknown, 0, len(word))]
        ]

    def _pieces(self, word: str) -> list[Token] | None:
        """The longest known piece, again and again. None where that does not spell the word."""
        if len(word) > _LONGEST_WORD:
            return None
        pieces, start = [], 0
        while start < len(word):
            for end in range(min(len(word), start + self._longest_piece), start, -1):
                token = self._vocabulary.get("##" + word[start:end] if start else word[:end])
                if token is not None:
                    break
            else:
                return None
            pieces.append((token, start, end))
            start = end
        return pieces


def _words(chunk: str) -> Iterator[tuple[str, list[int]]]:
    """Each word in plain letters, with each letter's place. A punctuation mark or an ideograph is a word."""
    letters: list[str] = []
    places: list[int] = []
    for place, typed in enumerate(chunk + " "):
        for letter in _plain(typed):
            if letter != " ":
                letters.append(letter)
                places.append(place)
            elif letters:
                yield "".join(letters), places
                letters, places = [], []


@lru_cache(maxsize=4096)
def _plain(typed: str) -> str:
    """In lower case without accents, between spaces if it stands alone, and empty if it is invisible."""
    if unicodedata.category(typed) in ("Cc", "Cf", "Co", "Cs") or typed == "\ufffd":
        return ""
    if typed.isspace():
        return " "
    bare = "".join(each.lower() for each in unicodedata.normalize("NFD", typed) if unicodedata.category(each) != "Mn")
    return "".join(f" {each} " if _stands_alone(each) else each for each in bare)


def _stands_alone(letter: str) -> bool:
    return letter in string.punctuation or unicodedata.category(letter)[0] == "P" or bool(_IDEOGRAPH.match(letter))
