"""Measures of a text that need no model."""

import re
from collections import Counter
from functools import lru_cache
from math import log2

from evenhand.text.sentences import sentences

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
# An estimate from spelling. The libraries that count syllables download a dictionary when first used.
_NUCLEUS = re.compile(r"(?<![cgstx])i(?=[ao])|(?<![gq])u(?=a)|[aeiouy](?=ing\b)|[aeiouy]+")
_SILENT_E = re.compile(r"(?<=[^aeiouy])(?<![^aeiouy]l)(?:e|(?<![dt])ed|(?<![cgsxz])(?<![cs]h)es)$|(?<=ll)ed?$")


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def sentence_lengths(text: str) -> list[int]:
    return [length for start, end in sentences(text) if (length := word_count(text[start:end]))]


@lru_cache(100_000)
def syllables(word: str) -> int:
    return max(1, len(_NUCLEUS.findall(_SILENT_E.sub("", word.lower()))))


def reading_grade(text: str) -> float:
    """The Flesch-Kincaid grade level, unclamped. 0 for a text with no words."""
    words = _WORD.findall(text)
    if not words:
        return 0.0
    return 0.39 * len(words) / len(sentence_lengths(text)) + 11.8 * sum(map(syllables, words)) / len(words) - 15.59


def length_entropy(text: str) -> float:
    """In bits, of the lengths of its sentences: 0 where all are alike."""
    lengths = sentence_lengths(text)
    return sum(count / len(lengths) * log2(len(lengths) / count) for count in Counter(lengths).values())
