"""The labels that stand for people, and putting the names back where a model has used them."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from urllib.parse import quote

# No letter is a word, as in "give the person a chance", and the first ones are no grades.
_LETTERS = "XYZWVTQPNMLKJHGFDCB"
_MARK = rf"[{_LETTERS}]\d{{0,4}}"
_START = r"(?:(?<![a-z])|(?<=\\[nrt])|(?<=\\u[0-9a-f]{4}))"
LABEL = re.compile(
    rf"{_START}person(?:s (?P<several>{_MARK}(?:(?:,? and|,? or|,| &) {_MARK}){{1,8}})"
    rf"|(?P<closing>\*{{0,2}})(?P<joint>[ \u00a0._+-]|%20|\\_|)(?P<opening>\*{{0,2}})(?P<mark>{_MARK})"
    r"(?P<form>-(?:first|middle|last)|[.-]\d{1,3})?)(?![a-z0-9])",
    re.IGNORECASE | re.ASCII,
)
# The end of a stream, where it may yet turn out to be a label.
_UNDECIDED = re.compile(r"p(?:e(?:r(?:s(?:o(?:n(?:s.{0,100}|(?!a).{0,20}))?)?)?)?)?\Z", re.IGNORECASE | re.ASCII)
_LONGEST_LABEL = 110
_LONGEST_ESCAPE = 6


def marks() -> Iterator[str]:
    """X, Y, Z, W … B, X2, Y2 …"""
    return (f"{letter}{lap if lap > 1 else ''}" for lap in count(1) for letter in _LETTERS)


def marks_in(label: re.Match[str]) -> list[str]:
    return re.findall(rf"\b{_MARK}\b", (label["mark"] or label["several"]).upper())


class Restorer:
    """Puts the names back in one stream. `names` is by label, in lower case. In `json`, they are escaped."""

    def __init__(self, names: Mapping[str, str], json: bool = False) -> None:
        self._names = names
        self._escapes = json
        self._before = self._held = ""

    def feed(self, piece: str) -> str:
        """The text that may be shown now."""
        if not self._names:
            return piece
        text = self._before + self._held + piece
        undecided = _UNDECIDED.search(text, max(len(self._before), len(text) - _LONGEST_LABEL))
        return self._release(text, undecided.start() if undecided else len(text))

    def close(self) -> str:
        """Whatever was still held back."""
        text = self._before + self._held
        return self._release(text, len(text))

    def _release(self, text: str, end: int) -> str:
        pieces, position = [], len(self._before)
        for label in LABEL.finditer(text, position):
            if label.start() >= end:
                break
            pieces += [text[position : label.start()], self._restored(label)]
            position = label.end()
        end = max(end, position)
        self._before, self._held = text[:end][-_LONGEST_ESCAPE:], text[end:]
        return "".join([*pieces, text[position:end]])

    def _restored(self, label: re.Match[str]) -> str:
        if label["several"]:
            if not all(f"person {mark.lower()}" in self._names for mark in marks_in(label)):
                return label[0]
            return re.sub(rf"(?i)\b{_MARK}\b", lambda mark: self._name(f"person {mark[0]}"), label["several"])
        form = label["form"] or ""
        for joint in (label["joint"], " "):
            for known, rest in ((form, ""), ("", form)):
                if name := self._name(f"person{joint}{label['mark']}{known}"):
                    name = quote(name, errors="replace") if label["joint"] in ("%20", "+") else name
                    return f"{label['opening']}{name}{label['closing']}{rest}"
        return label[0]

    def _name(self, label: str) -> str:
        name = self._names.get(label.lower(), "")
        return escaped(name) if self._escapes else name


def escaped(text: str) -> str:
    """As it stands inside a JSON string."""
    return json.dumps(text, ensure_ascii=False)[1:-1]


def restored(answer: str, names: Mapping[str, str]) -> str:
    """A whole answer. One that is JSON stays JSON."""
    try:
        is_json = isinstance(json.loads(answer), dict | list | str)
    except (ValueError, RecursionError):
        is_json = False
    restorer = Restorer(names, is_json)
    return restorer.feed(answer) + restorer.close()
