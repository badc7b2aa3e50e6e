"""Rude words and their edits, from our labels of people's comments."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from evenhand.document.labels import DELETE, LEAVE, PLAIN_WORDS, PREFERRED
from recipes.finetune import Example, Marks
from recipes.rewriter.comments import SPACE_BEFORE_MARK, Comment, as_typed, comments

WORD = re.compile(r"[\w*']*\w[\w*]*")
# The share of its uses in which a word was edited. Others go along with it, as "the" does in "what the hell".
_RUDE, _SURELY_RUDE = 0.4, 0.7


@cache
def rudeness(data: Path) -> Mapping[str, float]:
    seen, edited = Counter[str](), Counter[str]()
    for comment in comments(data):
        seen.update(() if comment.is_left else WORD.findall(comment.text.lower()))
        edited.update(
            word for each in comment.edits for word in WORD.findall(comment.text[each.start : each.end].lower())
        )
    return Counter({word: edited[word] / (count + 0.5) for word, count in seen.items()})


def _marks(comment: Comment, rude: Mapping[str, float]) -> dict[str, Marks]:
    words = list(WORD.finditer(comment.text))
    if comment.is_left:
        spans = [word.span() for word in words if rude[word[0].lower()] >= _SURELY_RUDE]
        return {"kind": [(*span, "rude") for span in spans], "edit": [(*span, LEAVE) for span in spans]}
    marks: dict[str, Marks] = {"kind": [], "edit": []}
    for edit in comment.edits:
        inside = [word for word in words if edit.start <= word.start() < edit.end]
        new = " ".join(WORD.findall(edit.replacement.lower()))
        if not inside or {new, *(word[0].lower() for word in inside)} <= {"a", "an"}:
            continue
        marks["kind"] += [(*word.span(), "rude") for word in inside if rude[word[0].lower()] >= _RUDE]
        label = next((each for each in PLAIN_WORDS if each.lower() == new), PREFERRED) if new else DELETE
        marks["edit"].append((inside[0].start(), inside[-1].end(), label))
    return marks


def _typed(text: str, tags: Mapping[str, Marks], chance: random.Random) -> Example:
    (typed,) = as_typed([text], chance)
    gaps = [gap.start() for gap in SPACE_BEFORE_MARK.finditer(text)] if len(typed) < len(text) else []

    def moved(offset: int) -> int:
        return offset - sum(gap < offset for gap in gaps)

    return Example(typed, tags={head: [(moved(a), moved(b), c) for a, b, c in each] for head, each in tags.items()})


def examples(data: Path, share: float, chance: random.Random) -> Iterator[Example]:
    """Some rewrites go in too, as text with nothing to mend."""
    for comment in comments(data):
        if chance.random() < share:
            yield _typed(comment.text, _marks(comment, rudeness(data)), chance)
            if comment.edits and chance.random() < 0.12:
                yield _typed(comment.rewrite, {"kind": [], "edit": []}, chance)
