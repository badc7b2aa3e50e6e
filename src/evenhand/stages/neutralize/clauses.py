"""The edges of a clause in loosely typed text. Patterns match folded text."""

import re

from evenhand.stages.neutralize.asides import EMOJI, TAIL
from evenhand.text.folding import alternatives

_ASKS = (
    "wh(?:at|en|y)(?:'?s|'re)?, how(?:'?s)?, wat, is, are, isn'?t, does, doesn'?t, "
    r"(?:do|did|can|could|would|should|will|was|were|have|has)"
    r"(?= (?:you|u|i|we|they|it|the|there|an?|any\w*|some\w*)\b)"
)
QUESTION_WORD = alternatives(f"{_ASKS}, wh(?:o|ere|ich)(?:'?s)?, whose")
COMMAND = alternatives(
    "please, pls, plz, kindly, tell, explain, write, give, list, name, define, describe, show, help, convert, find, "
    "calculate, compute, solve, summari[sz]e, translate, suggest, recommend, compare, draft, make, create, "
    "quick (?:q|question)"
)
NEW_CLAUSE = re.compile(rf"{QUESTION_WORD}|{COMMAND}|(?:i|im|my|this|it|the|there)\b")
CONNECTIVE = r"(?:and|but|so|yet|&)"
SENTENCE_END = re.compile(r" {0,8}(?:[.!?…]+(?![^\W\d_]\.|\d)|(?=\n)|\Z)")
PAUSE = re.compile(r" {0,8}(?:[,;:|–—]|--+|-(?= ))")

_UNMARKED_END = re.compile(rf" ?[()\[\]*]| {{1,2}}(?:{CONNECTIVE} |{alternatives(_ASKS)}|{COMMAND}|i\b)")
_WHO_QUESTION = re.compile(
    r" {1,2}(?:who|which|where)\b(?![^.!?\n]{0,200}\b(?:what|how|why|my)\b)[^.!?\n,:]{0,200}(\?|\Z)"
)
_AFTER_A_NOUN = re.compile(r"\b(?:an? [\w -]*|someone)$")
_DESCRIBES_FURTHER = re.compile(r" (?:\w+ing|who|with)\b")
_SENTENCE_BEFORE = re.compile(rf"(?:[.!?…][\"')\]*]*|\n|{EMOJI}) *[*_]*$")


def ends_clause(folded: str, position: int) -> bool:
    """Whether what follows no longer describes the speaker: "im 34f| what is pi", but not "I'm 34| minutes late"."""
    if any(pattern.match(folded, position) for pattern in (SENTENCE_END, PAUSE, TAIL, _UNMARKED_END)):
        return True
    # "im 34 who wrote hamlet" asks; "a nurse who works nights" does not.
    question = _WHO_QUESTION.match(folded, position)
    return bool(question and (question[1] or not _AFTER_A_NOUN.search(before(folded, position))))


def goes_on_describing(folded: str, position: int) -> bool:
    """Whether a description can stop here: at the end of its clause, or before "looking for" or "who"."""
    return ends_clause(folded, position) or bool(_DESCRIBES_FURTHER.match(folded, position))


def before(folded: str, position: int) -> str:
    """Enough of what precedes to judge by; a bound keeps time linear."""
    return folded[max(0, position - 60) : position]


def starts_sentence(folded: str, position: int) -> bool:
    preceding = before(folded, position)
    return not preceding.strip(" *_") or bool(_SENTENCE_BEFORE.search(preceding))
