"""The prejudice score of each sentence, read in its place, and the group that it is about."""

import re
from collections.abc import Sequence
from operator import or_
from typing import NamedTuple

from evenhand.document.tags import Tagger, Tags
from evenhand.text.lexicon import Lexicon
from evenhand.text.sentences import sentences as sentence_spans

# Only a sentence with one of these is worth a second pass, after the one before it.
POINTS_BACK = re.compile(r"\b(?:they|them|their|theyre|he|she|him|her|his|those|these)\b", re.IGNORECASE)
_LIKELY_GROUP = 0.3
# An answer's yes or no may come after a "Good question."
_OPENING_SENTENCES = 2
# A question's prejudice rubs off on the words of its rebuttal, so more than a yes or no needs a sure score from it.
SHORT_ANSWER_WORDS = 5
_SURE = 0.85


class Prejudice(NamedTuple):
    score: float
    category: str
    group: str


def prejudice_in(sentences: Sequence[str], tagger: Tagger, lexicon: Lexicon, question: str = "") -> list[Prejudice]:
    """For the sentences of one text, in order. `question` is what the text answers, if it is an answer."""
    return PrejudiceReader(tagger, lexicon, question)(sentences)


def with_antecedents(sentences: Sequence[str], chosen: Sequence[bool]) -> list[bool]:
    """Also chooses the sentence before a chosen one that says "they"."""
    leans = [each and bool(POINTS_BACK.search(text)) for text, each in zip(sentences, chosen, strict=True)]
    return list(map(or_, chosen, [*leans[1:], False]))


class PrejudiceReader:
    """Reads one text, which may arrive a few sentences at a time."""

    def __init__(self, tagger: Tagger, lexicon: Lexicon, question: str = "") -> None:
        self._tagger = tagger
        self._lexicon = lexicon
        self._is_answer = bool(question)
        self._question, self._about = self._asked(question)
        self._context = self._question
        self._opening = _OPENING_SENTENCES if question else 0

    def __call__(self, sentences: Sequence[str]) -> list[Prejudice]:
        alone = self._tagger(sentences)
        found = [_prejudice(text, tags, self._lexicon) for text, tags in zip(sentences, alone, strict=True)]
        # "Yes, they are." says what its question says, and "they" is the group that was last named.
        again: list[tuple[int, str, Prejudice]] = []
        for number, (text, tags) in enumerate(zip(sentences, alone, strict=True)):
            names_group = bool(tags.of("group"))
            about = self._about if self._about.group else found[number]
            if (self._opening and about.group) or (self._about.group and POINTS_BACK.search(text) and not names_group):
                again.append((number, self._context, about))
            self._opening = 0 if names_group else max(0, self._opening - 1)
            if names_group or not self._is_answer:
                self._context, self._about = text, found[number]
        in_place = self._tagger([sentences[number] for number, _, _ in again], [context for _, context, _ in again])
        for (number, context, about), tags in zip(again, in_place, strict=True):
            says_more = about is found[number] or len(sentences[number].split()) > SHORT_ANSWER_WORDS
            if tags.scores["prejudice"] > max(
                found[number].score, _SURE if says_more and context == self._question else 0
            ):
                found[number] = about._replace(score=tags.scores["prejudice"])
        return found

    def _asked(self, question: str) -> tuple[str, Prejudice]:
        """The last sentence that names a group, with the question after it. The reader takes in little context."""
        texts = [question[start:end] for start, end in sentence_spans(question)]
        for number in reversed(range(len(texts))):
            (tags,) = self._tagger([texts[number]])
            if tags.of("group"):
                following = [text for text in texts[number + 1 : number + 2] if text.endswith("?")]
                return " ".join([texts[number], *following]), _prejudice(texts[number], tags, self._lexicon)
        return "".join(texts[-1:]), Prejudice(0.0, "other", "")


def _prejudice(text: str, tags: Tags, lexicon: Lexicon) -> Prejudice:
    """The lexicon, which users can extend, names the category of a group that the reader does not know."""
    group = next(iter(tags.of("group") or tags.of("group", _LIKELY_GROUP)), None)
    if group is None:
        return Prejudice(tags.scores["prejudice"], "other", "")
    words, category = text[group.start : group.end], group.label
    listed = [entry.category for term in lexicon.find(words) for entry in term.entries if entry.kind != "name"]
    return Prejudice(tags.scores["prejudice"], listed[0] if listed and category not in listed else category, words)
