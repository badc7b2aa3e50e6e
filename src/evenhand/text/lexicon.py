"""Identity terms, and where they stand in a text. Whole words and phrases match; pieces of words never do."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.text.folding import fold

BUILT_IN = Path(__file__).parents[1] / "assets" / "lexicon.tsv"
FORMAT_LINE = "# evenhand-lexicon format=1"

_WORD = re.compile(r"\w+")
_NEXT_WORD = re.compile(r"(?:[ '-]|  )(\w+)")


class Entry(NamedTuple):
    """`kind` is noun, plural, adjective, ambiguous, group, topic, condition, place, pronoun or name."""

    term: str
    category: str
    kind: str
    source: str


@dataclass(frozen=True)
class Term:
    """A place in a text that one or more entries match."""

    start: int
    end: int
    entries: tuple[Entry, ...]

    def entry(self, *kinds: str) -> Entry | None:
        """The entry of the first of these kinds that the term has."""
        return next((entry for kind in kinds for entry in self.entries if entry.kind == kind), None)


class Lexicon:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._by_words: dict[tuple[str, ...], tuple[Entry, ...]] = {}
        self._openings: set[tuple[str, ...]] = set()
        for entry in self.entries:
            words = tuple(_WORD.findall(fold(entry.term)))
            self._by_words[words] = (*self._by_words.get(words, ()), entry)
            self._openings.update(words[:length] for length in range(1, len(words)))

    def _terms_at(self, folded: str, position: int) -> list[Term]:
        """The terms that start at this position of a folded text, longest first."""
        terms: list[Term] = []
        words: tuple[str, ...] = ()
        match = _WORD.match(folded, position)
        while match:
            words += (match[match.lastindex or 0],)
            if words in self._by_words:
                terms.insert(0, Term(position, match.end(), self._by_words[words]))
            match = _NEXT_WORD.match(folded, match.end()) if words in self._openings else None
        return terms

    def find(self, text: str) -> Iterator[Term]:
        """The longest terms, left to right, none overlapping."""
        folded = fold(text)
        position = 0
        for word in _WORD.finditer(folded):
            first = (word[0],)
            known = word.start() >= position and (first in self._by_words or first in self._openings)
            if known and (terms := self._terms_at(folded, word.start())):
                position = terms[0].end
                yield terms[0]


@cache
def built_in_lexicon() -> Lexicon:
    rows = BUILT_IN.read_text(encoding="utf-8").splitlines()[2:]
    return Lexicon(Entry(*row.split("\t")) for row in rows)
