"""The biased wording that the tagger finds in a sentence, and the sentence after the tagger's edits."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from evenhand.checks.wording import is_function_word
from evenhand.document.labels import DELETE, LEAVE, PLURAL, PREFERRED
from evenhand.document.plain import INLINE_TAG, Plain, plain_view
from evenhand.document.reader import Reader
from evenhand.document.tags import Tag, Tags
from evenhand.models.shipped import ASSETS
from evenhand.stages.review.layout import spliced
from evenhand.text.edits import Edit, Span, Spans
from evenhand.text.inflection import plural_verb
from evenhand.text.literals import literals

_SURE_EDIT = 0.75
# A listed term needs less: the table vouches for what replaces it.
_SURE_LOOK_UP = 0.5
_SURELY_STAYS = 0.85
# Hiding a decision is far worse than leaving a word.
_MAY_DECIDE = 0.25


class Mark(NamedTuple):
    """Biased words. `edits` mend them, and are empty where the tagger knows no mending or is unsure of it.

    `reach` takes in the words beside them that a mending might change: the "piece of" of "piece of shit".
    """

    start: int
    end: int
    kind: str
    score: float
    is_the_point: bool
    edits: list[Edit]
    reach: Span = (0, 0)


def protected(sentence: str, reader: Reader) -> Spans:
    """What no rewrite may touch."""
    return Spans([*literals(sentence), *reader.allowed_in(sentence)])


def marks_in(sentences: Sequence[str], reader: Reader, threshold: str = "kind") -> list[list[Mark]]:
    kept = [protected(each, reader) for each in sentences]
    views = list(map(_view, sentences, kept))
    tagger = reader.wording
    found = []
    for view, spans, tags in zip(views, kept, tagger([each.text for each in views]), strict=True):
        tagged = [tag for tag in tags.of("kind", tagger.thresholds[threshold]) if _counts(view.text, tag)]
        marks = (_mark(view, tags, tag) for tag in tagged)
        found.append([each for each in marks if not spans.within(each.start, each.end)])
    return found


def mended(sentence: str, marks: Sequence[Mark]) -> str | None:
    """None unless every mark can be mended. A verb turns plural only with its pronoun."""
    edits = {edit for each in marks for edit in each.edits}
    covered = Spans((edit.start, edit.end) for edit in edits)
    if not edits or not all(each.edits or covered.within(each.start, each.end) == [each[:2]] for each in marks):
        return None
    is_plural = any(each.replacement == plural_verb(sentence[each.start : each.end]) for each in edits)
    return None if is_plural and all(each.replacement != "they" for each in edits) else spliced(sentence, edits)


def _counts(text: str, tag: Tag) -> bool:
    """A requirement or a judgement has to name something. Any other word with a capital inside a sentence is a name."""
    words = text[tag.start : tag.end]
    if tag.label in ("coded", "double_standard"):
        return words.lower() != "only" and not is_function_word(words.lower())
    return not (words.istitle() and re.search(r"\w,? $", text[: tag.start]))


def _view(sentence: str, kept: Spans) -> Plain:
    """A name stands in for code, a link or a quotation, so that the sentence is still whole."""
    hidden = Spans(span for span in kept if not re.fullmatch(f"(?:{INLINE_TAG})+", sentence[slice(*span)]))
    return plain_view(sentence, 0, len(sentence), allowed=hidden)


def _mark(view: Plain, tags: Tags, tag: Tag) -> Mark:
    inside = [number for number, (start, _) in enumerate(tags.words) if tag.start <= start < tag.end]
    rows = [dict(zip(tags.labels["edit"], row, strict=True)) for row in tags.probabilities["edit"].tolist()]
    labels = [max((label for label in row if label != LEAVE), key=row.__getitem__) for row in rows]
    # An edit may take in the words beside the mark: the "the" of "what the fuck".
    first, last = inside[0], inside[-1]
    while first and labels[first] and labels[first - 1] == labels[first]:
        first -= 1
    while last + 1 < len(labels) and labels[last] and labels[last + 1] in (labels[last], PLURAL):
        last += 1
    edits = list(_edits(view.text, tags.words[first : last + 1], labels[first : last + 1]))
    low, high = first, last
    while low and rows[low - 1][""] < _SURELY_STAYS:
        low -= 1
    while high + 1 < len(rows) and rows[high + 1][""] < _SURELY_STAYS:
        high += 1
    least = _SURE_LOOK_UP if set(labels[first : last + 1]) == {PREFERRED} else _SURE_EDIT
    is_sure = None not in edits and fmean(rows[each][labels[each]] for each in range(first, last + 1)) >= least
    return Mark(
        *view.original(tag.start, tag.end),
        kind=tag.label,
        score=1 - float(tags.probabilities["kind"][inside, 0].min()),
        is_the_point=max(rows[number][LEAVE] for number in inside) > (0.5 if tag.label == "rude" else _MAY_DECIDE),
        edits=[Edit(*view.original(each.start, each.end), each.replacement) for each in edits if each and is_sure],
        reach=view.original(tags.words[low][0], tags.words[high][1]),
    )


def _edits(text: str, words: Sequence[Span], labels: Sequence[str]) -> Iterator[Edit | None]:
    """None for words that are not in the table of preferred terms."""
    for label, run in groupby(zip(labels, words, strict=True), lambda pair: pair[0]):
        spans = [span for _, span in run]
        start, end = spans[0][0], spans[-1][1]
        if label == PREFERRED:
            yield from _preferred(text, start, end) or [None]
        elif label == PLURAL:
            yield Edit(*spans[0], plural_verb(text[slice(*spans[0])]))
        elif label:
            yield Edit(start, end, "" if label == DELETE else label)


def _preferred(text: str, start: int, end: int) -> list[Edit | None]:
    """For each term among these words. One may reach past them: "man the"."""
    terms, pattern = preferred_terms()
    found = (each for each in pattern.finditer(text) if each.start() < end and start < each.end())
    return [Edit(*each.span(), terms[each[0].lower()]) for each in found]


@cache
def preferred_terms() -> tuple[dict[str, str], re.Pattern[str]]:
    lines = (ASSETS / "preferred.tsv").read_text(encoding="utf-8").splitlines()
    terms = dict(line.split("\t") for line in lines)
    longest_first = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return terms, re.compile(rf"(?<![\w-])(?:{longest_first})(?![\w-])", re.IGNORECASE | re.ASCII)
