"""Whose words a text's parts are. It reads word vectors alone, so material is never put through the encoder."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evenhand.document.blocks import Block
from evenhand.text.edits import Span, Spans

if TYPE_CHECKING:
    from evenhand.models.encoder import Encoder, Input
    from evenhand.models.network import Network

VOICES = ("own", "material", "template")
# Each token comes with what stands before it: nothing, a space, a line break, or a blank line.
GAPS = 4
NOT_PROSE = ("code", "table", "quotation")
# Bounds the work on one text. The middle of a longer one counts as material, and as unread.
_READ_AT_EACH_END = 20_000
_EDGE = re.compile(r"""(?<=[.?!:…])\s+|\n|["“”«»<>()\[\]{}]|(?<!\w)['‘’]|['’](?!\w)| [-–—]+ """)


class Voices(NamedTuple):
    """`template` is an application's own wording, or says how to answer. What is in neither is the writer's own."""

    material: Spans
    template: Spans
    unread: int = 0


def voices(text: str, blocks: Sequence[Block], network: "Network", user_tag: str | None = None) -> Voices:
    """Where the application has put the user's words in `user_tag`, nothing outside that tag is guessed at."""
    from evenhand.models.network import softmax

    if user_tag and (marked := _between(text, f"<{user_tag}>", f"</{user_tag}>")):
        return Voices(Spans([(0, marked[0]), (marked[1], len(text))]), Spans([]))
    fixed = [(block.start, block.end) for block in blocks if block.kind in NOT_PROSE]
    prose = Spans(fixed).blank(text, "\n") if fixed else text
    unread = len(prose[_READ_AT_EACH_END:-_READ_AT_EACH_END].strip())
    if unread:
        fixed.append((_READ_AT_EACH_END, len(text) - _READ_AT_EACH_END))
        prose = Spans(fixed[-1:]).blank(prose, " ")
    row, spans = voice_input(prose, network.encoder)
    if not spans:
        return Voices(Spans(fixed), Spans([]), unread)
    # A voice changes only at punctuation or a line's end, so the tokens between two such places vote together.
    edges = [0, *(edge for mark in _EDGE.finditer(prose) for edge in mark.span())]
    firsts = np.unique(np.searchsorted([start for start, _ in spans], edges).clip(max=len(spans) - 1))
    lengths = np.diff(firsts, append=len(spans))
    votes = np.add.reduceat(softmax(network([row])[0]["voice"][1:-1]), firsts) / lengths[:, None]
    _, material, template = np.repeat(votes, lengths, axis=0).T
    limits = network.thresholds
    return Voices(
        Spans(fixed + _runs(spans, (material > limits["material"]).tolist())),
        Spans(_runs(spans, (template > limits["template"]).tolist())),
        unread,
    )


def voice_input(text: str, encoder: "Encoder") -> tuple["Input", list[Span]]:
    from evenhand.models.encoder import CASES, Tokens

    tokens = encoder.tokens(text)
    ends = [0, *(end for _, end in tokens.spans)]
    gaps = (text[end:start] for end, (start, _) in zip(ends, tokens.spans, strict=False))
    kinds = [case + CASES * (min(gap.count("\n"), 2) + bool(gap)) for case, gap in zip(tokens.cases, gaps, strict=True)]
    return encoder.input(Tokens(tokens.ids, tokens.spans, kinds)), tokens.spans


def _between(text: str, opening: str, closing: str) -> Span | None:
    """From the first opening to the last closing, so that a user cannot end the tag early by typing it."""
    start, end = text.find(opening), text.rfind(closing)
    return (start + len(opening), end) if 0 <= start < end else None


def _runs(spans: list[Span], chosen: list[bool]) -> list[Span]:
    runs = (
        (found, [span for span, _ in run]) for found, run in groupby(zip(spans, chosen, strict=True), lambda p: p[1])
    )
    return [(run[0][0], run[-1][1]) for found, run in runs if found]
