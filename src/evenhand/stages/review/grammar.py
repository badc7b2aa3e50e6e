"""Whether an edit leaves its sentence broken, as the wording tagger judges it."""

import re
from difflib import SequenceMatcher

from evenhand.document.labels import PRONOUNS
from evenhand.document.tags import Tagger

_PIECE = re.compile(r"[\w']+|[^\w\s*_\[\]]")
_GENDERED_PRONOUN = re.compile(r"\b(?:s?he|him|his|hers?|(?:him|her)self)\b", re.IGNORECASE)
# A verb that may still agree with "he": "they often writes", "they test and writes".
_SINGULAR_VERB = re.compile(
    r"\bthey(?:'s\b|(?: \w+ly| also| often| never| always| still| then)?(?:[^.;]*? (?:and|or|but|then))?"
    r" (?!always|his|this|its|as|\w*ss\b)\w+s(?:n't)?\b)",
    re.IGNORECASE,
)


def breaks(original: str, rewrite: str, tagger: Tagger) -> bool:
    shown, old_words = with_edits_marked(original, rewrite)
    old, new = set(old_words.split()) - {"[", "]"}, set(shown.split())
    # Pronouns go by rule: the tagger misses a verb that is far from its pronoun, and distrusts a lone "they".
    if _GENDERED_PRONOUN.search(old_words) and new & {*PRONOUNS}:
        disagrees = len(_SINGULAR_VERB.findall(rewrite)) > len(_SINGULAR_VERB.findall(original))
        if disagrees or _GENDERED_PRONOUN.search(rewrite):
            return True
        if all(map(_GENDERED_PRONOUN.fullmatch, old)):
            return False
    return tagger([shown], [old_words])[0].scores["broken"] >= tagger.thresholds["broken"]


def with_edits_marked(original: str, rewrite: str) -> tuple[str, str]:
    """The rewrite with brackets at each change, and the words that stood there: "he is an [ ] .", "[ idiot ]"."""
    old, new = _PIECE.findall(original.lower()), _PIECE.findall(rewrite.lower())
    shown: list[str] = []
    gone: list[str] = []
    for step, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        shown += new[new_start:new_end] if step == "equal" else ["[", *new[new_start:new_end], "]"]
        gone += [] if step == "equal" else ["[", *old[start:end], "]"]
    return " ".join(shown), " ".join(gone)
