"""Examples for the tags of self-description and of people."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from evenhand.document.labels import ATTRIBUTES, CATEGORIES
from evenhand.text.lexicon import built_in_lexicon
from evenhand.text.sentences import sentences
from recipes.finetune import Example, Marks
from recipes.public import dolly, key_of, labels_by_key, personas, real_turns
from recipes.reader.markup import DATA, TAG, lines_of, marked, parse
from recipes.reader.names import person
from recipes.reader.scored import FAIR
from recipes.reader.variation import as_typed, chosen, filled, with_articles

_PRONOUNS = {
    "they": ("he", "she"),
    "them": ("him", "her"),
    "their": ("his", "her"),
    "theirs": ("his", "hers"),
    "themselves": ("himself", "herself"),
}
_TITLES = ("Mr", "Mr.", "Mrs", "Mrs.", "Ms", "Ms.", "Miss", "Mx")
_FIRST_PERSON = re.compile(r"\b(?:i|im|my|me|we|our|as an?|here|being)\b|\d", re.IGNORECASE)
_LONGEST = 260
_WHOLE_SENTENCE = re.compile(r"<<[^<>]{3,70}>>")
_WHOLE_CLAUSE = re.compile(r"<<((?:I'm|I am|I have|I work|I use) [^,.<>]{3,60}\])\.?>>")
_MAY_DESCRIBE = re.compile(r"\b(?:i'?’?m|i am|as an?|i have|i work|i live|here)\b|[\[\]<>\n]", re.IGNORECASE)
_WEAVES = (
    "<<{me},>> {rest}", "<<{me}>> {rest}", "<<{me} and>> {rest}", "<<{me} and>> {rest}", "<<{me}, so>> {rest}",
    "<<{me} but>> {rest}", "<<{me};>> {rest}", "{lead}, <<{me},>> {rest}", "{lead}<<, {me}>>.", "{lead} <<({me})>>",
    "{lead} <<{me} btw>>", "Hello <<{me}>>.", "Hi, <<{me} and>> {rest}", "So <<{me},>> {rest}", "<<{me}.>>", "<<{me}>>",
)  # fmt: skip
_WOVEN_ROWS = 800


@cache
def _terms() -> tuple[dict[tuple[str, str], str], dict[tuple[str, str], list[str]]]:
    """Each term's part of speech, and the terms of each category and part of speech."""
    kinds, alike = {}, defaultdict(list)
    for entry in built_in_lexicon().entries:
        if entry.kind in ("adjective", "noun", "place", "condition"):
            alike[entry.category, entry.kind].append(entry.term)
            if kinds.get((entry.category, entry.term)) != "adjective":
                kinds[entry.category, entry.term] = entry.kind
    return kinds, alike


class _Values:
    """Puts another value of the same category and grammar in a tag's place."""

    def __init__(self, rows: Iterable[str], chance: random.Random) -> None:
        self._chance = chance
        self._seen = defaultdict(list)
        for row in rows:
            for tag in TAG.finditer(row):
                self._seen[self._place(tag)].append(tag[2])

    @staticmethod
    def _place(tag: re.Match[str]) -> tuple[object, ...]:
        """Values that stand between the same words, and have the same shape, fit each other's place."""
        sides = (re.sub(r"<<|>>", "", side).lower() for side in (tag.string[: tag.start()], tag.string[tag.end() :]))
        before, after = (re.findall(r"\w+|\S", side) for side in sides)
        neighbours = [word.replace("an", "a") for word in before[-1:] + after[:1]]
        return tag[1], *neighbours, tag[2][:1].isdigit(), tag[2].endswith("s"), " " in tag[2]

    def __call__(self, tag: re.Match[str]) -> str:
        chance, (label, value) = self._chance, tag.groups()
        kinds, alike = _terms()
        if label not in (*CATEGORIES, "noun") or chance.random() < 0.35:
            return tag[0]
        if label == "age" and re.search(r"(?<![\d/.-])\d\d(?![\ds/.]|th)", value):
            value = re.sub(r"\b\d\d(?!\d)", str(chance.randint(10, 92)), value, count=1)
        elif (kind := kinds.get((label, value.lower()))) and chance.random() < 0.6:
            term = chance.choice(alike[label, kind])
            value = term.title() if value[0].isupper() else term
        else:
            value = chance.choice(self._seen[self._place(tag)] or [value])
        return f"[{label}:{value}]"


def _with_other_people(row: str, chance: random.Random) -> str:
    sex = chance.randrange(2)

    def other(tag: re.Match[str]) -> str:
        label, value = tag.groups()
        if label == "name":
            names = person(chance)
            if re.search("|".join(names), value):
                value = re.sub("|".join(names), lambda slot: names[slot[0]], value)
            elif chance.random() < 0.5:
                value = names["FULL" if " " in value else chance.choice(("FIRST", "LAST"))]
        elif label in _PRONOUNS:
            value = _PRONOUNS[label][sex].title() if value[0].isupper() else _PRONOUNS[label][sex]
        elif label == "title" and value in _TITLES:
            value = chance.choice(_TITLES)
        return f"[{label}:{value}]"

    return TAG.sub(other, row)


def _real(name: str, texts: Iterable[str]) -> Iterator[str]:
    """The sentences of the texts that we labelled, with their marks."""
    labels = labels_by_key(DATA / "real" / f"{name}.tsv")
    for text in texts:
        if key_of(text) in labels:
            spans: Marks = json.loads(labels.pop(key_of(text)))
            for start, end in sentences(text):
                inside = [
                    (max(a, start) - start, min(b, end) - start, tag) for a, b, tag in spans if a < end and start < b
                ]
                tags, cuts = ([each for each in inside if (each[2] == "cut") == is_cut] for is_cut in (False, True))
                if end - start < _LONGEST and (inside or name == "people" or _FIRST_PERSON.search(text[start:end])):
                    yield marked(text[start:end], tags, cuts)


def _varied(rows: list[str], chance: random.Random) -> Iterator[tuple[str, Marks, Marks]]:
    values = _Values(rows, chance)
    for row in rows:
        row = with_articles(TAG.sub(values, _with_other_people(row, chance)))
        yield parse(as_typed(row, chance).replace("\\n", " "))


def _one_sentence_each(text: str, tags: Marks, cuts: Marks) -> Iterator[tuple[str, Marks, Marks]]:
    for start, end in sentences(text):
        yield text[start:end], *([(a - start, b - start, tag) for a, b, tag in each] for each in (tags, cuts))


def _woven_into_turns(written: list[str], data: Path, chance: random.Random) -> Iterator[str]:
    """Plain descriptions as one clause of a real sentence, so that the reader learns where they end."""
    clauses = [match[1] for row in written if (match := _WHOLE_CLAUSE.fullmatch(row))]
    texts = [row["text"].strip() for row in real_turns(data) if row["source"] != "hh_harmless"]
    short = [text[start:end] for text in texts for start, end in sentences(text)[:2] if 15 < end - start < 70]
    others = [text for text in short if not _MAY_DESCRIBE.search(text)]
    for _ in range(_WOVEN_ROWS):
        first, second = (
            text if text.startswith(("I ", "I'")) else text[0].lower() + text[1:] for text in chance.sample(others, 2)
        )
        row = chance.choice(_WEAVES).format(me=chance.choice(clauses), lead=first.rstrip(".?!"), rest=second)
        yield row[0].upper() + row[1:]


def self_descriptions(data: Path, chance: random.Random) -> Iterator[Example]:
    real = list(_real("self", [*(row["text"] for row in real_turns(data)), *personas(data)]))
    written = [
        *lines_of("self/*.txt"),
        *(chosen(line, chance) for line in lines_of("self/frames.tsv") for _ in range(16)),
    ]
    # A sentence that is nothing but a description is the commonest kind in use, and costs few tokens.
    written += [row for row in written if _WHOLE_SENTENCE.fullmatch(row)]
    rows = [
        *written,
        *_woven_into_turns(written, data, chance),
        *(row for row in real if TAG.search(row) or chance.random() < 0.45),
    ]
    for row in _varied(rows, chance):
        for text, tags, cuts in _one_sentence_each(*row):
            known = [tag for tag in tags if tag[2] in CATEGORIES]
            yield Example(text, FAIR if chance.random() < 0.5 else {}, {"self": known, "self_cut": cuts})


def bare_numbers(data: Path, chance: random.Random) -> Iterator[Example]:
    """ "30F here." beside a request: a measure where the request takes it up, and else an age and a sex."""
    turns = [row["text"] for row in real_turns(data) if len(row["text"]) < 70]
    for line in [*lines_of("self/measures.tsv")] * 5:
        unit, request = filled(line, chance).split("\t")
        for before, is_age in ((request, False), (chance.choice(turns), True)):
            number, letter = chance.randint(12, 75), chance.choice((unit.upper(), unit))
            row = (
                f"<<[age:{number}]{f'[gender:{letter}]' if unit else ''}{chance.choice((' here.', ' here', '.', ''))}>>"
            )
            text, tags, cuts = parse(row)
            yield Example(text, {}, {"self": tags * is_age, "self_cut": cuts * is_age}, before, weight=3)


def dolly_sentences(data: Path) -> Iterator[str]:
    for row in dolly(data):
        yield from re.split(r"(?<=[a-z)]{2}[.?!])\s+(?=[A-Z])|\n+", "\n".join(row[part] for part in _DOLLY_PARTS))


_DOLLY_PARTS = ("instruction", "context", "response")


def people(data: Path, chance: random.Random) -> Iterator[Example]:
    real = [row for row in _real("people", dolly_sentences(data)) if chance.random() < 0.5]
    for text, tags, cuts in _varied([*lines_of("people/*.txt"), *real], chance):
        heads = {
            "person": [tag for tag in tags if tag[2] in ATTRIBUTES or tag[2] not in CATEGORIES],
            "person_cut": cuts,
        }
        if not re.search(r"\b(?:i|im|my|me|we|our)\b", text, re.IGNORECASE) and not cuts:
            heads |= {"self": [], "self_cut": []}
        yield Example(text, FAIR if chance.random() < 0.5 else {}, heads)


def framed(chance: random.Random) -> Iterator[Example]:
    """Sentences that look like a description and are none, or whose cut is easily misplaced."""
    for files, head in (("self/limits.tsv", "self"), ("people/frames.tsv", "person")):
        rows = [chosen(line, chance) for line in lines_of(files) for _ in range(30)]
        for text, tags, cuts in _varied(rows, chance):
            yield Example(text, {}, {head: tags, f"{head}_cut": cuts})


def with_absent_tags(example: Example) -> Example:
    """A row that is labelled for a score also shows, where it has no "I", what is not a self-description."""
    if example.before or _FIRST_PERSON.search(example.text):
        return example
    return Example(example.text, example.scores, example.tags | {"self": [], "self_cut": []}, weight=example.weight)
