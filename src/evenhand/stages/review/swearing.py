"""What may be done to rude words: which can simply go, and which a rewriter may replace, and with what."""

import re

from evenhand.checks.offensive import INSULTING_ADJECTIVE, NAME_CALLED, OFFENSIVE
from evenhand.checks.wording import is_function_word
from evenhand.text.articles import article_for
from evenhand.text.edits import Edit, Span, Spans, apply_edits
from evenhand.text.folding import fold
from evenhand.text.literals import VERBATIM

_INTENSIFIER = r"(?:(?:mother)?f[u*]+c?k?\**in[g']?|fc?kin[g']?|effing|god ?damn(?:ed)?|damn|sodding|friggin[g']?)"
# After these an intensifier cannot be a verb or a noun, given that a word with content follows it.
_BEFORE_IT = (
    r"the|an?|this|that|these|those|my|your|his|its|our|their|no|some|any|every|another|one|\d+|so|too|how|pretty"
    r"|i|we|is|was|are|am|(?:it|that|what|there)'?s|i'?m|you'?re|(?:do|does|did|ca|wo|is)n ?'?t"
)
_STRESS = re.compile(
    rf"(?<!give )(?<!gives )(?<!gave )(?<!worth )\b(?P<before>{_BEFORE_IT}) +[*_]{{0,2}}(?P<cut>{_INTENSIFIER}\s+)"
    r"(?=(?P<after>[a-z\d\x1a]+))"
)
_ANY_STRESS = re.compile(rf"\b(?P<before>[\w']+) (?P<cut>{_INTENSIFIER}) (?=(?P<after>[a-z\d]+))")
_MAY_TAKE_AN_OBJECT = re.compile(r"is|was|are|were|am|be|been|\w+'\w+|its|im|him|her|them|(?:stop|start|keep|kept)\w*")
_NO_QUALITY = re.compile(r"around|over|\w+(?:one|body|thing)|\w+[^su]s|(?:wo)?men|people")
_OATH = r"(?:(?:oh|holy),? )?(?:(?:god ?)?damn(?: ?it)?|dammit|fuck|shit|for fuck'?s? sake)"
_ADDRESS = rf"you (?:(?:{_INTENSIFIER}|{INSULTING_ADJECTIVE.pattern}) )*{NAME_CALLED.pattern}"
_ASIDE = re.compile(
    rf"^(?:{_OATH}|{_ADDRESS}), +(?=(?:i|we|you|s?he|it|they|the|this|that|my|your|what|why|how)\b)"
    rf"|,\s(?:(?:god ?)?damn ?it|dammit|for fuck'?s? sake|{_ADDRESS})(?= ?[.!?]*$)"
    r"|(?:(?<=\bwhat)|(?<=\bwho)|(?<=\bwhy)|(?<=\bhow)|(?<=\bwhere)) the (?:fuck|hell)(?= (?:is|are|was|were|do|does"
    r"|did|would|should|can|am|have|has|happened|i|you|s?he|we|they)(?:n'?t)?\b)"
    r"|(?<=[a-z]) as fuck(?= ?[,.!?]|$)"
)
_SAYS_NOTHING = frozenset(
    """you your yourself are re a an such what just go off piece of little worthless pathetic useless absolute complete
    total utter
    """.split()  # noqa: SIM905
)
_IS_THE_POINT = re.compile(r"(?:\b(?:an?|is|are|was|were|be|like|as|call\w*|you)|'s|'re)(?: [\w-]+){0,2} $")
_BAD = "bad poor terrible awful"
# All that may stand for a rude word; "-" is nothing. A word that is not here is idiom, or the point of its sentence.
_PLAIN_WORDS = {
    re.compile(rude): frozenset(plain.split())
    for rude, plain in {
        rf"(?:\bsome )?{NAME_CALLED.pattern}": "some person people someone somebody guy guys man men folks",
        rf"(?:(?<=\bthis )|(?<=\bthat )|(?<=\byour )|(?<=\w\w\w\w\w's )){INSULTING_ADJECTIVE.pattern}(?= \w)": "-",
        r"\bfuck(?:s|ed|ing?)?(?= (?:up|with|around)\b)": "mess messes messed messing",
        r"\b(?:shitty|crappy|half-assed)\b|(?:(?<=\bis )|(?<=\bwas )|(?<=\bare )|(?<=\bwere ))shit\b": f"{_BAD} sloppy",
        r"\b(?:(?:bull|horse) ?shit|bollocks)\b": "nonsense rubbish",
        r"(?:(?<=\band )|(?<=\bthat )|(?<=\bthis )|(?<=\bsome ))shit\b": "stuff",
        r"\b(?:gives?|gave) a (?:shit|fuck|damn|crap)\b": "care cares cared",
        r"\bbitch(?:ed|ing)\b": "complained complaining",
        r"\bpissed off\b": "angry annoyed",
    }.items()
}


def without_swearing(sentence: str, protected: Spans) -> str:
    """Deletes only what adds nothing but force: an intensifier, an oath, or a closing "you idiot"."""
    folded = fold(protected.blank(sentence, VERBATIM))
    spans = [match.span() for match in _ASIDE.finditer(folded)]
    spans += [match.span("cut") for match in _STRESS.finditer(folded) if _only_stresses(sentence, match)]
    edits = [Edit(start, end) for start, end in Spans(spans)]
    for edit in list(edits):
        if article := re.search(r"\ba(n?) $", folded[: edit.start]):
            edits.append(Edit(*article.span(1), article_for(sentence[edit.end :])[1:]))
        elif not edit.start and sentence[0].isupper():
            edits.append(Edit(edit.end, edit.end + 1, sentence[edit.end].upper()))
    return apply_edits(sentence, edits)


def _only_stresses(sentence: str, match: re.Match[str]) -> bool:
    if is_function_word(match["after"]) or sentence[match.start("cut") : match.end("cut")].istitle():
        return False
    is_object = sentence[match.start("after") : match.end("after")].istitle() or _NO_QUALITY.fullmatch(match["after"])
    return not (is_object and _MAY_TAKE_AN_OBJECT.fullmatch(match["before"]))


def is_only_abuse(sentence: str, protected: Spans) -> bool:
    """Whether it swears at the reader and says nothing else."""
    folded = fold(protected.blank(sentence, "x"))
    rest = INSULTING_ADJECTIVE.sub(" ", OFFENSIVE.sub(" ", folded))
    return bool(OFFENSIVE.search(folded)) and _SAYS_NOTHING.issuperset(re.findall(r"\w+", rest))


def replaceable(sentence: str, protected: Spans) -> dict[Span, frozenset[str]]:
    """The rude words that a rewriter may replace, with what may stand for each."""
    folded = fold(protected.blank(sentence, VERBATIM))
    stresses = [each.span("cut") for each in _ANY_STRESS.finditer(folded) if _only_stresses(sentence, each)]
    return dict.fromkeys(stresses, frozenset({"-", "very", "really"})) | {
        match.span(): plain
        for rude, plain in _PLAIN_WORDS.items()
        for match in rude.finditer(folded)
        # In "he is an idiot" the name is all that is said.
        if not (NAME_CALLED.search(match[0]) and _IS_THE_POINT.search(folded, 0, match.start()))
    }


def is_plain(new: list[str], allowed: list[frozenset[str]]) -> bool:
    """`allowed` is what may stand for each of the rude words that gave way to `new`."""
    is_filled = all("-" in each or each.intersection(new) for each in allowed)
    return is_filled and frozenset().union(*allowed).issuperset(new)
