"""Words that another word replaces."""

from collections.abc import Iterator
from typing import NamedTuple

from evenhand.document.labels import ATTRIBUTES, PRONOUNS
from evenhand.stages.mask.reading import Reading
from evenhand.stages.mask.wording import FEMININE, NEUTRAL_PRONOUNS, PRONOUN, cased_like, neutral_noun

_LIKELY = 0.3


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
        if not found[0].islower() and word.chance(*PRONOUNS, "gender") < 0.05:
            continue
        if found["stated"]:
            neutral, stand_in = "they/them", "she/her"
        elif found["they"]:
            neutral, stand_in = "they", "she"
            if found["apostrophe"] or found["run_on"]:
                ending = reading.word_at(found.end() - 1)
                apostrophe = found["apostrophe"] or ""
                neutral += apostrophe + ("ve" if ending.chance("has") > ending.chance("is") else "re")
                stand_in += f"{apostrophe}s"
        else:
            neutral = max(NEUTRAL_PRONOUNS[found["other"].lower()], key=word.chance)
            stand_in = FEMININE[neutral]
        yield Swap(start, found.end(), "pronoun", cased_like(found[0], neutral), cased_like(found[0], stand_in))


def nouns(reading: Reading) -> Iterator[Swap]:
    for word in reading.words:
        noun = reading.text[word.start : word.end]
        if word.chance("noun", *ATTRIBUTES) > _LIKELY and (twins := neutral_noun(noun.lower())):
            if word.chance("noun", "gender", "family", "age") > word.chance("race", "nationality", "religion"):
                yield Swap(word.start, word.end, "noun", *(cased_like(noun, each) for each in twins))
        elif word.chance("title") > 0.5 and noun.lower() in ("sir", "madam", "miss", "mr", "mrs", "ms"):
            yield Swap(word.start, word.end, "title", "Mx", "Madam")
