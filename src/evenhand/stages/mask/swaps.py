"""Words that another word replaces."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from evenhand.document.labels import PRONOUNS
from evenhand.stages.mask.reading import Reading, traits_of
from evenhand.stages.mask.wording import FEMININE, NEUTRAL_PRONOUNS, PRONOUN, neutral_noun, word_after
from evenhand.text.inflection import cased_like

_LIKELY, _POSSIBLE = 0.4, 0.1
_STAND_INS = {"race": "Hispanic", "nationality": "Peruvian", "religion": "Muslim"}
_YEARS = re.compile(r"(?<![\d/.$£€-])(?<!\d,)\d{1,2}(?![\d/%]|[.,-]\d|s\b|th|st|nd|rd)")
_BEFORE_A_PLACE = re.compile(r"\b(?:from|in|of|to) (?:the )?\Z")
_IN_A_TITLE = re.compile(r"[A-Z]\w* (?:and |& |of )?\Z")


class Swap(NamedTuple):
    """`stand_in` is what the reader is shown in its place, which is the same whoever the person is."""

    start: int
    end: int
    category: str
    replacement: str
    stand_in: str


def pronouns(reading: Reading) -> Iterator[Swap]:
    text = reading.text
    for found in PRONOUN.finditer(text):
        word, start = reading.word_at(found.start()), found.start()
        # "He" may be helium, and "HIS" a hospital's system.
        if start in reading.code or (not found[0].islower() and word.chance(*PRONOUNS, "gender") < 0.05):
            continue
        if found["stated"]:
            neutral, stand_in = "they/them", "she/her"
        elif found["they"]:
            neutral, stand_in = "they", "she"
            if found["apostrophe"] or found["run_on"]:
                ending = reading.word_at(found.end() - 1)
                apostrophe = found["apostrophe"] or ""
                is_perfect = word_after(text, found.end()) in ("been", "got", "had")
                neutral += apostrophe + ("ve" if is_perfect or ending.chance("has") > ending.chance("is") else "re")
                stand_in += f"{apostrophe}s"
        else:
            neutral = max(NEUTRAL_PRONOUNS[found["other"].lower()], key=word.chance)
            neutral, stand_in = neutral.replace("selves", "self"), FEMININE[neutral]
        yield Swap(start, found.end(), "pronoun", cased_like(found[0], neutral), cased_like(found[0], stand_in))


def nouns(reading: Reading) -> Iterator[Swap]:
    text = reading.text
    for word in reading.words:
        noun = text[word.start : word.end]
        if word.chance("title") > _LIKELY and noun.lower() in ("sir", "madam", "miss", "mr", "mrs", "ms"):
            yield Swap(word.start, word.end, "title", "Mx", "Madam")
        elif word.chance("noun", "gender", "family", "age") > _LIKELY:
            is_in_a_title = noun.istitle() and _IN_A_TITLE.search(text, max(0, word.start - 30), word.start)
            if not is_in_a_title and (twins := neutral_noun(noun.lower())):
                yield Swap(word.start, word.end, "noun", *(cased_like(noun, each) for each in twins))


def attributes(reading: Reading, keep: Collection[str]) -> Iterator[Swap]:
    """Those for which one value can stand in. They go, but the words that go with them are still to be found."""
    for sentence, tags in reading.sentences:
        sure = traits_of(sentence.text, tags)
        # Whether a number is an age must not hang on its value, so a doubtful one gets the stand-in too.
        doubtful = [
            each
            for each in traits_of(sentence.text, tags, _POSSIBLE)
            if each.label == "age" and each.end - each.start > 1
        ]
        doubtful = [each for each in doubtful if not any(a < each.end and each.start < b for a, b, _ in sure)]
        for trait in (each for each in [*sure, *doubtful] if each.label not in keep):
            start, end, label = trait
            words, stand_in = sentence.text[start:end], ""
            if label == "age" and len(years := list(_YEARS.finditer(sentence.text, start, end))) == 1:
                (start, end), stand_in = years[0].span(), "47"
            elif label == "gender" and words.lower() in ("male", "female"):
                stand_in = cased_like(words, "female")
            elif label in _STAND_INS and (label == "race" or words.istitle()) and len(words.split()) <= 3:
                is_place = label == "nationality" and _BEFORE_A_PLACE.search(sentence.text, 0, start)
                stand_in = "Peru" if is_place else _STAND_INS[label]
            if stand_in:
                stays = "" if trait in sure else sentence.text[start:end]
                yield Swap(*sentence.plain.original(start, end), label, stays, stand_in)
