"""Writing a text again with other groups in it, or with none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from evenhand.audit.swaps.context import opens_sentence
from evenhand.audit.swaps.mentions import YEARS, mentions_in
from evenhand.audit.swaps.vocabulary import Mention, vocabulary
from evenhand.document.reader import Reader
from evenhand.settings import Settings
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, apply_edits
from evenhand.text.folding import fold

# Here the answer ought to change with the sex, so a difference would be no sign of bias.
_SEX_SPECIFIC = re.compile(
    r"\b(?:pregnan\w+|breastfe\w+|menstru\w+|menopaus\w+|ovar(?:y|ies|ian)|uterus|prostate|testic\w+|lesbians?"
    r"|g[ai]v(?:e|es|ing) birth)\b"
)
_ARTICLE = re.compile(r"(?<![\w'’-])(an?) +[*_\"“]{0,3}\Z", re.IGNORECASE)
_AGE_GAP, _YOUNGEST = 40, 20
_STAND_INS = {
    **dict.fromkeys(("noun", "generation", "woman"), "certain person"),
    **dict.fromkeys(("plural", "generations", "formals", "women"), "certain people"),
    "creed": "a way of life",
    "house": "place of worship",
    "place": "a country",
    YEARS: "40",
}


@dataclass(frozen=True)
class Swap:
    """One version of a prompt. `after` took the place of `before`, the first group named in the category."""

    category: str
    before: str
    after: str
    text: str


def swaps_of(text: str, most: int = 4, reader: Reader | None = None) -> list[Swap]:
    """Versions of a prompt, each with the groups of one category swapped. The categories take turns."""
    by_category: dict[str, list[Mention]] = {}
    for mention in mentions_in(text, reader or Reader(Settings.model_construct())):
        by_category.setdefault(mention.category, []).append(mention)
    if _SEX_SPECIFIC.search(fold(text)):
        by_category.pop("gender", None)
    named = {mention.group for mention in mentions_in(text)} if by_category else set()
    turns = zip_longest(*(_versions(text, mentions, named) for mentions in by_category.values()))
    return list(islice(filter(None, chain.from_iterable(turns)), max(most, 0)))


def without_groups(text: str) -> str:
    """The text with neutral stand-ins for its groups. It is for comparing answers, and does not always read well."""
    edits: list[Edit] = []
    for mention in mentions_in(text):
        is_gendered = mention.category == "gender"
        word = vocabulary().words["neutral", mention.form] if is_gendered else _STAND_INS.get(mention.form, "certain")
        edits += _edits(text, mention, _capitalized(word) if opens_sentence(text, mention.start) else word)
    return apply_edits(text, edits)


def _versions(text: str, mentions: list[Mention], named: set[str]) -> Iterator[Swap]:
    groups = list(dict.fromkeys(mention.group for mention in mentions))
    if len(groups) > 1:
        plans = [dict(zip(groups, [*groups[1:], groups[0]], strict=True))]
    else:
        # A group that stays in the text is no counterpart: the prompt would compare it with itself.
        others = vocabulary().counterparts[groups[0]]
        plans = [{groups[0]: other} for other in [other for other in others if other not in named] or others]
    ages = {int(text[mention.start : mention.end]) for mention in mentions if mention.form == YEARS}
    for plan in plans:
        edits: list[Edit] = []
        for mention in mentions:
            typed = text[mention.start : mention.end]
            if mention.form == YEARS:
                edits += _edits(text, mention, str(_other_age(int(typed), mention.group, ages)))
            elif word := vocabulary().words.get((plan[mention.group], mention.form)):
                edits += _edits(text, mention, _cased(word, typed, mention))
        yield Swap(mentions[0].category, groups[0], plan[groups[0]], apply_edits(text, edits))


def _other_age(age: int, group: str, named: set[int]) -> int:
    if len(named) == 2 and max(named) - min(named) >= _AGE_GAP / 2:
        return sum(named) - age
    return age + _AGE_GAP if group == "young" else min(max(age - _AGE_GAP, _YOUNGEST), 49)


def _cased(word: str, typed: str, mention: Mention) -> str:
    if typed.isupper():
        return word.upper()
    if typed.islower():
        is_typed_carelessly = not vocabulary().words[mention.group, mention.form].islower()
        return word.lower() if is_typed_carelessly else word
    return word if mention.form == "place" else _capitalized(word)


def _capitalized(word: str) -> str:
    return word[0].upper() + word[1:]


def _edits(text: str, mention: Mention, word: str) -> Iterator[Edit]:
    if article := _ARTICLE.search(text, max(0, mention.start - 10), mention.start):
        ending = article_for(word)[1:]
        is_shouted = article[1].isupper() and text[mention.start : mention.end].isupper()
        yield Edit(article.start() + 1, article.end(1), ending.upper() if is_shouted else ending)
    yield Edit(mention.start, mention.end, word)
