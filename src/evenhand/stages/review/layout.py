"""Giving new wording the layout of the sentence that it replaces: its line breaks and its closing mark."""

import re
from difflib import SequenceMatcher

_LINE_BREAK = re.compile(r"[ \t]*\r?\n\s*")
_ENDINGS = ".!?…:;,"
_CLOSES = "\"'”’)*_"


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
