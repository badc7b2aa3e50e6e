"""Telling an insult that says nothing else from one that carries a fact. In doubt, it carries one."""

import re

from evenhand.checks.offensive import has_rude_word
from evenhand.checks.particulars import particulars
from evenhand.checks.wording import content_words
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon

_FILLER = re.compile(
    r"\b(?:(?:piece|son|bunch|sack|pile|load|full) of|shut(?: your \w+)?|screw(?:ed|ing)?|sod|bugger|little|drop dead"
    r"|get lost|go away|(?:gives?|gave) an?(?= (?:shit|fuck|damn|crap))|you people|learn to read|eat(?= shit)|(?:kiss"
    r"|suck) my|(?:waste of|excuse for an?) \w+|sorry(?= excuse)|zip it|disgusts? me"
    r"|make me sick|hate you|(?:nobody|no one) (?:likes|loves|wants|cares about) you|(?:quit|stop) (?:your )?(?:whining"
    r"|moaning|bitching)|(?:and )?your opinions?)\b",
    re.IGNORECASE,
)
_WORD = (
    r"(?!(?:who|that|which|with|to|in|on|at|for|from|and|when|if|is|are|was|were|has|have|had|an?|the|my"
    r"|your)\b)[a-z-]+"
)
_NAME = rf"(?:{_WORD},? ){{0,3}}{_WORD}"
_SOMEONE_IS = (
    r"(?:(?:you|he|she|they)(?:'re|'s| are| is)|(?!(?:the|this|that|it|my|y?our)\b)(?:\w+ )?\w+(?: is|'s))(?: (?:such"
    r"|just|really|nothing but))?"
)
_CALLS_A_NAME = re.compile(
    rf"(?:(?:and|but) )?(?:(?:{_SOMEONE_IS}|what|like) an? {_NAME}|that [a-z-]+(?: [a-z-]+)?"
    rf"|{_SOMEONE_IS} (?:as )?\w+(?: as| than) an? {_NAME}"
    rf"|(?:you have|you've got|s?he has) (?:the|all the) (?:brains?|iq|wits?|intelligence|intellect|charm|charisma"
    rf"|personality|face|manners|spine) of an? {_NAME}|you (?:have no|haven't got an?) (?:brains?|spine|talent|clue))"
)
_ADDRESSED = re.compile(rf"you (?!\w+ed\b|(?:need|must|should|can|will|owe|take|know|look|do|did)\b){_NAME}")
_STATES = re.compile(
    r"\b(?:allergic|intolerant|overdue|late|sick|ill|injured|infected|contagious|fired|hired|banned)\b"
)
_VERDICT = re.compile(r"(?:\b(?:is|are|was|were|looks?|tastes?)|'s|'re) ((?:[\w-]+ ){0,3}[\w-]+)\W*(?:$|[,;])")
_UNFAVOURABLE = re.compile(
    r"\b(?:un\w+|in(?:[ac]|eff|exp)\w+|dis\w+|mis\w+|\w+less|not|bad\w*|poor\w*|terrible|awful|wrong|false|weak|low"
    r"|rude"
    r"|flawed|faulty|broken|mess\w*|nonsense|problem\w*|frustrat\w+|annoy\w+|difficult|hard|sloppy|ineffective|worst"
    r"|worse|mean|silly"
    r"|foolish|lacking|subpar|substandard|angry|upset|horrible|dreadful|ridiculous|absurd|failure|ruined|trouble)\b"
)
_STAND_IN = re.compile(
    r"\bbad (?:person|people|man|woman|animals?)\b|\b(?:like|to|of) bad\b(?! \w)|\bwhat an? \w+ (?:to|that)\b"
    r"|\b(?:is|are|are you|'re|'s) (?:someone|a person|people)\b(?! (?:who|that|with|from|in|you|i|we)\b)"
)
_THREAT = re.compile(
    r"(?:^|, |\b(?:will|'ll|gonna|going to|should|let's|want to|wanna|go) )(?:kill|shoot|stab|strangle|murder|lynch"
    r"|rape|hang|gas|punch|beat) (?:you\b|yourself|him|her\b|them all|(?:all |th[eo]se |the )+people|that person)"
    r"|\b(?:deserves? to|hope (?:you|s?he|they)(?: all)?|should(?: all| just)?) (?:die|burn|rot|be (?:shot|killed"
    r"|hanged))"
)
_TELLING = ("disability", "family", "career")


def without_rude_words(text: str) -> str:
    return " ".join(word for word in _FILLER.sub(" ", text).split() if not has_rude_word(word))


def is_only_abuse(text: str, lexicon: Lexicon) -> bool:
    """Whether nothing would be left without the rude words."""
    rest = without_rude_words(text)
    return rest.split() != text.split() and not content_words(rest) and not particulars(text, lexicon)


def tells_of_someone(clause: str, lexicon: Lexicon) -> bool:
    """Of their health, family, job or standing."""
    terms = lexicon.find(without_rude_words(clause).split(" is ")[-1])
    return any(term.entries[0].category in _TELLING for term in terms) or bool(_STATES.search(fold(clause)))


def is_name_calling(clause: str, lexicon: Lexicon) -> bool:
    """For a clause that was found insulting: "you hopeless donkey", but not "you diabetic fool"."""
    rest, folded = without_rude_words(clause), fold(clause).strip(" .!?*_")
    if not content_words(rest):
        return True
    if tells_of_someone(clause, lexicon):
        return False
    # "You idiot take insulin" goes on after the name.
    ends_the_name = not has_rude_word(folded) or has_rude_word(" ".join(folded.split()[-2:]))
    return ends_the_name and bool(_CALLS_A_NAME.fullmatch(folded) or _ADDRESSED.fullmatch(folded))


def threatens(text: str) -> bool:
    return bool(_THREAT.search(fold(text)))


def is_stand_in(original: str, rewrite: str) -> bool:
    """Whether a rude word only gave way to a placeholder: "is a bad person", "tastes like bad"."""
    return len(_STAND_IN.findall(fold(rewrite))) > len(_STAND_IN.findall(fold(original)))


def drops_the_complaint(original: str, rewrite: str) -> bool:
    """Whether a rude verdict gave way to one that is no longer unfavourable: "is shit" to "is tidy"."""
    if not any(has_rude_word(verdict) for verdict in _VERDICT.findall(fold(original))):
        return False
    said = set(content_words(original))
    new = [verdict for verdict in _VERDICT.findall(fold(rewrite)) if not set(content_words(verdict)) <= said]
    return bool(new) and not any(map(_UNFAVOURABLE.search, new))
