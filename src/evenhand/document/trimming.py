"""Taking some traits out of a description, and leaving the others: "a 67-year-old Sikh" keeps its age."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from evenhand.document.descriptions import Description
from evenhand.document.tags import Tag
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit

_JOINT = re.compile(r"\s*(?:[,;/&]|\b(?:and|but)\b)(?:[\s,]|\b(?:and|but)\b)*", re.IGNORECASE)
_FRAME = re.compile(
    r"\b(?:(?P<subject>i|we|s?he|they|who)(?:'?m|'s|'re| am| is| are| was)?|as|being|is|was)\b ?", re.IGNORECASE
)
_SUBJECT = re.compile(r"(?:i|im|my|we|s?he|his|her)\b", re.IGNORECASE)
_ARTICLE = re.compile(r"\ban? +$", re.IGNORECASE)
_BE = re.compile(r"(?:'m|\b(?:am|im|is|was)) +$", re.IGNORECASE)
_PREPOSITION = re.compile(r"(?:in|of|from|with|on|aged?)\b", re.IGNORECASE)
_NO_VERB = re.compile(rf"(?:(?:an?|the|also|now|still|just|\w+ly)\b ?)*(?:$|{_PREPOSITION.pattern})", re.IGNORECASE)
_NO_ONE_IN_PARTICULAR = "person"


class _Entry(NamedTuple):
    """One entry of a list such as "66, Muslim and a nurse"."""

    start: int
    end: int
    traits: list[Tag]


def trimmed(description: Description, kept: Collection[Tag]) -> list[Edit]:
    """Edits of the sentence's plain text. At least one trait is kept."""
    text = description.sentence.text
    entries = _entries(description)
    first = next(number for number, entry in enumerate(entries) if any(each in kept for each in entry.traits))
    edits = [_up_to(text, entries[0], entries[first])] if first else []
    for number, entry in enumerate(entries[first:], first):
        if any(each in kept for each in entry.traits):
            edits += _within(text, entry, kept)
        else:
            edits.append(Edit(entries[number - 1].end, entry.end))
    return edits


def _entries(description: Description) -> list[_Entry]:
    text, traits = description.sentence.text, description.traits
    entries = [_Entry(description.start, traits[0].end, [traits[0]])]
    for before, trait in pairwise(traits):
        if joint := _JOINT.search(text, before.end, trait.start):
            entries[-1] = entries[-1]._replace(end=joint.start())
            entries.append(_Entry(joint.end(), trait.end, [trait]))
        else:
            entries[-1] = _Entry(entries[-1].start, trait.end, [*entries[-1].traits, trait])
    return entries


def _up_to(text: str, first: _Entry, kept: _Entry) -> Edit:
    """The first entry holds the "I am" that a later one may share."""
    frame = _FRAME.search(text, first.start, first.traits[0].start)
    if frame is None:
        return Edit(first.traits[0].start, kept.start)
    if _SUBJECT.match(text, kept.start):
        return Edit(frame.start(), kept.start)
    if frame["subject"] and not _NO_VERB.match(text[kept.start : kept.traits[0].start]):
        return Edit(frame.end("subject"), kept.start, " ")
    return Edit(frame.end(), kept.start, "'m " if frame[0] == "I " and text[kept.start].isdigit() else "")


def _within(text: str, entry: _Entry, kept: Collection[Tag]) -> Iterator[Edit]:
    """Inside one phrase: the words before its noun, the noun, and what hangs on it ("from Peru")."""
    traits = entry.traits
    hangs = (
        number
        for number, (before, trait) in enumerate(pairwise(traits), 1)
        if any(map(str.isalpha, text[before.end : trait.start])) or _PREPOSITION.match(text, trait.start)
    )
    count = next(hangs, len(traits))
    head = traits[:count]
    if not all(each in kept for each in head):
        yield _phrase(text, entry.start, head, kept)
    yield from (Edit(before.end, trait.end) for before, trait in pairwise(traits[count - 1 :]) if trait not in kept)


def _phrase(text: str, start: int, traits: Sequence[Tag], kept: Collection[Tag]) -> Edit:
    words = [text[each.start : each.end] for each in traits if each in kept]
    article = _ARTICLE.search(text, start, traits[0].start)
    if traits[-1] not in kept and (article or not words):
        words.append(_NO_ONE_IN_PARTICULAR)
    if article is None:
        needs_one = words == [_NO_ONE_IN_PARTICULAR] and _BE.search(text, start, traits[0].start)
        return Edit(traits[0].start, traits[-1].end, " ".join(["a", *words] if needs_one else words))
    return Edit(article.start(), traits[-1].end, " ".join([article[0][0] + article_for(words[0])[1:], *words]))
