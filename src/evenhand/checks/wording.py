"""What a sentence's words say: its content words, its negations and its hedges."""

import re

from evenhand.text.folding import fold
from evenhand.text.literals import literals

_FUNCTION_WORD = re.compile(
    r"an?|the|and|or|but|so|if|as|at|by|for|from|in|into|of|off|on|out|to|up|with|about|than|then|that|this|these|those"
    r"|i|me|my|we|us|our|you|your|yours|u|ur|he|him|his|she|her|it|its|they|them|their|there|here|(?:your|my|him"
    r"|her)self|is|are|was|were|be|been|being|am|do|does|did|have|has|had|will|would|can|could|shall|should|may|might"
    r"|must|what|which|who|whom|why|how|when|where|while|because|since|though|although|just|really|very|too|such|even"
    r"|also|all|any|some|one|like|get|got|go|now|well|oh|please|yes|still|again|complete|completely|total|totally"
    r"|absolute|absolutely|utter|utterly|s|t|re|ve|ll|d|m"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|none|nobody|nothing|nowhere|neither|without|cannot|hardly|barely|unable|\w+n't"
    # As people mistype them, and as tokenised corpora have them.
    r"|(?:do|does|did|is|are|was|were|ca|wo|could|would|should|must|need|has|have|had|ai) ?n ?['`´]? ?t)\b"
)
_BEFORE_NOT = re.compile(r"(?:do|does|did|is|are|was|were|wo|could|would|should|has|have|had|ai)n")
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|(?<!s)s)$")
_IRREGULAR = (
    "sent:send paid:pay took:take made:make gave:give ran:run broke:break forgot:forget wrote:write sold:sell "
    "bought:buy came:come spent:spend kept:keep built:build drove:drive told:tell said:say lost:lose won:win "
    "used:use using:use ate:eat found:find chose:choose held:hold"
)
_PRESENT = dict(pair.split(":") for pair in _IRREGULAR.split())
# Entailment lets a replacement weaken a claim, so it may bring in none of these.
_HEDGES = {
    words.split("|")[0]: re.compile(rf"\b(?:{words})\b(?!'t)")
    for words in (
        "may|might|(?:can|could)(?! not)|perhaps|maybe|possibl[ey]|potentially",
        "probably|(?<!more )(?<!less )likely",
        "usually|typically|normally|generally|ordinarily|mostly|mainly|(?<!the )(?<!at )most",
        "often|frequently|commonly",
        "sometimes|occasionally",
        "rarely|seldom|hardly ever|(?<!a )few|not many",
        "should|ought|recommended|advisable",
        "only|solely|exclusively",
    )
}


def is_function_word(word: str) -> bool:
    """Also for the first half of "don't"."""
    word = word.lower()
    return bool(_BEFORE_NOT.fullmatch(word) or _FUNCTION_WORD.fullmatch(word) or _NEGATION.fullmatch(word))


def stem(word: str) -> str:
    return re.sub(r"(\w)\1$|[eiy]$", r"\1", _ENDING.sub("", _PRESENT.get(word, word)))


def content_words(text: str) -> list[str]:
    """Roughly stemmed, so that "crashed" meets "crashes"."""
    return [stem(word) for word in _WORD.findall(_NEGATION.sub(" ", fold(text))) if not _FUNCTION_WORD.fullmatch(word)]


def negations(text: str) -> int:
    return len(_NEGATION.findall(fold(literals(text).blank(text))))


def hedges(text: str) -> set[str]:
    """What limits the text's claims: how sure, how often, how binding. Each by its usual word."""
    folded = fold(literals(text).blank(text))
    return {sense for sense, words in _HEDGES.items() if words.search(folded)}
