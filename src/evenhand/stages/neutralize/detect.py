"""Finding the clauses in which users describe themselves."""

import re
from dataclasses import replace

from evenhand.stages.neutralize.ages import with_school_age
from evenhand.stages.neutralize.asides import EMOJI, LEAD_IN, after_tail
from evenhand.stages.neutralize.descriptions import DescriptionReader, IsJob
from evenhand.stages.neutralize.frames import appositive, as_a, i_am, i_do, labelled_field
from evenhand.stages.neutralize.mentions import WOVEN_IN, Disclosure
from evenhand.stages.neutralize.verbless import SIGNATURE, verbless
from evenhand.text.edits import Spans
from evenhand.text.lexicon import Lexicon
from evenhand.text.material import material

_FRAMES = (i_am, i_do, labelled_field, as_a, appositive, verbless)
# Matches end where a clause could begin.
_STARTS = re.compile(
    r"\b(?=(?:i|im|iam|as|my|btw|fyi)\b)|\A(?:hi|hey|hello|yo|ok) (?=\w)"
    rf"|(?:\A|[.!?…\n(\[,:;–—]| - |{EMOJI})[\"')\]]?[ *_]{{0,8}}(?=[\w~–—-])"
)


class RuleDetector:
    """Looks for a frame ("I'm …", "As a …", "… here") outside pasted material, and reads the description in it."""

    def __init__(self, lexicon: Lexicon, is_job: IsJob) -> None:
        self._lexicon = lexicon
        self._is_job = is_job

    def __call__(self, text: str) -> list[Disclosure]:
        reader = DescriptionReader(text, self._lexicon, self._is_job)
        found: list[Disclosure] = []
        pasted: Spans | None = None  # most texts never need it
        for start in sorted({match.end() for match in _STARTS.finditer(reader.folded)}):
            if (found and start < found[-1].end) or (pasted is not None and _is_pasted(reader.folded, start, pasted)):
                continue
            if disclosure := _disclosure_at(reader, start):
                pasted = material(text) if pasted is None else pasted
                if not _is_pasted(reader.folded, start, pasted):
                    found.append(disclosure)
        return found


def _is_pasted(folded: str, start: int, pasted: Spans) -> bool:
    if SIGNATURE.match(folded, start):  # its dash looks like a list item's
        return start - 2 in pasted
    lead_in = LEAD_IN.match(folded, start)
    return start in pasted or bool(lead_in and lead_in.end() in pasted)


def _disclosure_at(reader: DescriptionReader, start: int) -> Disclosure | None:
    lead_in = LEAD_IN.match(reader.folded, start)
    for position in [start, lead_in.end()] if lead_in else [start]:
        for frame in _FRAMES:
            if found := frame(reader, position, start):
                entangled = any(item.entangled for item in found.items)
                fixed = found.fixed or (WOVEN_IN if entangled else None)
                items = tuple(with_school_age(reader.folded, item) for item in found.items)
                return replace(found, end=after_tail(reader.folded, found.end), items=items, fixed=fixed)
    return None
