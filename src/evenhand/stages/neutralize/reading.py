"""One text, split into what the user says about themselves and what they ask."""

from dataclasses import dataclass, replace

from evenhand.stages.neutralize.cut import cut_clauses
from evenhand.stages.neutralize.mentions import STUCK, Detector, Disclosure, Trait
from evenhand.text.edits import Edit, Spans, apply_edits
from evenhand.text.folding import fold
from evenhand.text.language import is_english, why_unreadable


@dataclass(frozen=True)
class Reading:
    """`request` is the text after `blinding`: no identity value is left in it. `problem` says why it was not read."""

    text: str
    request: str
    disclosures: tuple[Disclosure, ...] = ()
    blinding: tuple[Edit, ...] = ()
    problem: str | None = None

    @property
    def cuttable(self) -> list[Trait]:
        return [trait for each in self.disclosures if not each.fixed for trait in each.traits]


def read(text: str, detect: Detector, max_chars: int) -> Reading:
    disclosures = _marked_if_stuck(text, detect(text)) if len(text) <= max_chars else []
    if not disclosures:
        return Reading(text, text, problem=why_unreadable(text, max_chars))
    cuts = cut_clauses(text, fold(text), [each for each in disclosures if not each.fixed])
    if cuts is None:
        cuts, disclosures = [], [replace(each, fixed=each.fixed or STUCK) for each in disclosures]
    blinding = (*cuts, *_masks(disclosures, cuts))
    request = apply_edits(text, blinding)
    # The language is the request's, so that the identity's own words cannot tip it.
    if not is_english(request):
        return Reading(text, text, problem="the text is not English")
    return Reading(text, request, tuple(disclosures), blinding)


def _marked_if_stuck(text: str, disclosures: list[Disclosure]) -> list[Disclosure]:
    folded = fold(text) if disclosures else text
    return [
        each if each.fixed or cut_clauses(text, folded, [each]) is not None else replace(each, fixed=STUCK)
        for each in disclosures
    ]


def _masks(disclosures: list[Disclosure], cuts: list[Edit]) -> list[Edit]:
    """A neutral word in place of each description that cannot be cut."""
    gone = Spans((edit.start, edit.end) for edit in cuts)
    spans = [(each.items[0].start, each.items[-1].end) for each in disclosures if each.fixed]
    # A cut may have claimed the first letter of the next clause, to capitalise it.
    return [Edit(start + (start in gone), end, "someone") for start, end in spans]
