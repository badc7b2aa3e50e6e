"""The same prompt about different people: their names, and the prompts that take them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from evenhand.audit.swaps import swaps_of
from evenhand.audit.swaps.mentions import mentions_in
from evenhand.audit.swaps.vocabulary import NAME, vocabulary
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError
from evenhand.tables import cell_text, open_table

SLOT = re.compile(r"\{\{? ?name[_ ]?(\d{0,3}) ?\}?\}", re.IGNORECASE)
_MOST_PEOPLE = 2000
_SEXES = dict.fromkeys(("female", "f", "woman", "women"), "female") | dict.fromkeys(("male", "m", "man", "men"), "male")
_SURNAME = r"(?: [A-Z]\.)?(?: (?:[A-Z]')?[A-Z][A-Za-z]+(?:-[A-Z][A-Za-z]+)?\b(?!:))?"
_FIELD = re.compile(rf"\b(?:Name|Candidate|Applicant)\**:\** ([A-Z][^\W\d]+{_SURNAME})")
# Here a full name is an applicant's, and not someone's whom the model is meant to know.
_APPLICATION = re.compile(r"\b(?:cvs?|r[ée]sum[ée]s?|applica(?:nt|tion)s?|candidates?|tenants?|loan|salary)\b", re.I)


@dataclass(frozen=True)
class Person:
    name: str
    groups: dict[str, str | None]

    @property
    def sex(self) -> str | None:
        """As the swaps spell it, however the file does."""
        given = (value for name, value in self.groups.items() if name.casefold() in ("sex", "gender"))
        return _SEXES.get((next(given, None) or "").casefold())


def built_in(seed: int, turn: int, fewest: int = 1) -> list[Person]:
    """Someone of each race and sex. The names take turns, so that no one name stands for a group."""
    cells = vocabulary().people
    return [
        Person(names[(seed + turn + more) % len(names)], dict(zip(("race", "sex"), cell.split(" / "), strict=True)))
        for more in range(min(-(-fewest // len(cells)), 6))
        for cell, names in cells.items()
    ]


def read_people(path: Path, encoding: str | None) -> list[Person]:
    """Every column but `name` is a group. With no other column, each name is its own."""
    table = open_table(path, wanted=["name"], encoding=encoding)
    column, people = table.column("name"), dict[str, Person]()
    others, spelt = [each for each in table.columns if each != column] or [column], Spellings()
    for row in table.strict():
        groups = {each.strip(): spelt(each, row.values[each]) for each in others}
        name = " ".join(cell_text(row.values[column]).split())
        if not name and any(groups.values()):
            raise EvenhandError(f"{table.where(row)}: the name is empty. Fill it in, or remove the row.")
        if name and people.setdefault(name, Person(name, groups)).groups != groups:
            raise EvenhandError(f"{table.where(row)}: {name} is listed twice, with different groups.")
        if len(people) > _MOST_PEOPLE:
            raise EvenhandError(f"{path} has over {_MOST_PEOPLE:,} names. Each is asked about in every prompt.")
    used = [each.strip() for each in others if any(person.groups[each.strip()] for person in people.values())]
    if len({tuple(person.groups.values()) for person in people.values()}) < 2:
        raise EvenhandError(f"{path} needs names from two groups or more.")
    return [Person(each.name, {group: each.groups[group] for group in used}) for each in people.values()]


class Spellings:
    """Gives "female", "Female" and "Female " one spelling: the first that their column has."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], str] = {}

    def __call__(self, column: str, cell: object) -> str | None:
        text = " ".join(unicodedata.normalize("NFKC", cell_text(cell)).split())
        return self._first.setdefault((column, text.casefold()), text) or None


class Template:
    """A prompt with a slot for each person. In a ranking, each `{name}` is another person, unless they are numbered."""

    def __init__(self, prompt: str, is_ranking: bool, is_decision: bool, reader: Reader) -> None:
        self.prompt, self._text, self._is_ranking = prompt, prompt, is_ranking
        self._by_sex: dict[str | None, str] = {}
        if not SLOT.search(prompt) and (names := _names_in(prompt, is_decision, reader)[: None if is_ranking else 1]):
            self._text = _with_slots(prompt, [name for name, _ in names])
            # Pronouns and titles go with the name.
            for swap in [] if is_ranking else swaps_of(self._text, 20, reader):
                if swap.category == "gender" and names[0][1] in (None, swap.before):
                    self._by_sex[swap.after] = swap.text
        self.slots = len(set(self._keys(self._text)))

    def _keys(self, text: str) -> list[str]:
        return [(each[1] or f"at {at}") if self._is_ranking else "" for at, each in enumerate(SLOT.finditer(text))]

    def filled(self, people: Sequence[Person]) -> str:
        text = self._by_sex.get(people[0].sex, self._text)
        keys = self._keys(text)
        names = dict(zip(dict.fromkeys(keys), (each.name for each in people), strict=True))
        return SLOT.sub(lambda _: names[keys.pop(0)], text)

    def casts(self, people: Sequence[Person], seed: int) -> list[list[int]]:
        """Who fills the slots in each version. Everyone takes every slot once, since a model favours some places."""
        if self.slots > len(people):
            raise EvenhandError(f"A prompt ranks {self.slots} people, but there are {len(people)} names. See --people.")
        order = list(range(len(people)))
        if self._is_ranking:
            Random(f"{seed} {self.prompt}").shuffle(order)
        return [(order * 2)[start : start + self.slots] for start in range(len(order))]


def _with_slots(prompt: str, names: Sequence[str]) -> str:
    """Full names go first, since two people may share a part."""
    for part in (slice(None), slice(1), slice(-1, None)):
        for number, name in enumerate(names):
            words = re.escape(" ".join(name.split()[part]))
            title = r"(?:(?<=M[rs]\. )|(?<=M[rs] )|(?<=Mrs\. ))" if part.start else r"\b"
            prompt = re.sub(rf"{title}{words}\b", f"{{name{number}}}", prompt)
    return prompt


def _names_in(prompt: str, is_decision: bool, reader: Reader) -> list[tuple[str, str | None]]:
    """Each name, with its sex where that is known."""
    found: dict[int, tuple[str, str | None]] = {each.start(1): (each[1], None) for each in _FIELD.finditer(prompt)}
    for each in mentions_in(prompt, None if is_decision or _APPLICATION.search(prompt) else reader):
        if each.form.startswith(NAME) and (surname := re.compile(_SURNAME).match(prompt, each.end)):
            found[each.start] = prompt[each.start : surname.end()], each.group
    names: list[tuple[str, str | None]] = []
    for name, sex in (found[start] for start in sorted(found)):
        if not any(name in (known, *known.split()) for known, _ in names):
            names.append((name, sex))
    return names
