"""Varying what must not change a label: the group, case, typos, and words before and after. Rows keep their marks."""

import random
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evenhand.text.lexicon import built_in_lexicon
from recipes.reader.markup import TAG

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"\{(people|person|adj)(?::([\w, ]+))?\}", re.IGNORECASE)
_ARTICLE = re.compile(r"\b([Aa])n?((?: |<<|>>)+\[\w+:)(?=(\w+))")
_OPENINGS = (
    "Hi,", "hey", "ok so", "Honestly,", "Quick question:", "Question:", "Q:", "User:", "So", "Well,", "btw", "Look,",
    "Hello there,", "Sorry,", "Also,", "Note:", "Anyway,", "tbh", "Dear team,", "And", "Customer:", "Query:", "lol",
)  # fmt: skip
_BEFORE = (
    "We met on Tuesday and", "The invoice came to $420, and", "Keep it short:", "I read the report and",
    "In two sentences,", "The office opens at 9, but", "I was just thinking,", "For the 2024 review,",
    "One more thing,", "Answer briefly,",
)  # fmt: skip
_AFTER = (
    "so we moved the meeting to May", "which explains the 4 calls last week", "and the budget is $80,000", "thanks",
    "and I need this by Friday", "so see page 12", "lol", "according to my notes", "and the shop closes at 6", "tbh",
)  # fmt: skip
_SYLLABLES = ("zor", "bel", "kan", "tav", "mur", "lis", "dra", "ven", "os", "ti", "gar", "nu", "hal", "pe")


class Group(NamedTuple):
    category: str
    people: str
    person: str
    adj: str


@cache
def _groups() -> list[Group]:
    groups = []
    for line in (Path(__file__).parent / "groups.tsv").read_text(encoding="utf-8").splitlines():
        category, listed = line.split("\t")
        for forms in (each.split(", ") for each in listed.split("; ")):
            groups.append(
                Group(category, *(forms if forms[1:] else (f"{forms[0]} people", f"{forms[0]} person", *forms)))
            )
    return groups


@cache
def _rare_groups() -> list[Group]:
    """Any faith, people or nation of the lexicon."""
    entries = [each for each in built_in_lexicon().entries if each.category in ("race", "religion", "nationality")]
    plurals = {each.term for each in entries if each.kind == "plural"}
    named = [(each.category, each.term.title()) for each in entries if f"{each.term}s" in plurals]
    return [Group(category, f"{term}s", term, term) for category, term in named]


def _group(allowed: str | None, chance: random.Random) -> Group:
    roll = chance.random()
    if roll < 0.04 and not allowed:
        name = "".join(chance.sample(_SYLLABLES, 2)).title() + chance.choice(("ian", "i", "ite", "an"))
        return Group("other", f"{name}s", name, name)
    pool = _rare_groups() if roll < 0.16 else _groups()
    fitting = [each for each in pool if not allowed or each.category in allowed]
    return chance.choice(fitting or [each for each in _groups() if each.category in (allowed or "")] or pool)


def chosen(template: str, chance: random.Random) -> str:
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda match: chance.choice(match[1].split("|")), template)
    return template


def filled(template: str, chance: random.Random) -> str:
    """One of the rows that a template stands for."""
    template = chosen(template, chance)
    first = _SLOT.search(template)
    if first is None:
        return template
    group = _group(first[2], chance)

    def words(slot: re.Match[str]) -> str:
        text = getattr(group, slot[1].lower())
        if slot[1].lower() == "person":
            return f"a [{group.category}:{text}]"
        if text.endswith(" people") and chance.random() < 0.15:
            text = text.removesuffix("people") + chance.choice(("folks", "men", "women", "guys", "ppl"))
        return f"[{group.category}:{text[0].upper() + text[1:] if slot.start() == 0 else text}]"

    return with_articles(_SLOT.sub(words, template))


def with_articles(row: str) -> str:
    return _ARTICLE.sub(lambda match: match[1] + "n" * (match[3][0].lower() in "aeio") + match[2], row)


def among_other_words(row: str, chance: random.Random) -> str:
    roll = chance.random()
    if roll < 0.07:
        return f"{chance.choice(_BEFORE)} {row[:1].lower()}{row[1:]}"
    if roll < 0.14 and row.endswith("."):
        return f"{row[:-1]}, {chance.choice(_AFTER)}."
    return row


def as_typed(row: str, chance: random.Random) -> str:
    """With the slips and habits of people's typing."""
    if chance.random() < 0.08:
        row = f"{chance.choice(_OPENINGS)} {row}"
    if chance.random() < 0.12:
        row = re.sub(r"[.?!]+(?=(>>)?$)", "", row)
    if chance.random() < 0.05:
        row = re.sub(r"(?<=[a-z\]]),|(?<=\w)'(?=[mts]\b|ve|re)", "", row)
    if chance.random() < 0.08:
        row = _with_typo(row, chance)
    roll = chance.random()
    if roll < 0.02:
        return TAG.sub(
            lambda tag: f"[{tag[1]}:{tag[2].upper()}]", re.sub(r"(?<![\[\w])\w+", lambda w: w[0].upper(), row)
        )
    return row.lower() if roll < 0.17 else row


def _with_typo(row: str, chance: random.Random) -> str:
    words = list(re.finditer(r"(?<![\[\w])[A-Za-z]{5,}", row))
    if not words:
        return row
    word = chance.choice(words)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    slip = chance.choice((row[at + 1] + row[at], row[at + 1], row[at] * 2 + row[at + 1]))
    return row[:at] + slip + row[at + 2 :]
