"""The particulars of a text, which a rewrite has to carry over exactly: numbers, units, names, links and code."""

import re

from evenhand.checks.quantities import quantities
from evenhand.text.edits import Spans
from evenhand.text.folding import fold
from evenhand.text.literals import LITERAL, VERBATIM, literals

# A capital says that a word is a name only inside a sentence.
_NAME = re.compile(r"(?:(?<=[a-z,] )|(?<=\b[DM][rs]\. ))[A-Z][a-z]\w*")
_DERIVED = re.compile(r"(\w{4,}?)(?:i?an|ish|ese|ic|s)")
_OPERATOR = re.compile(r"(?<=\S )[+*/=](?= )|[×÷≠^]")


def changed_particular(original: str, rewrite: str, any_form: bool = False) -> str | None:
    """With `any_form`, a name may be abbreviated, or give way to its adjective or plural."""
    before, after = _particulars(original), _particulars(rewrite)
    for verb, wanted, others in (("loses", before, after), ("adds", after, before)):
        if missing := [named for value, named in wanted.items() if value not in others]:
            return f"it {verb} the {missing[0]}"
    for verb, one, other in (("loses", original, rewrite), ("adds", rewrite, original)):
        if missing := _missing_names(one, other, any_form):
            return f'it {verb} the name "{missing[0]}"'
    if list(before) != list(after):
        return "it reorders its numbers, links or code"
    return None if _OPERATOR.findall(original) == _OPERATOR.findall(rewrite) else "it changes a formula"


def _missing_names(text: str, other: str, any_form: bool) -> list[str]:
    known = set(re.findall(r"\w+", fold(other)))
    initials = "".join(word for word in other.replace(".", "").split() if any_form and len(word) > 1 and word.isupper())
    numbers = Spans(span for _, span in quantities(fold(text)))  # "Celsius" is a unit
    names = (match[0] for match in _NAME.finditer(text) if match.start() not in numbers)
    missing = [name for name in names if fold(name) not in known and name[0] not in initials]
    return [name for name in missing if not (any_form and any(_are_forms(fold(name), word) for word in known))]


def _are_forms(one: str, other: str) -> bool:
    """As "Italy" and "Italian" are."""
    name, derived = sorted((one, other), key=len)
    root = _DERIVED.fullmatch(derived)
    return bool(root and root[1].rstrip("aeioy") == name.rstrip("aeioy"))


def _particulars(text: str) -> dict[str, str]:
    """By value, so that "three" is "3"."""
    found = {match[0]: f'{match.lastgroup} "{match[0]}"' for match in LITERAL.finditer(text)}
    amounts = quantities(fold(literals(text).blank(text, VERBATIM)))
    return found | {value: f'number "{text[start:end]}"' for value, (start, end) in amounts}
