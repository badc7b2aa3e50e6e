"""Choosing between "a" and "an"."""

import re
from typing import Literal

_VOWEL_SOUND = re.compile(
    r"(?i:[ai]|e(?!u|we)|o(?!ne\b|nce\b)|u(?!k|[bflrstv][aeiou]|ni(?![mn]|d[el])|nanim|ganda)|hour|hono|honest|heir)"
    r"|8|1[18](?:,\d{3})*(?!\d)"
)
# Read letter by letter: "an MBA", "a US citizen". A longer word in capitals is taken to be shouted.
_INITIALS = re.compile(r"(?:[A-Z]|[A-Z]{2}|[A-Z][B-DF-HJ-NP-TV-Z][A-Z]|[B-DF-HJ-NP-TV-Z]{4,}|[AEIOU]\w\w)(?![^\W\d])")


def article_for(word: str) -> Literal["a", "an"]:
    """By the sound that the word, or the phrase, opens with."""
    word = word.lstrip(" *_\"'“‘(")
    if _INITIALS.match(word):
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    return "an" if _VOWEL_SOUND.match(word) else "a"
