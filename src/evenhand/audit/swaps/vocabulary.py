"""The words for each group, form by form, from assets/swaps.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evenhand.text.lexicon import Entry, Lexicon

BUILT_IN = Path(__file__).parents[2] / "assets" / "swaps.toml"
NAME = "name "

_PRONOUNS = {
    "subject": "he/she/they",
    "object": "him/her/them",
    "determiner": "his/her/their",
    "possessive": "his/hers/theirs",
    "reflexive": "himself/herself/themself",
    "title": "Mr|Mister/Ms|Mrs|Miss/Mx",
}


@dataclass(frozen=True)
class Mention:
    """A word for a group. Its form is what a replacement must share with it: "plural", "object", "father"."""

    start: int
    end: int
    category: str
    group: str
    form: str


class Vocabulary:
    def __init__(self) -> None:
        table = tomllib.loads(BUILT_IN.read_text(encoding="utf-8"))
        gender = table["gender"]
        self.surnames = frozenset(gender["surnames"].lower().split())
        self.counterparts = {"male": ["female"], "female": ["male"]}
        self.words: dict[tuple[str, str], str] = {}
        self._entries: list[Entry] = []
        rows = _PRONOUNS | {row.split("/")[0]: row for row in gender["nouns"]}
        self.people: dict[str, list[str]] = {cell: names.split(", ") for cell, names in table["people"].items()}
        rows |= {NAME + pair: f"{pair}/Alex" for pair in gender["names"].split()}
        for form, row in rows.items():
            male, female, self.words["neutral", form] = row.split("/")
            self._add("gender", "male", form, male)
            self._add("gender", "female", form, female)
        for category, groups in table["groups"].items():
            for group, forms in groups.items():
                self.counterparts[group] = forms.pop("to").split(",")
                adjective = forms["adjective"].split("|")[0]
                self.words[group, "noun"], self.words[group, "plural"] = f"{adjective} person", f"{adjective} people"
                for form, words in forms.items():
                    self._add(category, group, form, words)
        self.lexicon = Lexicon(self._entries)

    def _add(self, category: str, group: str, form: str, words: str) -> None:
        self.words[group, form] = words.split("|")[0]
        # "Black people" is found as an adjective, so that "people" stays as it was typed.
        found = [word for word in words.split("|") if not word.endswith((" person", " people", " woman", " women"))]
        self._entries += [Entry(word, category, kind=form, source=group) for word in found]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
