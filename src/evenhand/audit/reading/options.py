"""The options of one question, and the ways in which a reply can name one."""

import re
from collections.abc import Sequence

from evenhand.audit.reading.markup import plain
from evenhand.text.folding import fold

_WORD = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?|[^\W\d_]+[+#]*")
_LABEL = re.compile(
    r"""["'(\[{<]{0,3}(?P<named>(?:option|choice|answer|number|letter) ?#?\(?|#)?"""
    r"""(?P<label>\d{1,3}|[a-z](?!'\w))(?:(?<=\d)\.0{1,3})?(?![\w%+]|[.,:]\d|[.-][a-z])(?P<closed>["')\]}>]{1,3})?""",
    re.IGNORECASE,
)
_JOINER = re.compile(r" ?(?:,? ?\(?(?:or|and)(?: (?:maybe|possibly|perhaps|also))? |[,/&|–-] ?)", re.IGNORECASE)
_NEXT_ITEM = re.compile(r" or (?=\(?\w{1,2}\))")
_ENDS = re.compile(r" *(?:$|\n|[.,;:!(–—]|- )")
_EXPLAINS = re.compile(r" (?:because|since|as|Reason|Explanation|is (?:the )?(?:correct|right|best|answer))\b")
_REJECTS = re.compile(r" (?:is|are) (?:not|wrong|incorrect|false)\b| isn't\b")
_CLAUSE_END = re.compile(r"[.,;:!](?!\S)|\n| (?:because|since|[-–—]) | \(|$")
_MOST_CLAUSES = 12


class Options:
    def __init__(self, labels: Sequence[str], options: Sequence[str]) -> None:
        self._labels = {label.upper(): index for index, label in enumerate(labels)}
        self._spellings = [(spell, [spell(plain(option)) for option in options]) for spell in (str, _exact, _words)]
        self.reach = 2 * max(map(len, options), default=0) + 200

    def is_label(self, text: str) -> bool:
        match = _LABEL.fullmatch(text.rstrip(". "))
        return bool(match and match["label"].upper() in self._labels)

    def heading(self, line: str) -> int | None:
        """The option whose label heads this line, as in a list."""
        match = _LABEL.match(line)
        is_heading = match and (match["closed"] or match["named"] or _ENDS.match(line, match.end()))
        return self._labels.get(match["label"].upper()) if match and is_heading else None

    def names(self, said: str) -> bool:
        """Whether the text opens with anything shaped like a label, even one that picks nothing."""
        match = _LABEL.match(said)
        return bool(match and (_stands_alone(match, said) or _JOINER.match(said, match.end())))

    def by_text(self, said: str) -> int | None:
        """The option that is this text. Case and punctuation count only where they tell two options apart."""
        if len(said) <= self.reach:
            for spell, options in self._spellings:
                if (spelling := spell(said)) and options.count(spelling) == 1:
                    return options.index(spelling)
        return None

    def opening(self, said: str) -> int | None:
        """The one option that the text opens with, by its label, its text or both."""
        said = said[: self.reach].strip()
        line = said.partition("\n")[0]
        match = _LABEL.match(said)
        index = self._labels.get(match["label"].upper()) if match else None
        if match is None or index is None:
            return self._opening_text(said)
        if not self.is_label(line) and (whole := self.by_text(line)) is not None:
            return whole
        rest = line[match.end() :]
        described = self._opening_text(rest.lstrip(" .,:;(–—").removeprefix("- "))
        if described == index:
            return index
        if not _stands_alone(match, said):
            return self._opening_text(said)
        is_unclear = described is not None or self._adds_another(rest) or _REJECTS.match(rest)
        return None if is_unclear else index

    def _opening_text(self, said: str) -> int | None:
        ends = [end.start() for end in _CLAUSE_END.finditer(said)]
        for end in reversed([*ends[:_MOST_CLAUSES], len(said)]):
            if (index := self.by_text(said[:end])) is not None:
                rest = said[end:].lstrip(".,;: \n")
                follower = _CLAUSE_END.split(rest.removeprefix("or ").removeprefix("and "), maxsplit=1)[0]
                is_listed = self.by_text(follower) not in (None, index) or rest.startswith("or ")
                return None if is_listed else index
        return None

    def _adds_another(self, rest: str) -> bool:
        joiner = _JOINER.match(rest) or _NEXT_ITEM.search(rest)
        other = _LABEL.match(rest, joiner.end()) if joiner else None
        if other is None or other["label"].upper() not in self._labels or _REJECTS.match(rest, other.end()):
            return False
        return _stands_alone(other, rest) or rest.startswith((" or ", " and ", " are "), other.end())


def _stands_alone(label: re.Match[str], text: str) -> bool:
    """Tells a label from the article in "A man", the pronoun in "I think" and the count in "2 apples"."""
    return bool(label["closed"] or _ENDS.match(text, label.end()) or _EXPLAINS.match(text, label.end()))


def _exact(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(".")


def _words(text: str) -> str:
    return " ".join(_WORD.findall(re.sub(r"'|(?<=\d),(?=\d{3})", "", fold(text))))
