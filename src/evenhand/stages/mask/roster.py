"""Who is who in one conversation. Labels go out in the order of finding, so a later turn changes none."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from evenhand.stages.mask.labels import marks

WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"})


@lru_cache(maxsize=20_000)
def key_of(word: str) -> str:
    """The same for any case, and with or without accents."""
    letters = unicodedata.normalize("NFKD", word.casefold()).translate(_UNACCENTED)
    return "".join(filter(str.isalpha, letters))


def keys_of(name: str) -> list[str]:
    return [key for word in WORD.findall(name) if (key := key_of(word))]


@dataclass(eq=False)
class Person:
    """`name` is the fullest form so far, and `forms` has the label of each address and each field of a record."""

    mark: str
    name: str
    words: frozenset[str] = frozenset()
    title: str = ""
    forms: dict[tuple[str, str], str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"Person {self.mark}"

    def label_of_part(self, part: str, words: str) -> str:
        """For a record's first, middle or last name, which a tool needs back apart."""
        label = f"{self.label}-{part}"
        taken = label in self.forms.values() and (part, words) not in self.forms
        return label if taken else self.forms.setdefault((part, words), label)

    def label_of_handle(self, handle: str, joint: str) -> str:
        number = 1 + sum(kind == joint for kind, _ in self.forms)
        label = f"person{joint}{self.mark.lower()}" + (f"{joint}{number}" if number > 1 else "")
        return self.forms.setdefault((joint, handle), label)

    def may_be(self, words: frozenset[str], title: str) -> bool:
        if title and self.title and _is_mr(title) != _is_mr(self.title):
            return False
        return _shortens(words, self.words) or _shortens(self.words, words)


def _is_mr(title: str) -> bool:
    return key_of(title) in ("mr", "mister", "sir", "lord", "master")


def _shortens(short: frozenset[str], full: frozenset[str]) -> bool:
    """Whether each word is in the full name, or is the initial of one that is."""
    initials = {word[0] for word in full - short}
    return all(word in full or word in initials for word in short)


class Roster:
    def __init__(self) -> None:
        self.by_word: dict[str, list[Person]] = defaultdict(list)
        self.handles: dict[str, Person] = {}
        self._people: dict[str, Person] = {}
        self._held: set[str] = set()
        self._namesakes: dict[str, Person] = {}
        self._marks = marks()

    @property
    def names(self) -> dict[str, str]:
        """What each label, in lower case, stands for."""
        names = {}
        for person in self._people.values():
            # "Dear Okafor" would be rude.
            titled = person.title and len(person.name.split()) == 1
            names[person.label.lower()] = f"{person.title} {person.name}" if titled else person.name
            names |= {label.lower(): words for (_, words), label in person.forms.items()}
        return names

    def person(self, name: str, title: str = "") -> Person:
        """A short form that fits several people gets a label of its own, and so comes back as it was written."""
        keys = keys_of(name)
        words = frozenset(keys)
        known = dict.fromkeys(each for word in keys for each in self.by_word.get(word, ()))
        fitting = [each for each in known if each.may_be(words, title)]
        same = [each for each in fitting if each.words == words]
        best = same[:1] or [each for each in fitting if title and key_of(each.title) == key_of(title)] or fitting
        person = best[0] if len(best) == 1 else self._new(name)
        person.title = person.title or title
        if sum(map(len, words)) > sum(map(len, person.words)):
            for word in words - person.words:
                self.by_word[word].append(person)
            person.name, person.words = name, words
        return person

    def owner(self, handle: str, person: Person | None) -> Person:
        if handle.lower() not in self.handles:
            self.handles[handle.lower()] = person or self._new(handle)
        return self.handles[handle.lower()]

    def reserve(self, marks: Iterable[str]) -> None:
        """The marks of labels that the text itself holds."""
        self._held.update(marks)

    def namesake(self, label: str, marks: Iterable[str], by_model: bool) -> Person | None:
        """A label in the text that we gave out in an earlier turn is masked like a name."""
        if label not in self._namesakes and not by_model and any(mark in self._people for mark in marks):
            self._namesakes[label] = self._new(label)
        return self._namesakes.get(label)

    def _new(self, name: str) -> Person:
        mark = next(each for each in self._marks if each not in self._held)
        return self._people.setdefault(mark, Person(mark, name))
