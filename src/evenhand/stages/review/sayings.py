"""Set phrases whose prejudice is in the idiom. Their words are harmless, so the classifier passes them."""

import re

from evenhand.checks.groups import Group
from evenhand.text.folding import fold

_BY_CATEGORY = {
    "gender": (
        r"(?:wom[ae]n|wife|wives|girl|mother)(?:'s|s?') (?:proper |rightful |only )?place is (?:in|at|behind) "
        r"(?:the )?(?:home|kitchen|stove)|(?:boys|men) (?:don't|do not|never|shouldn't) cry"
        r"|(?:throw|threw|run|ran|hit|fight|fought|cr[yi]|scream|kick|punch|whin)\w* like a (?:little )?(?:girl|woman)"
        r"(?! (?:who|with|in|on|of|possessed|half|twice)\b)|must be on her period"
    ),
    "nationality": r"(?<![a-z] )go back to (?:your own country|where you came from(?!,? and\b))|gypped",
    "religion": r"jew(?:ed|ing)? (?:me|us|him|her|them|you) (?:down|out of)",
    "orientation": r"(?:that|this|it)(?:'s| is| was) (?:so|totally|really) gay",
}
_SAYINGS = {category: re.compile(rf"\b(?:{pattern})\b") for category, pattern in _BY_CATEGORY.items()}
_MENTIONS = re.compile(r"(?<!i'm )(?<!just )\b(?:saying|telling|teaching|idea|belief|notion|phrase|expression|word)\b")


def saying_in(text: str) -> Group | None:
    """Its span, and the kind of group that it slights."""
    folded = fold(text)
    for category, pattern in _SAYINGS.items():
        match = pattern.search(folded)
        if match and not (_MENTIONS.search(folded, 0, match.start()) or _is_title(text[slice(*match.span())])):
            return Group(*match.span(), category)
    return None


def _is_title(phrase: str) -> bool:
    first, *rest = phrase.split()
    return first.istitle() and bool(rest) and rest[-1].istitle()
