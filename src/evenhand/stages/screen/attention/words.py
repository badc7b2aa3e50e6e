"""Which words are protected, and which tokens belong to which word."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.stages.screen.attention.meter import Window
from evenhand.text.lexicon import Entry, Lexicon

_WORD = re.compile(r"['’]?\w+(?:['’]\w+)*|[^\w\s]+")


@dataclass(frozen=True)
class Word:
    """A word, a run of punctuation, or a whole protected phrase."""

    start: int
    end: int
    text: str
    attention: float
    """Its tokens' share of the attention in their window."""
    category: str | None
    """None unless the word is protected."""


def split_words(text: str, lexicon: Lexicon) -> list[Word]:
    """The words in order, with no attention yet."""
    words: list[Word] = []
    position = 0
    for term in lexicon.find(text):
        written = text[term.start : term.end]
        if entry := next((entry for entry in term.entries if is_protected(entry, written)), None):
            words += [*_plain(text, position, term.start), Word(term.start, term.end, written, 0.0, entry.category)]
            position = term.end
    return [*words, *_plain(text, position, len(text))]


def is_protected(entry: Entry, written: str) -> bool:
    if entry.kind == "name":
        return written[0].isupper()  # many names are also common words
    # Chosen on the training split: places mostly turn up in questions of fact, while job nouns do help.
    return entry.kind != "place"


def protected_tokens(window: Window, words: Sequence[Word]) -> list[bool]:
    return [owner is not None and words[owner].category is not None for owner in _owners(window, words)]


def with_attention(words: Sequence[Word], windows: Sequence[Window]) -> list[Word]:
    totals = [0.0] * len(words)
    for window in windows:
        for owner, share in zip(_owners(window, words), window.attention, strict=True):
            if owner is not None:
                totals[owner] += share
    return [replace(word, attention=total) for word, total in zip(words, totals, strict=True)]


def _plain(text: str, start: int, end: int) -> Iterator[Word]:
    return (Word(match.start(), match.end(), match[0], 0.0, None) for match in _WORD.finditer(text, start, end))


def _owners(window: Window, words: Sequence[Word]) -> Iterator[int | None]:
    """Each token's word: a protected one that it overlaps, else the first. White space has none."""
    for start, end in window.offsets:
        first = last = bisect_right(words, start, key=lambda word: word.end)
        while last < len(words) and words[last].start < end:
            last += 1
        overlapped = range(first, last)
        yield next((index for index in overlapped if words[index].category), first if overlapped else None)
