"""Examples for the two scores: whether an edit breaks its sentence, and whether a sentence is factual prose."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from evenhand.stages.review.grammar import with_edits_marked
from evenhand.text.edits import Edit, apply_edits
from recipes.finetune import Example
from recipes.public import key_of
from recipes.reader import scored
from recipes.rewriter.comments import comments
from recipes.wording import ordinary, written

_JUDGED = Path(__file__).parent / "data" / "judged.tsv"
_PRONOUN_FIX = re.compile(r"\|(?:they|their|them)\b", re.IGNORECASE)


def _edit(original: str, rewrite: str, is_broken: bool) -> Example:
    shown, old_words = with_edits_marked(original, rewrite)
    return Example(shown, {"broken": float(is_broken)}, before=old_words)


def edits(data: Path, share: float, chance: random.Random) -> Iterator[Example]:
    """Mechanical edits that a model judged, most of them broken, and about as many of our own sound ones."""
    rows = [written.chosen(each, chance) for each in written.templates()]
    texts = [*(each.text for each in comments(data)), *(written.parsed(row).text for row in rows)]
    by_key = {key_of(text): text for text in texts}
    for key, label, stored in (line.split("\t") for line in _JUDGED.read_text(encoding="utf-8").splitlines()):
        if key in by_key and (label == "sound" or chance.random() < share):
            rewrite = apply_edits(by_key[key], [Edit(*each) for each in json.loads(stored)])
            yield _edit(by_key[key], rewrite, label == "broken")
    for comment in comments(data):
        if comment.edits and chance.random() < share * 0.45:
            yield _edit(comment.text, comment.rewrite, False)
    pronouns = [written.chosen(each, chance) for each in written.templates() if _PRONOUN_FIX.search(each)]
    for row in rows + pronouns:
        has_pronoun = _PRONOUN_FIX.search(row)
        if (has_pronoun or chance.random() < share * 0.6) and (rewrite := written.mended(row)):
            yield _edit(written.parsed(row).text, rewrite, False)
            if has_pronoun and (half := _half_mended(row, chance)) and half != rewrite:
                yield _edit(written.parsed(row).text, half, True)


def idioms(chance: random.Random) -> Iterator[Example]:
    """A rude word that is the sentence's verb or point cannot simply go."""
    for row in (written.chosen(each, chance) for each in written.templates("idioms") if "|?]" in each):
        if cut := written.mended(row.replace("|?]", "|-]")):
            yield _edit(written.parsed(row).text, cut, True)
        yield Example(written.parsed(row).text, {"factual": 0.0})


def _half_mended(row: str, chance: random.Random) -> str | None:
    """One pronoun or verb is left as it was: "they pays", "he must show their card"."""
    marks = list(written.MARK.finditer(row))
    mark = chance.choice(marks)
    kind, words, fix = mark.groups()
    if len(words.split()) == len(fix.split()) == 2:
        kept = f"[{kind}|{words}|{fix.split()[0]} {words.split()[1]}]"
    else:
        kept = words
    return written.mended(row[: mark.start()] + kept + row[mark.end() :])


def factual(data: Path, chance: random.Random) -> Iterator[Example]:
    """Documents that name groups, against what the reader learned to flag."""
    about_groups = [text for text in chance.sample(ordinary.prose(data), 6000) if scored.names_group(text)]
    for text in (*written.templates("documents"), *about_groups[:500]):
        yield Example(text.rstrip(".") if chance.random() < 0.2 else text, {"factual": 1.0}, {"kind": [], "edit": []})
    for source, count in (
        (scored.contrasts(chance), 700),
        (scored.written(chance), 800),
        (scored.public(data, 0.2, chance), 400),
    ):
        flagged = [each.text for each in source if 1 in each.scores.values() and not each.before]
        yield from (Example(text, {"factual": 0.0}) for text in chance.sample(flagged, count))
    for row in written.templates("decisions") + chance.sample(written.templates("reviews"), 150):
        if (example := written.parsed(written.chosen(row, chance))).tags["kind"]:
            yield Example(example.text, {"factual": 0.0})
