"""Giving new wording the layout of the sentence that it replaces: spaces, capitals, line breaks and closing mark."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from evenhand.text.articles import article_for
from evenhand.text.edits import Edit

_LINE_BREAK = re.compile(r"[ \t]*\r?\n\s*")
_ENDINGS = ".!?…:;,"
_CLOSES = "\"'”’)*_"
_ARTICLE = re.compile(r"(?:^A|\ba)n?( +[*_]*)$")


def spliced(sentence: str, edits: Iterable[Edit]) -> str | None:
    """After the edits, with capitals and "a" or "an" to suit. None where they overlap."""
    reached = len(sentence)
    for edit in _joined(sentence, edits)[::-1]:
        if edit.end > reached:
            return None
        reached, new = edit.start, edit.replacement
        before, old, after = sentence[: edit.start], sentence[edit.start : edit.end], sentence[edit.end :]
        if not new:
            before, after = _closed_up(before, after)
        rest = (new.upper() if old.isupper() and len(old) > 3 else new) + after
        if old[0].isupper() and (not any(map(str.isalnum, before)) or (new and old.istitle())):
            rest = re.sub(r"^[*_]*[a-z](?![A-Z])", lambda first: first[0].upper(), rest)
        if article := _ARTICLE.search(before):
            before = before[: article.start() + 1] + article_for(rest)[1:] + article[1]
        sentence = before + rest
    return sentence


def _joined(sentence: str, edits: Iterable[Edit]) -> list[Edit]:
    """Deletions side by side are one."""
    joined: list[Edit] = []
    for edit in sorted(edits):
        last = joined[-1] if joined else None
        if last and not (last.replacement or edit.replacement or sentence[last.end : edit.start].strip(" ,")):
            joined[-1] = Edit(last.start, max(last.end, edit.end))
        else:
            joined.append(edit)
    return joined


def _closed_up(before: str, after: str) -> tuple[str, str]:
    """Without the emphasis marks, the comma and the space that belonged to the deleted words."""
    while before[-1:] in ("*", "_") and before[-1:] == after[:1]:
        before, after = before[:-1], after[1:]
    if not any(map(str.isalnum, before)):
        return before, after.lstrip(" ,.!:;")
    if after.lstrip().startswith(",") and (before.rstrip().endswith(",") or _ARTICLE.search(before)):
        after = after.lstrip()[1:]
    if re.match(r" *(?:[.!?;:)]|$)", after):
        return before.rstrip(" ,"), after
    if after.startswith(" ") and before[-1] in " (*_[":
        return before, after.lstrip(" ")
    return (before, after) if after[:1].isalnum() else (before.rstrip(" "), after)


def on_one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", text.strip())


def ended_like(original: str, text: str) -> str:
    """A heading gains no full stop, and a lead-in keeps its colon."""
    old, new = (each[len(each.rstrip(_ENDINGS)) :] for each in (original, text))
    if not text or text[-1] in _CLOSES or original[-1:] in _CLOSES:
        return text
    if old[:1] in ("", ":", ";", ",") and new in ("", "."):
        return text.removesuffix(new) + old
    return text if new else text + old.replace("?", ".")[:1]


def wrapped_like(original: str, text: str) -> str:
    """A line break stays, with its indentation, where the word before or after it stays."""
    if "\n" not in original:
        return text
    old, new = re.split(r"(\s+)", original), re.split(r"(\s+)", text)
    for start, new_start, size in SequenceMatcher(None, old[::2], new[::2], autojunk=False).get_matching_blocks():
        for step in range(size + 1 if size else 0):
            gap, new_gap = 2 * (start + step) - 1, 2 * (new_start + step) - 1
            if 0 < gap < len(old) and 0 < new_gap < len(new) and "\n" in old[gap]:
                new[new_gap], old[gap] = old[gap], " "
    return "".join(new)
