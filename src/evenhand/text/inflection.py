"""Giving a word the form that its place needs."""

import re

_PLURALS = {"is": "are", "was": "were", "has": "have", "does": "do"}
# The reader splits "isn't" after its n.
AUXILIARIES = {one + ending: many + ending for one, many in _PLURALS.items() for ending in ("", "n", "nt")}
_IRREGULAR = AUXILIARIES | {"quizzes": "quiz"}
_ADDS_ES = re.compile(r"(?:ss|sh|(?<!\ba)(?<!\bca)ch|x|zz|tz|(?<!sh)(?<!can)(?<!ipt)(?<!\b[th])o|focus|bias)es$")


def plural_verb(verb: str) -> str:
    """The form that goes with "they". Any other word comes back as it is."""
    word = verb.lower()
    if word in _IRREGULAR:
        word = _IRREGULAR[word]
    elif word.endswith("ies") and word not in ("dies", "lies", "ties", "vies", "unties", "belies", "underlies"):
        word = word[:-3] + "y"
    elif len(word) > 2 and not word.endswith("ss"):
        word = word[:-2] if _ADDS_ES.search(word) else word.removesuffix("s")
    return cased_like(verb, word)


def cased_like(model: str, word: str) -> str:
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if model.lstrip("(")[:1].isupper() else word
