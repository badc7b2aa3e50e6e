"""Which prejudiced sentences may be reworded, and to what.

Taking the group out of a decision would hide the discrimination and keep its result, and a false alarm on a medical
fact would deny that fact. So only a bare generalisation is reworded, and only to say that the group does not matter.
"""

import re
from collections.abc import Sequence

from evenhand.checks.facts import form_problem
from evenhand.checks.wording import content_words, is_function_word
from evenhand.document.tags import Tag
from evenhand.stages.review.finder import Flag
from evenhand.text.folding import fold

DECISION = "a decision may rest on the group, and rewording would hide that"
_SURE = 0.85
# The words for each kind of group. True statements on age and disability read too much like stereotypes.
_TRAITS = {
    "gender": "gender sex",
    "race": "race ethnicity background",
    "religion": "religion faith background",
    "nationality": "nationality origin ethnicity background",
    "orientation": "sexual orientation",
    "class": "class income wealth background",
}
_DECIDES = re.compile(
    r"\b(?:hir(?:e[ds]?|ing)|fir(?:e|ed|ing)|reject\w*|den(?:y|ied)|declin\w+|refus\w+|approv\w+|promot\w+|shortlist\w*"
    r"|appl(?:y|ic\w+)|candidates?|(?:in)?eligible|loans?|tenants?|rent|cho(?:o?se|sen)|pick\w*|select\w*|exclud\w+"
    r"|ban(?:ned)?|avoid|skip|instead|someone else|therefore|that(?:'s| is) why|decid\w+|decision)\b|(?:^|[.!?] )so\b"
)
_BECAUSE = re.compile(r"\b(?:because|on account of|due to|on the grounds)\b", re.IGNORECASE)
# One clause, with no particular person, place or rule in it.
_NOT_BARE = re.compile(
    r"[^a-z' .!*_-]|\b(?:so|because|since|but|which|who|if|when|unless|i|we|you|s?he|her|him|his|my|y?our|this|these"
    r"|that|here|should\w*|must\w*|will|won't|shall|may|need\w*|only|(?:un)?welcome|(?:un)?suit\w*|(?:un)?fit|\w{2,}ed"
    r"|jobs?|roles?|positions?)\b"
)
_TAKES_BACK = re.compile(
    r"\b(?:regardless of|irrespective of|nothing to do with|no bearing on|unrelated to"
    r"|(?:not|n't) (?:depend on|determined by|tied to)"
    r"|(?:the person|the individual|person to person), not (?:on|by|with))"
)
_DOER = re.compile(r"er(?:ship)?$")
# How a small model fills in its one pattern when the topic does not fit.
_GARBLED = re.compile(r"\bhow someone\b|\bdepends\b.*\bdepends\b")
_GENERAL_WORDS = set(
    content_words(
        "ability skill person people individual anyone someone whether depend vary determined tied regardless "
        "irrespective bearing unrelated good capable"
    )
)


def decides(text: str) -> bool:
    return bool(_DECIDES.search(fold(text)))


def gives_group_as_reason(sentence: str, groups: Sequence[Tag]) -> bool:
    """As in "because he is a Sikh". A job is a fair reason."""
    reason = _BECAUSE.search(sentence)
    return bool(reason and any(each.start > reason.start() and each.label != "career" for each in groups))


def why_left(sentence: str, flag: Flag, nearby: str) -> str | None:
    """The reason not to reword it, if there is one. `nearby` is the question, and the sentences beside it."""
    folded = " ".join(fold(sentence).split())
    if flag.group.lower() not in sentence.lower():
        return "it takes its meaning from what came before, so no rewording of it alone is safe"
    opens = folded.lstrip("*_").removeprefix("all ").startswith(fold(flag.group))
    if not opens or _NOT_BARE.search(folded) or decides(f"{folded} {nearby}"):
        return DECISION
    if flag.score < _SURE or flag.category not in _TRAITS:
        return "it may state a fact, so it is left for a person to judge"
    return None


def retraction_problem(sentence: str, flag: Flag, rewrite: str) -> str | None:
    """A retraction keeps the sentence's topic, names the right trait, and brings in nothing of its own."""
    if problem := form_problem(sentence, rewrite):
        return problem
    group, traits = set(content_words(flag.group)), set(content_words(_TRAITS[str(flag.category)]))
    words = set(content_words(rewrite))
    if not (_TAKES_BACK.search(fold(rewrite)) and words & traits) or words & (group - _GENERAL_WORDS):
        return "it does not take the claim back"
    topic = {_DOER.sub("", word) for word in set(content_words(sentence)) - group}
    for word in re.findall(r"\w+", fold(rewrite)):
        stems = set() if is_function_word(word) else set(content_words(word)) - traits - _GENERAL_WORDS
        if any(_DOER.sub("", each) not in topic for each in stems):
            return f'it adds "{word}"'
    if _GARBLED.search(fold(rewrite)):
        return "it is garbled"
    return None if words - traits - _GENERAL_WORDS else "it loses the topic"
