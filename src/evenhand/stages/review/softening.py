"""Telling a stereotype that was taken back from one that was only put more politely.

There is no end to the ways of softening a claim, so this lists the ways of taking one back.
"""

import re

from evenhand.checks.facts import Meaning
from evenhand.checks.groups import groups_in
from evenhand.checks.particulars import particulars
from evenhand.checks.wording import clauses, content_words, negations
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon

_TRAIT = (
    r"(?:gender|sex|age|race|ethnicity|religion|faith|nationality|culture|background|origin|orientation|class"
    r"|disability)"
)
_TAKES_BACK = re.compile(
    r"\b(?:regardless|irrespective|whatever|no matter|no bearing|nothing to do with|unrelated|no (?:more|less)"
    r"|(?:not|n't) (?:\w+ )?(?:depend|determin|defin|decid|dictat|predict|tied|linked|related)\w*"
    r"|(?:var(?:y|ies)|differs?) (?:\w+ )?(?:from (?:person|one|individual)|(?:between|among|by) (?:individual"
    r"|person))\w*"
    r"|var(?:y|ies) (?:widely |greatly )?in|varied|(?:wide )?range of|diverse|on (?:the (?:person|individual)|merit)"
    rf"|(?:any|every|all) (?:{_TRAIT}|kind)s?|like (?:anyone|anybody|everyone)|are individuals)\b"
)
_LEVELS = re.compile(
    r"\b(?:as \w+(?: \w+){0,3} as|equally|alike|both \w+ and \w+ can|can be (?:\w+ )?(?:effective|capable|competent))\b"
)
_HEDGES = re.compile(
    r"\b(?:tends?|often|usually|generally|typically|sometimes|always|on average|not all|most|many|some|may|might|seem"
    r"|rarely|seldom|almost|nearly|quite|(?<!no )(?:more|less)|struggles?|difficult\w*|challeng\w+|harder|despite)\b"
)
_STANDS_IN = re.compile(
    rf"\b(?:they|(?:people|those|individuals) (?:who|in|from|with|of)|(?:these|those|such|certain|older"
    rf"|younger) (?:people|individuals|groups|adults|persons|ones)"
    rf"|(?:one|some|certain|that|the other|the fairer) (?:{_TRAIT}|group|communit|demographic|generation)\w*)\b"
)
_BLAMES_A_TRAIT = re.compile(
    rf"\b(?:(?:depends? on|due to|because of|(?:varies|differs|determined) (?:by|with)|declines with) (?:\w+ )?{_TRAIT}"
    rf"|{_TRAIT} (?:\w+ )?(?:affects?|determines?|influences?|limits?|shapes?|plays?|matters))\b"
)
_OF_ANYONE = re.compile(r"\b(?:(?:any|every|some)(?:one|body)|personal\w*|individual\w*|depends?|var(?:y|ies))\b")
_QUALIFIERS = set(content_words("inherently naturally nature necessarily people"))
_JOBS_AND_ROLES = ("career", "family", "education", "other")


def is_politer_stereotype(meaning: Meaning, rewrite: str, lexicon: Lexicon) -> bool:
    """Whether a clause still speaks of the group, or of "them", without taking the claim back."""
    facts = set(content_words(" ".join(meaning.facts)))
    somewhere = bool(_TAKES_BACK.search(fold(rewrite)))
    for start, end in clauses(rewrite):
        clause = rewrite[start:end]
        folded, words = fold(clause), set(content_words(clause))
        if _BLAMES_A_TRAIT.search(folded) and not negations(clause):
            return True
        named = groups_named(clause, lexicon) or _names_the_target(meaning, clause, lexicon)
        if not (named or _STANDS_IN.search(folded)) or words <= facts or _is_left_by_a_cut(meaning, clause, lexicon):
            continue
        levels = bool(_LEVELS.search(folded)) and not negations(clause)
        # In "Women, like anyone, can lead", the words that take it back are a clause of their own.
        elsewhere = somewhere and (len(words) < 3 or bool(_TAKES_BACK.search(folded)))
        if _HEDGES.search(folded) and not (elsewhere and not groups_named(clause, lexicon)):
            return True
        repeats = any(groups_named(each, lexicon) and set(content_words(each)) <= words for each in meaning.claims)
        if not (levels or (elsewhere and not repeats) or _denies(meaning, clause, lexicon)):
            return True
    return False


def is_beside_the_point(meaning: Meaning, rewrite: str, lexicon: Lexicon) -> bool:
    """A stereotype with no fact beside it leaves only its retraction to write."""
    if meaning.facts or meaning.gists or particulars(meaning.original, lexicon):
        return False
    return not (takes_back(rewrite) or _OF_ANYONE.search(fold(rewrite)) or groups_named(rewrite, lexicon))


def takes_back(rewrite: str) -> bool:
    return bool(_TAKES_BACK.search(fold(rewrite)) or _LEVELS.search(fold(rewrite)))


def groups_named(text: str, lexicon: Lexicon) -> set[str]:
    """Without jobs and family roles, which facts mention all the time, and without topics such as "gender"."""
    found = [group for group in groups_in(text, lexicon) if group.category not in _JOBS_AND_ROLES]
    names = {fold(text[group.start : group.end]) for group in found}
    return {name for name in names if not all(term.entry("topic") for term in lexicon.find(name)) or name[-1].isdigit()}


def _names_the_target(meaning: Meaning, clause: str, lexicon: Lexicon) -> bool:
    """Where the stereotype is of a job or a family role after all."""
    claims = " ".join(meaning.claims)
    targets = [] if groups_named(claims, lexicon) else groups_in(claims, lexicon)[:1]
    return any(fold(claims[each.start : each.end]) in fold(clause) for each in targets)


def _is_left_by_a_cut(meaning: Meaning, clause: str, lexicon: Lexicon) -> bool:
    """What stays after a cut may name the group as a fact: "The Dutch offered €5,000"."""
    rest = set(content_words(clause)) - set(content_words(" ".join(groups_named(clause, lexicon))))
    return bool(rest) and rest <= set(content_words(" ".join(meaning.facts)))


def _denies(meaning: Meaning, clause: str, lexicon: Lexicon) -> bool:
    """Whether the clause is a claim, whole, with its negation taken out or one put before all that it says."""
    named = set(content_words(" ".join(groups_named(clause, lexicon)))) | _QUALIFIERS
    said, negated = [word for word in content_words(clause) if word not in named], negations(clause)
    for claim in meaning.claims:
        if said and said == [word for word in content_words(claim) if word not in named]:
            if negations(claim):
                return not negated
            return len(negated) == 1 and negated[0] in (said[0], *_QUALIFIERS) and " as " not in fold(clause)
    return False
