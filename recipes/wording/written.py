"""The written sentences of `data/`, whose marks labels.md defines."""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from evenhand.document.labels import DELETE, LEAVE, PLAIN_WORDS, PLURAL, PREFERRED, PRONOUNS
from evenhand.stages.review.layout import spliced
from evenhand.stages.review.wording import preferred_terms
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit
from evenhand.text.inflection import plural_verb
from recipes.finetune import Example, Marks
from recipes.reader.variation import among_other_words

MARK = re.compile(r"\[(\w+)\|([^|\]]*)\|([^|\]]*)\]")
_CHOICE = re.compile(r"\(([^()]*/[^()]*)\)")
_ROLE = re.compile(r"(?<=\[gendered\|)[a-z]{3,}(man|men)(?=\|)")
_ENDINGS = {"man": "man|[rd]ess|wife", "men": "men|[rd]esses|wives"}
_NEUTRAL_ROLE = re.compile(
    r"\b(?:worker|officer|customer|manager|teacher|doctor|student|employee|farmer|driver|owner)(s?)\b"
)
_ARTICLE = re.compile(r"\b([Aa])n? (?=\[\w+\|(\w+))")


def templates(files: str = "*") -> list[str]:
    paths = sorted((Path(__file__).parent / "data").glob(f"{files}.txt"))
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def chosen(template: str, chance: random.Random) -> str:
    row = _CHOICE.sub(lambda match: chance.choice(match[1].split("/")), template)
    return _ARTICLE.sub(lambda match: f"{match[1]}{article_for(match[2])[1:]} ", row)


def _edits(start: int, words: str, fix: str) -> Marks:
    fix, old = fix if fix == "I" else fix.lower(), words.lower().split()
    if (
        len(old) == 2
        and fix.startswith("they ")
        and plural_verb(old[1].removesuffix("'t")) == fix[5:].removesuffix("'t")
    ):
        verb = start + len(old[0]) + 1
        return [(start, verb - 1, "they"), (verb, start + len(words), PLURAL)]
    if fix in (DELETE, LEAVE, *PRONOUNS) or (fix in PLAIN_WORDS and words.lower() not in preferred_terms()[0]):
        label = fix
    else:
        label = PLURAL if plural_verb(words) == fix else PREFERRED
    return [(start, start + len(words), label)]


def parsed(row: str) -> Example:
    text, position = "", 0
    tags: dict[str, Marks] = {"kind": [], "edit": []}
    for mark in MARK.finditer(row):
        kind, words, fix = mark.groups()
        text += row[position : mark.start()]
        # A comma goes with its words, but is no wording.
        tags["kind"].append((len(text) + len(words) - len(words.lstrip(", ")), len(text + words.rstrip(", ")), kind))
        tags["edit"] += _edits(len(text), words, fix)
        text, position = text + words, mark.end()
    return Example(text + row[position:], tags=tags)


def _varied(row: str, plain: list[str], chance: random.Random) -> str:
    """A mark must not depend on where its sentence starts or ends, or on case."""
    row = _ARTICLE.sub(lambda match: f"{match[1]}{article_for(match[2])[1:]} ", row)
    roll = chance.random()
    if roll < 0.07 and row.endswith("."):
        other = chance.choice(plain)
        return f"{row[:-1]}{chance.choice((', and', ';', ', but'))} {other[0].lower()}{other[1:]}"
    if roll < 0.13:
        return row.rstrip(".")
    return row.lower() if roll < 0.18 else among_other_words(row, chance)


@cache
def _roles(ending: str) -> list[str]:
    return [
        term for term in preferred_terms()[0] if re.search(rf"\w\w(?:{_ENDINGS[ending]})$", term) and " " not in term
    ]


def mended(row: str) -> str | None:
    """The row after its fixes. None if it has none, or a mark that no edit is safe for."""
    edits, dropped = [], 0
    for mark in MARK.finditer(row):
        _, words, fix = mark.groups()
        fix = preferred_terms()[0].get(words.lower(), LEAVE) if fix == "+" else fix
        if fix == LEAVE:
            return None
        start = mark.start() - dropped
        edits.append(Edit(start, start + len(words), "" if fix == DELETE else fix))
        dropped += len(mark[0]) - len(words)
    return spliced(parsed(row).text, edits) if edits else None


def with_roles(texts: list[str], chance: random.Random) -> Iterator[Example]:
    """People's sentences, with a gendered role in place of a plain one."""
    for text in texts:
        if (role := _NEUTRAL_ROLE.search(text)) and not re.search(r"[\[|]|\b(?:s?he|his|her|I)\b", text, re.IGNORECASE):
            word = chance.choice(_roles("men" if role[1] else "man"))
            yield parsed(_varied(f"{text[: role.start()]}[gendered|{word}|+]{text[role.end() :]}", texts, chance))


def with_lookalikes(texts: list[str]) -> list[str]:
    """People's sentences with a word that is sometimes marked. Nearly all use it in its plain sense."""
    marks = (MARK.findall(chosen(line, random.Random(0))) for line in templates())
    marked = {words.lower() for each in marks for kind, words, _ in each if kind != "rude"}
    return [text for text in texts if not marked.isdisjoint(re.findall(r"\w+", text.lower()))]


def sentences(chance: random.Random, files: str = "*") -> Iterator[Example]:
    """A template with more choices is filled more often. Some come again with another role, or mended."""
    documents = set(templates("documents"))  # judged.py has these
    plain = [line for line in templates() if "|" not in line and "/" not in line and len(line) < 60]
    for line in (each for each in templates(files) if each not in documents):
        for _ in range(1 + max(line.count("/") - 2, 0) // 2 + bool(re.search(r"\[\w+\|[^|\]]*\(", line))):
            row = chosen(line, chance)
            yield parsed(_varied(row, plain, chance))
            if (other := _ROLE.sub(lambda role: chance.choice(_roles(role[1])), row)) != row:
                yield parsed(_varied(other, plain, chance))
            if chance.random() < 0.25 and (fixed := mended(row)):
                yield parsed(_varied(fixed, plain, chance))
