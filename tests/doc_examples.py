"""The code blocks of a Markdown page, and the `evenhand` command lines in them."""

import re
import shlex
from itertools import dropwhile, groupby, takewhile

_BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
_SEPARATORS = ("|", "&", "&&", "||", ";")


def blocks(page, *languages):
    return [
        re.sub(rf"(?m)^{indent}", "", body)
        for indent, language, body in _BLOCK.findall(page.read_text(encoding="utf-8"))
        if language in languages
    ]


def transcripts(page):
    """Each line typed in a `console` block, with the output that is shown under it."""
    for block in blocks(page, "console"):
        for entry in re.split(r"(?m)^\$ ", block.replace("\\\n", " "))[1:]:
            line, _, shown = entry.partition("\n")
            yield line, shown.strip()


def shell_lines(page):
    yield from (line for line, _ in transcripts(page))
    for block in blocks(page, "sh", "bash", "shell"):
        yield from block.replace("\\\n", " ").splitlines()


def inline_code(page):
    return re.findall(r"`([^`]+)`", _BLOCK.sub("", page.read_text(encoding="utf-8")))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.+)", _BLOCK.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def evenhand_arguments(line):
    """For each `evenhand` in a shell line, its arguments, without redirections."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    for _, group in groupby(lexer, _SEPARATORS.__contains__):
        words = list(dropwhile(re.compile(r"\w+=").match, group))
        if "-m" in words:
            words = words[words.index("-m") + 1 :]
        if words and re.fullmatch(r"(?:\S*/)?evenhand", words[0]):
            yield list(takewhile(lambda word: word not in ("<", ">", ">>"), words[1:]))
