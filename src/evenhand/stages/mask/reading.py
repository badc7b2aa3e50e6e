"""The reader's tags for one passage, by their place in it."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from evenhand.document.document import Document, Sentence
from evenhand.document.labels import HEADS
from evenhand.document.reader import Reader
from evenhand.document.tags import Tags

_COLUMNS = {label: column for column, label in enumerate(HEADS["person"])}


class Word(NamedTuple):
    start: int
    end: int
    chances: list[float]

    def chance(self, *labels: str) -> float:
        return sum(self.chances[_COLUMNS[label]] for label in labels)


_UNREAD = Word(0, 0, [1.0] + [0.0] * (len(_COLUMNS) - 1))


class Reading:
    def __init__(self, document: Document, reader: Reader) -> None:
        self.document = document
        self.text = document.text
        self._reader = reader

    @cached_property
    def sentences(self) -> list[tuple[Sentence, Tags]]:
        sentences = self.document.sentences
        return list(zip(sentences, self._reader.tags([each.text for each in sentences]), strict=True))

    @cached_property
    def words(self) -> list[Word]:
        """Those that have any chance of being about a person."""
        return [word for word in self._words() if word.start not in self.document.allowed]

    def word_at(self, position: int) -> Word:
        number = bisect_right(self.words, position, key=lambda word: word.start) - 1
        return self.words[number] if number >= 0 and position < self.words[number].end else _UNREAD

    def _words(self) -> Iterator[Word]:
        for sentence, tags in self.sentences:
            rows = tags.probabilities["person"]
            for number in (rows[:, 0] < 0.995).nonzero()[0].tolist():
                yield Word(*sentence.plain.original(*tags.words[number]), rows[number].tolist())
