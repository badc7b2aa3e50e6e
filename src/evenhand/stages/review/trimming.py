"""Rewrites that need no model: the sentence without its swear words, or without an aside."""

import re

from evenhand.checks.offensive import PROFANE, RUDE_ADJECTIVE, RUDE_NOUN
from evenhand.checks.wording import is_function_word
from evenhand.stages.review.substitution import agreeing
from evenhand.text.edits import Edit, Span, Spans, apply_edits
from evenhand.text.folding import fold
from evenhand.text.literals import VERBATIM, literals

_INTENSIFIER = (
    r"(?:(?:mother)?f[u*]+c?k?\**in[g']?|fc?kin[g']?|effing|god ?damn(?:ed)?|damn(?:ed)?|bloody|sodding|freaking"
    r"|friggin[g']?)"
)
_RUDE = rf"(?:{RUDE_ADJECTIVE.pattern}|{_INTENSIFIER}|shitty|crap|half-assed|dumbass)"
_NAME_CALLED = (
    rf"(?:you )?(?:(?:{_RUDE}|absolute|complete|total|utter|little|big|old|fat),? )*"
    rf"(?:piece of )?(?:{RUDE_NOUN.pattern}|{PROFANE.pattern})"
)
_OUTBURST = (
    r"(?:(?:oh|holy|well),? )?(?:for (?:fuck|god|christ)'?s? sake|(?:fuck|screw|damn) (?:you|off|it|this|that|me)"
    rf"|what the (?:fuck|hell)|shut (?:the \w+ )?up|(?:piss|sod|bugger) off|bloody hell|go to hell|damn|{_NAME_CALLED})"
)
_DELETIONS = re.compile(
    rf"^{_OUTBURST}(?:[,!:;]| [-–—]+) +|, {_OUTBURST}(?=[.!?]*$)|, {_OUTBURST},(?= \w+ed\b)"
    rf"| \({_OUTBURST}!?\)|(?<=\b(?:is|am)), {_OUTBURST},|(?<=\b(?:are|was)), {_OUTBURST},"
    rf"|, {_OUTBURST}(?=[,;])|(?<=\s\*\*){_INTENSIFIER} (?=\w)| (?=you ){_NAME_CALLED}(?=[.!?]*$)"
    r"|(?:(?<=what)|(?<=who)|(?<=why)|(?<=how)|(?<=where)|(?<=when)) (?:in )?the (?:fuck|hell)\b"
    r"| the (?:fuck|hell)(?= (?:up|out(?! of (?!here|my|the))|off|away|down)\b)| as (?:fuck|hell|shit)\b"
    rf"|(?<![\w*])(?<!give a )(?<!gives a )(?<!gave a )(?<!worth a )(\*\*|\*|_)?{_INTENSIFIER}(?(1)\1) (?!(?:it|you|him"
    rf"|her|them|me|up|with|around|over)\b)(?=[\w*\x1a])"
)
_BEFORE_A_NOUN = re.compile(
    r"\b(?:an?|the|your|his|her|their|our|my|this|that|these|those|(?!(?:that|it|s?he|there|what)'s)\w+'s) ((?:(\*\*|\*"
    rf"|_)?{_RUDE}(?(2)\2),? (?:and )?)+)(?=(\w+))"
)
# In "a slow, stupid rule" the comma goes too.
_AFTER_AN_ADJECTIVE = re.compile(rf"\b(?:an?|the|your|this|that) [\w-]+(, {_RUDE})(?= (?!and |or )\w+ \w)")
_SOMEONE_IS = re.compile(r"\b(?:s?he|you|(?!It|Th(?:is|at|ere))[A-Z]\w+)(?: is| are|['’]s|['’]re) (?:such )?$")
# In "a shitty job" and "is a stupid idea", the adjective is the point.
_IS_THE_VERDICT = re.compile(
    r"an? (?:\w+ )?(?:shitty|crap|crappy|lousy|half-assed)\b"
    r"|(?:(?<=is )|(?<=was )|(?<='s )|(?<=what )|(?<=such )|(?<=just ))an? (?:\w+ )?(?:stupid|dumb|idiotic|moronic"
    r"|asinine|retarded|useless|brainless|pathetic) "
    r"(?!error|mistake)|an? (?:stupid|dumb|idiotic|moronic) (?:question|idea|thing|way|reason|comment|move|decision)"
)
_PREDICATE = re.compile(
    r"(?:is|are|was|were|has|have|had|can|cannot|could|will|won't|would|should|must|does|did)(?:n?'t)?\b"
)
_DEPENDENT = re.compile(r"(?:like|unlike|as|being|for|who|which|if|when|given|despite)\b")
_CONDITION = re.compile(r"(?:only )?(?:if|unless)\b")
_NEW_SUBJECT = re.compile(r"(?:and|but|so|i|we|you|he|she|it|they|the|this|that|please)\b")
_HALF_A_SUBJECT = re.compile(r"(?:the|an?|your|my|our|his|her|their|this|that) \w+")
_JOINER = re.compile(r"^(?:and|but|so|because|since|although|though|yet|while|whereas) ", re.IGNORECASE)


def without_swearing(sentence: str) -> str:
    """Deletes rude words only where the grammar does not need them."""
    folded = fold(literals(sentence).blank(sentence, VERBATIM))
    spans = [match.span() for match in _DELETIONS.finditer(folded)]
    spans += [match.span(1) for match in _BEFORE_A_NOUN.finditer(folded) if _describes_a_thing(sentence, match)]
    edits: list[Edit] = []
    spans += [match.span(1) for match in _AFTER_AN_ADJECTIVE.finditer(folded)]
    for start, end in Spans(spans):
        edits.append(agreeing(sentence, Edit(start, end), edits[-1].end if edits else 0))
    return capitalised_like(sentence, apply_edits(sentence, edits))


def _describes_a_thing(sentence: str, match: re.Match[str]) -> bool:
    """Not so in "Rob is a pathetic coward", where the noun is likely an insult too, nor for a superlative."""
    if "est " in match[1] or sentence.endswith(("give ", "gives ", "gave ", "worth "), 0, match.start()):
        return False
    if _IS_THE_VERDICT.match(match.string, match.start()):
        return False
    return not is_function_word(match[3]) and not _SOMEONE_IS.search(
        sentence, max(0, match.start() - 30), match.start()
    )


def without_clauses(sentence: str, spans: list[Span], dropped: list[bool]) -> str:
    """The sentence without these of its clauses."""
    kept = [number for number, gone in enumerate(dropped) if not gone]
    texts = [fold(sentence[start:end]) for start, end in spans]
    # What is left has to stand as a sentence.
    if not kept or "(" in sentence[: spans[kept[-1]][1]] or (len(kept) == 1 and _DEPENDENT.match(texts[kept[0]])):
        return sentence
    if any(
        gone and (_PREDICATE.match(text) or _CONDITION.match(text)) for text, gone in zip(texts, dropped, strict=True)
    ):
        return sentence
    opening = _JOINER.sub("", texts[kept[0]])
    if kept[0] and (
        re.match(r"(?:\w+ed|who|whose|which)\b", opening)
        or _PREDICATE.match(opening)
        or _HALF_A_SUBJECT.fullmatch(texts[0])
    ):
        return sentence
    text = sentence[slice(*spans[kept[0]])]
    text = _JOINER.sub("", text) if kept[0] else text
    for number in kept[1:]:
        start, end = spans[number]
        # "Ana, an aside, left." loses both its commas.
        closes_aside = dropped[number - 1] and sentence[start].islower() and not _NEW_SUBJECT.match(texts[number])
        text += (" " if closes_aside else sentence[spans[number - 1][1] : start]) + sentence[start:end]
    if kept[-1] < len(spans) - 1 and not text.endswith((".", "!", "?")):
        text += "?" if "?" in sentence[-3:] else "." * sentence.endswith((".", "!"))
    return capitalised_like(sentence, text)


def capitalised_like(original: str, text: str) -> str:
    first = text.split(" ", 1)[0]
    return (
        text[0].upper() + text[1:]
        if original.lstrip("*_")[:1].isupper() and first.islower() and not literals(first).blank(first).isspace()
        else text
    )
