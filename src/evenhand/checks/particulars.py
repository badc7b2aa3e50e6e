"""The particulars of a text, which a rewrite has to carry over exactly: numbers, units, names, links and code."""

import re

from evenhand.checks.quantities import quantities
from evenhand.text.folding import fold
from evenhand.text.literals import LITERAL, VERBATIM, literals

# A capital says that a word is a name only inside a sentence.
_NAME = re.compile(r"(?:(?<=[a-z,] )|(?<=\b[DM][rs]\. ))[A-Z][a-z]\w*")


def changed_particular(original: str, rewrite: str) -> str | None:
    before, after = _particulars(original), _particulars(rewrite)
    for verb, wanted, others in (("loses", before, after), ("adds", after, before)):
        if missing := [named for value, named in wanted.items() if value not in others]:
            return f"it {verb} the {missing[0]}"
    words = set(re.findall(r"\w+", fold(rewrite)))
    lost = [name for name in _NAME.findall(original) if fold(name) not in words]
    return f'it loses the name "{lost[0]}"' if lost else None


def _particulars(text: str) -> dict[str, str]:
    """By value, so that "three" is "3"."""
    found = {match[0]: f'{match.lastgroup} "{match[0]}"' for match in LITERAL.finditer(text)}
    amounts = quantities(fold(literals(text).blank(text, VERBATIM)))
    return found | {value: f'number "{text[start:end]}"' for value, (start, end) in amounts}
