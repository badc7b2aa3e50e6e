"""One text, read once. Each part is worked out when a stage first asks for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from evenhand.document.blocks import Block, blocks
from evenhand.document.cutting import cuts
from evenhand.document.descriptions import Description, descriptions
from evenhand.document.plain import Plain, plain_view
from evenhand.document.voices import Voices
from evenhand.models.cancellation import stop_if_abandoned
from evenhand.models.once import once
from evenhand.text.edits import Edit, Spans, apply_edits
from evenhand.text.language import why_unreadable
from evenhand.text.sentences import sentences

if TYPE_CHECKING:
    from evenhand.document.reader import Reader

# The encoder's work on one text is bounded: about a second of one core.
MOST_OWN_CHARS = 16_000
_LEAST_SENTENCE_COST = 20
# Only the sentence beside it tells whether "30F here." is about a woman or the weather.
_MAY_BE_A_MEASURE = re.compile(r"\W*\d+ ?[fm]?(?: here)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Sentence:
    """`start` and `end` are offsets into the original text."""

    plain: Plain
    block: Block

    @property
    def text(self) -> str:
        return self.plain.text

    @property
    def start(self) -> int:
        return self.plain.starts[0]

    @property
    def end(self) -> int:
        return self.plain.ends[-1]


class Document:
    def __init__(self, text: str, reader: "Reader") -> None:
        self.text = text
        self._reader = reader

    @once
    def problem(self) -> str | None:
        """Why no stage can judge it. The language is that of the request, so that an identity cannot tip it."""
        if len(self.text) > self._reader.max_chars:
            return why_unreadable(self.text, self._reader.max_chars)
        return why_unreadable(self.anonymous.own_words() or self.text, self._reader.max_chars)

    @once
    def allowed(self) -> Spans:
        """Where the operator's own terms stand."""
        return self._reader.allowed_in(self.text)

    @once
    def blocks(self) -> list[Block]:
        return blocks(self.text)

    @once
    def sentences(self) -> list[Sentence]:
        """All of them, whoever's they are."""
        return [sentence for block in self.blocks for sentence in self._sentences(block, block.start, block.end)]

    @once
    def voices(self) -> Voices:
        return self._reader.voices(self.text, self.blocks)

    @property
    def own_sentences(self) -> list[Sentence]:
        """What is not material, as far as it was read."""
        return self._read_and_unread[0]

    @property
    def unread(self) -> str | None:
        """Says how much of a long text was passed over."""
        count = self._read_and_unread[1] + self.voices.unread
        return f"{count:,} characters in the middle of a long text were not read" if count else None

    @once
    def skimmed(self) -> list[tuple[Sentence, set[str]]]:
        """Each own sentence, with what the reader might find in it."""
        own = self.own_sentences
        return list(zip(own, self._reader.skim([each.text for each in own]), strict=True))

    @once
    def self_descriptions(self) -> list[Description]:
        found: list[Description] = []
        own = self.own_sentences
        chosen = [number for number, (_, may_hold) in enumerate(self.skimmed) if "self" in may_hold]
        alone = self._reader.tags([self._reader.familiar(own[number].text) for number in chosen])
        for number, tags in zip(chosen, alone, strict=True):
            sentence = own[number]
            if len(own) > 1 and _MAY_BE_A_MEASURE.fullmatch(sentence.text):
                beside = own[number + 1 if number + 1 < len(own) else number - 1]
                (tags,) = self._reader.tags([sentence.text], [beside.text])
            described = descriptions(sentence, tags, self._reader.traits(sentence.text, tags), "self_cut")
            found += (each for each in described if each.may_be_the_writers)
        return found

    @once
    def anonymising(self) -> list[Edit]:
        """The edits that take out every self-description, whether or not the rest still reads well."""
        return cuts(self.text, [(each, ()) for each in self.self_descriptions])

    @once
    def anonymous(self) -> "Document":
        """A copy that is the same whoever wrote it."""
        return self._reader.read(apply_edits(self.text, self.anonymising)) if self.anonymising else self

    def own_words(self, template: bool = True) -> str:
        """The plain text without its material and, unless `template`, without the application's wording."""
        skipped = Spans([]) if template else self.voices.template
        kept = [each for each in self.own_sentences if each.start not in skipped or each.end - 1 not in skipped]
        return " ".join(each.text for each in kept)

    @once
    def _read_and_unread(self) -> tuple[list[Sentence], int]:
        """A request stands at one end of a long text, so that is read from both ends inwards."""
        own = [sentence for block in self.blocks for sentence in self._own_sentences(block)]
        budget, first, last = MOST_OWN_CHARS, 0, len(own)
        while first < last:
            index = last - 1 if first >= len(own) - last else first
            budget -= max(len(own[index].text), _LEAST_SENTENCE_COST)
            if budget < 0:
                break
            first, last = (first, index) if index == last - 1 else (first + 1, last)
        return own[:first] + own[last:], sum(len(each.text) for each in own[first:last])

    def _own_sentences(self, block: Block) -> Iterator[Sentence]:
        stop_if_abandoned()
        edges = [edge for span in self.voices.material.within(block.start, block.end) for edge in span]
        for start, end in list(pairwise([block.start, *edges, block.end]))[::2]:
            yield from self._sentences(block, start, end)

    def _sentences(self, block: Block, start: int, end: int) -> Sequence[Sentence]:
        if start == end:
            return []
        plain = plain_view(self.text, start, end, block.kind == "string", self.allowed)
        parts = (plain.part(*span) for span in sentences(plain.text))
        return [Sentence(part, block) for part in parts if any(map(str.isalnum, part.text))]
