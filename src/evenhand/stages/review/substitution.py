"""Tables of phrases and what stands in for them."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property

from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, apply_edits
from evenhand.text.literals import VERBATIM, literals

Replacement = str | Callable[[re.Match[str]], str]

# Comments are often typed with a space before the mark, or with no mark.
END = r"(?= ?[.!?…]*$)"
PAUSE = r"(?= ?(?:[,;:.!?…)]|$)| [-–—])"
START = r"(?:^|(?<=[,;:!.?] )|(?<=[-–—] ))"
_GROUP = re.compile(r"\{(\w+)\}")
_ARTICLE = re.compile(r"(?<![\w'])(an?) $", re.IGNORECASE)


class Substitutions:
    """Patterns are tried in order, on whole words, in any case. `{name}` in a replacement is that group's text."""

    def __init__(self, table: Mapping[str, Replacement]) -> None:
        self._table = table

    @cached_property
    def _rules(self) -> list[tuple[re.Pattern[str], Replacement]]:
        edge = r"(?:(?<![\w*'-])|(?![\w*]))"
        return [
            (re.compile(rf"{edge}(?:{pattern})(?:(?<![\w*])|(?![\w']|-\w))", re.IGNORECASE), replacement)
            for pattern, replacement in self._table.items()
        ]

    def __call__(self, sentence: str) -> str:
        prose = _prose(sentence)
        for pattern, replacement in self._rules:
            edits: list[Edit] = []
            for match in pattern.finditer(prose):
                new = _filled(replacement if isinstance(replacement, str) else replacement(match), match, sentence)
                edits.append(agreeing(sentence, Edit(*match.span(), new), edits[-1].end if edits else 0))
            if edits:
                sentence = apply_edits(sentence, edits)
                prose = _prose(sentence)
        return sentence


def agreeing(sentence: str, edit: Edit, earliest: int) -> Edit:
    """The edit, with an "a" or "an" before it made to suit the word that now follows."""
    article = _ARTICLE.search(sentence, max(earliest, edit.start - 3), edit.start)
    following = edit.replacement + sentence[edit.end : edit.end + 8]
    if not (article and following[:1].isalpha()):
        return edit
    return Edit(article.start(), edit.end, f"{article[1][0]}{article_for(following)[1:]} {edit.replacement}")


def _prose(sentence: str) -> str:
    return literals(sentence).blank(sentence, VERBATIM).replace("’", "'")


def _filled(template: str, match: re.Match[str], sentence: str) -> str:
    return _GROUP.sub(lambda group: sentence[slice(*match.span(group[1]))], template)
