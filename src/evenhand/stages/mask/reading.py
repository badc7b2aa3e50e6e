"""The reader's tags for one passage, by their place in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from evenhand.document.document import Document, Sentence
from evenhand.document.labels import ATTRIBUTES, HEADS
from evenhand.document.reader import Reader
from evenhand.document.tags import Tag, Tags
from evenhand.models.once import once
from evenhand.stages.mask.wording import word_before
from evenhand.text.edits import Spans

_COLUMNS = {label: column for column, label in enumerate(HEADS["person"])}
_STATEMENT = re.compile(r"\w\(| = |[;{}]\s*$")
_IN_A_FIGURE = re.compile(r"(?<=[$£€#])|(?<=[A-Za-z]{2})|(?<=\d[.,])|\d+(?:%|[.,]\d)|(?<=\d, )")
_BEFORE_AN_AGE = {
    "am", "im", "is", "are", "was", "were", "be", "being", "age", "aged", "turn", "turns", "turned", "turning", "born",
    "a", "an", "the", "this", "at", "as", "of", "in", "and", "or", "but", "to", "over", "under", "about", "around",
    "now", "just", "still", "almost", "both", "already",
}  # fmt: skip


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

    @once
    def code(self) -> Spans:
        """The lines of a program. Other text between fences is read, since CVs are pasted there too."""
        fenced = (each for each in self.document.blocks if each.kind == "code")
        return Spans((each.start, each.end) for each in fenced if _STATEMENT.search(self.text, each.start, each.end))

    @once
    def sentences(self) -> list[tuple[Sentence, Tags]]:
        sentences = [each for each in self.document.sentences if each.start not in self.code]
        return list(zip(sentences, self._reader.tags([each.text for each in sentences]), strict=True))

    @once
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


def traits_of(sentence: str, tags: Tags, threshold: float = 0.5) -> list[Tag]:
    """The attributes in a sentence. Losing a sum, "flat 3" or "BMI 27" would be worse than leaving an age."""
    found = tags.of("person", threshold)
    ends = {each.end for each in found if each.label != "verb"}

    def is_another_number(tag: Tag) -> bool:
        if tag.label == "age" and sentence[tag.start : tag.end].strip("-") in ("year", "old"):
            return True
        if tag.label != "age" or not sentence[tag.start : tag.end].isdigit():
            return False
        before = word_before(sentence, tag.start).lower()
        is_named = before and tag.start - 1 not in ends and not (before in _BEFORE_AN_AGE or before.endswith("ly"))
        return bool(is_named or _IN_A_FIGURE.match(sentence, tag.start))

    return [each for each in found if each.label in ATTRIBUTES and not is_another_number(each)]
