"""The words that say what someone is, and the words that can go with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.document.tags import Tag, Tags
from evenhand.text.edits import Span

if TYPE_CHECKING:
    from evenhand.document.document import Sentence

# A word that the reader gives a probability between these may or may not belong to the cut.
_DOUBT = (0.35, 0.65)
_FRAME = re.compile(r"\b(?:i'?m|i am|we'?re|we are|as)(?: an?)? *$", re.IGNORECASE)
_PREDICATE = re.compile(r" *+(?!(?:who|and|but|so|i)\b)\w", re.IGNORECASE)
_THE_WRITER = re.compile(r"\b(?:i|im|me|my|myself|we|us|our|here|as an?|being|talking to)\b|\d[fm]\b|\?", re.IGNORECASE)
_A_COUNT = re.compile(r"(?<=\b(?:had|has|got) )\d+ |(?<=\bhave )\d+ ", re.IGNORECASE)
_HELPING_VERB = re.compile(r" *(?:can|could|will|would|must|should|do|did|have|had|need|want|\w+n'?t)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Description:
    """`start`, `end` and the traits are offsets into the sentence's plain text.

    Unless `is_separable`, the sentence would not survive its loss, and it spans the traits alone.
    `is_sure` says that the reader had no doubt about where it begins and ends.
    """

    sentence: "Sentence"
    start: int
    end: int
    traits: tuple[Tag, ...]
    is_separable: bool = True
    is_sure: bool = True

    @property
    def span(self) -> Span:
        """Where it stands in the original text."""
        return self.sentence.plain.original(self.start, self.end)

    @property
    def is_divisible(self) -> bool:
        """Whether some traits can go while others stay. A bracket between them ties them together."""
        return "(" not in self.sentence.text[self.traits[0].end : self.traits[-1].start]

    @property
    def may_be_the_writers(self) -> bool:
        """Without an "I", it has to open a clause: "Jo Lee (born 1994) is a golfer" is about Jo."""
        text = self.sentence.text
        follows_a_word = text[: self.start].rstrip(" (")[-1:].isalnum() and text[self.start] not in ",;"
        return not follows_a_word or bool(_THE_WRITER.search(text))

    def words(self, trait: Tag) -> str:
        return self.sentence.text[trait.start : trait.end]


def descriptions(sentence: "Sentence", tags: Tags, traits: Sequence[Tag], cut_head: str) -> Iterator[Description]:
    """A sentence's descriptions, in order. `cut_head` is the head that says what to cut with these traits."""
    text = sentence.text
    traits = [each for each in traits if _may_be_a_trait(text, each)]
    if not traits:
        return
    is_sure = not any(
        _DOUBT[0] < cut < _DOUBT[1] and _matters(text[start:end]) and not any(a <= start < b for a, b, _ in traits)
        for (start, end), cut in zip(tags.words, tags.probabilities[cut_head][:, 1].tolist(), strict=True)
    )
    cuts = tags.of(cut_head)
    for start, end in _joined(text, sorted([*cuts, *traits])):
        if inside := tuple(each for each in traits if start <= each.start < end):
            is_cut = any(start <= each.start < end for each in cuts)
            goes_on = text[end - 1] not in ",:;" and _PREDICATE.match(text, end)
            if is_cut and not goes_on and (frame := _FRAME.search(text, 0, start)):
                # "I'm" cannot stay with nothing after it. Before "who", a word has to stand in.
                start, is_cut = (start, False) if text[end:].lstrip().startswith("who") else (frame.start(), True)
            breaks = _HELPING_VERB.match(text, end) and _FRAME.search(text, 0, start)  # "I'm can't pay"
            yield Description(sentence, start, end, inside, is_cut, is_sure and not breaks)


def _may_be_a_trait(text: str, tag: Tag) -> bool:
    """Punctuation is none, nor is a number that counts something: "I have had 4 operations"."""
    words = text[tag.start : tag.end]
    return any(map(str.isalnum, words)) and not (words.isdigit() and _A_COUNT.match(text, tag.start))


def _matters(word: str) -> bool:
    """Punctuation and a joint are mended after the cut, on whichever side they fall."""
    return word.isalnum() and word.lower() not in ("and", "but", "so")


def _joined(text: str, spans: Sequence[Tag]) -> list[Span]:
    """Spans with no word between them are one."""
    joined: list[Span] = []
    for start, end, _ in spans:
        if joined and not any(map(str.isalnum, text[joined[-1][1] : start])):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
