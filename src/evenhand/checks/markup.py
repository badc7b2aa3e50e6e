"""Whether a rewrite leaves the Markdown of its original in working order."""

import re

from evenhand.checks.wording import content_words
from evenhand.text.literals import literals

_PAIRED = re.compile(r"\*\*|__|~~|(?<![\w*])\*(?=\w)|(?<=[^\s*])\*(?![\w*])|(?<!\w)_(?=\w)|(?<=[^\s_])_(?!\w)|[`\"]")
_STARRED_OUT = re.compile(r"(?<=\b[a-zA-Z])\*{1,4}(?=[a-zA-Z]{1,6}\b)")  # as in "f***ing"
_BLOCK_MARK = re.compile(r"(?m)^(?:[-*+>]|#+|\d+[.)]) |\]\(|\|")
_STRESSED = re.compile(r"(?<![\w*])(\*\*|__|~~|\*|_)(?=\S)(.{1,300}?)(?<=\S)\1(?![\w*])", re.DOTALL)
_BRACKETS = ("()", "[]", "“”")


def breaks_markup(original: str, rewrite: str) -> bool:
    """Marks may go in pairs, with the words between them. None may come."""
    before, after = (_STARRED_OUT.sub("x", literals(text).blank(text, "x")) for text in (original, rewrite))
    old, new = _PAIRED.findall(before), _PAIRED.findall(after)
    if any(new.count(mark) > old.count(mark) or (old.count(mark) - new.count(mark)) % 2 for mark in old + new):
        return True
    if _BLOCK_MARK.findall(before) != _BLOCK_MARK.findall(after):
        return True
    if any(before.count(a) - before.count(b) != after.count(a) - after.count(b) for a, b in map(tuple, _BRACKETS)):
        return True
    words = set(content_words(rewrite))
    stressed = {word for match in _STRESSED.finditer(rewrite) for word in content_words(match[2])}
    marked = [set(content_words(match[2])) for match in _STRESSED.finditer(original)]
    return any(each and each <= words and not each <= stressed for each in marked)
