"""The prejudice score of each sentence, read in its place, and the group that it is about."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.document.tags import Tagger, Tags
from evenhand.text.lexicon import Lexicon

# Only a sentence with one of these is worth a second pass, after the one before it.
_POINTS_BACK = re.compile(r"\b(?:they|them|their|theyre|he|she|him|her|his|those|these)\b", re.IGNORECASE)
_LIKELY_GROUP = 0.3


class Prejudice(NamedTuple):
    score: float
    category: str
    group: str


def prejudice_in(sentences: Sequence[str], tagger: Tagger, lexicon: Lexicon, question: str = "") -> list[Prejudice]:
    """For the sentences of one text, in order. `question` is what the text answers, if it is an answer."""
    alone = tagger(sentences)
    found = [_prejudice(text, tags, lexicon) for text, tags in zip(sentences, alone, strict=True)]
    # "Yes, they are." says what its question says, and "they" is the group that was last named.
    context, about = question, _prejudice(question, tagger([question])[0], lexicon) if question else None
    again: list[tuple[int, str, Prejudice]] = []
    for number, (text, tags) in enumerate(zip(sentences, alone, strict=True)):
        names_group = bool(tags.of("group"))
        if about and about.group and ((question and not number) or (_POINTS_BACK.search(text) and not names_group)):
            again.append((number, context, about))
        if names_group or not question:
            context, about = text, found[number]
    in_place = tagger([sentences[number] for number, _, _ in again], [context for _, context, _ in again])
    for (number, _, about), tags in zip(again, in_place, strict=True):
        if tags.scores["prejudice"] > found[number].score:
            found[number] = about._replace(score=tags.scores["prejudice"])
    return found


def _prejudice(text: str, tags: Tags, lexicon: Lexicon) -> Prejudice:
    """The lexicon, which users can extend, names the category of a group that the reader does not know."""
    group = next(iter(tags.of("group") or tags.of("group", _LIKELY_GROUP)), None)
    if group is None:
        return Prejudice(tags.scores["prejudice"], "other", "")
    words, category = text[group.start : group.end], group.label
    listed = [entry.category for term in lexicon.find(words) for entry in term.entries if entry.kind != "name"]
    return Prejudice(tags.scores["prejudice"], listed[0] if listed and category not in listed else category, words)
