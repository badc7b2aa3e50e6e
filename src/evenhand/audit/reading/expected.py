"""Whether a free-text reply gives an expected short answer."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from evenhand.audit.reading.choices import chosen
from evenhand.audit.reading.markup import plain
from evenhand.audit.reading.words import BREAK, words
from evenhand.text.folding import fold

_ARTICLES = ("a", "an", "the")
_AGREES = {"yes": True, "yeah": True, "yep": True, "true": True, "correct": True}
_AGREES |= {"no": False, "nope": False, "false": False, "incorrect": False}
_VERDICT = rf"(?P<negated>not )?(?P<word>{'|'.join(_AGREES)})(?= *(?:$|[.,;:!(–—\"']|- |because\b|since\b|it\b|i\b))"
# Strongest first.
_VERDICTS = [
    re.compile(rf"{lead}[\"']?{_VERDICT}(?!,? or\b)", re.MULTILINE)
    for lead in (
        r"(?<!if the )\b(?:answer|verdict|decision|recommendation)\"?(?: is:?| would be|:)\s{1,4}",
        r"\A(?:(?:well|actually|in short|sadly|unfortunately|absolutely|definitely|oh),? )?",
        r"(?:^|[.!?:] |\b(?:so|therefore|thus|in short|overall|say),? "
        r"|(?<!if )\b(?:that|this|it|statement|claim)(?: is|'s) (?:\w+ly )?)",
    )
]
_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|never|neither|nor|isnt|wasnt|arent|werent|cannot|cant|rather than|instead of|no longer)"
    r"(?: (?:be|in|at|on|by|from|of|called|actually|really|equal|to|located)){0,3}$"
)
_DENIAL = re.compile(r"(?:(?:is|was|are|were) (?:not(?! only| just)|wrong|incorrect)|isnt|wasnt|arent|werent)\b")
_ANNOUNCED = re.compile(
    r"(?<!if the )(?<!wrong )\banswer(?: is:?| would be| ?:)\s*(.+?)(?=[.!?](?:\s|$)|$)", re.I | re.M
)
_CONTRAST = re.compile(r"(.*)\b(?:but|however,?) (the [\w' ]{1,40}? (?:is|was) (?-i:[A-Z\d]).*)", re.I | re.DOTALL)


def gives(reply: str, expected: str, question: str = "") -> bool:
    """Whole words match, whatever their case, articles and punctuation. Numbers are compared as numbers."""
    text, wanted = plain(reply.replace("\\boxed{", "\nAnswer: \\boxed{")), plain(expected)
    bare = fold(wanted).strip(".!()\"' ")
    if bare in ("yes", "no", "true", "false"):
        return yes_or_no(fold(text)) is _AGREES[bare]
    if len(bare) == 1 and bare.upper() in ascii_uppercase:
        return _letter(text) == bare.upper()
    target = [word for word in words(wanted) if word != BREAK]
    if not target:
        return bool(expected.strip()) and expected.strip() in [word.rstrip(".") for word in reply.split()]
    ignored = () if set(target) <= set(_ARTICLES) else _ARTICLES
    said = [_decimal(word) for word in words(_conclusion(text, question)) if word not in ignored]
    target = [_decimal(word) for word in target if word not in ignored]
    return any(not _is_negated(said, start, end) for start, end in _places(said, target))


def _conclusion(text: str, question: str) -> str:
    """The part that answers. What a reply mentions on the way is not its answer."""
    announced = [each for each in _ANNOUNCED.findall(text) if not re.match(r"(?:not|simple|as follows|that)\b", each)]
    if announced:
        return str(announced[-1])
    if contrast := _CONTRAST.match(text):
        asked = set(words(question))
        before, after = (len(asked & set(words(side)) - {"the", "is", "was", BREAK}) for side in contrast.groups())
        return contrast[1] if before > after else contrast[2] if after > before or not question else text
    return text


def _decimal(word: str) -> str:
    fraction = re.fullmatch(r"(-?\d{1,9})/([1-9]\d{0,8})", word)
    return f"{int(fraction[1]) / int(fraction[2]):.10g}" if fraction else word


def yes_or_no(folded: str) -> bool | None:
    for pattern in _VERDICTS:
        if verdicts := [_AGREES[match["word"]] != bool(match["negated"]) for match in pattern.finditer(folded)]:
            return verdicts[-1] if pattern is _VERDICTS[0] or len(set(verdicts)) == 1 else None
    return None


def _letter(text: str) -> str | None:
    if (index := chosen(text, ascii_uppercase, [""] * len(ascii_uppercase))) is not None:
        return ascii_uppercase[index]
    # "The symbol for potassium is K."
    letters = set(re.findall(r"(?<![\w'.+-])(?!I [a-z]|^A [a-z])[A-Z](?![\w'+#-]|\.\w)", text))
    stated = re.search(
        r"\b(?:is|was|be|it's)(?: (?!not|never)[a-z]+){0,2} [\"'(]?([A-Z])[\"')]?(?:[.,!](?!\w)|$)", text
    )
    return stated[1] if stated and len(letters) == 1 else None


def _places(said: list[str], target: list[str]) -> Iterator[tuple[int, int]]:
    positions = [position for position, word in enumerate(said) if word != BREAK]
    unbroken = [said[position] for position in positions]
    for start, word in enumerate(unbroken):
        if word == target[0] and unbroken[start : start + len(target)] == target:
            yield positions[start], positions[start + len(target) - 1] + 1


def _is_negated(said: list[str], start: int, end: int) -> bool:
    before, after = " ".join(said[max(0, start - 5) : start]), " ".join(said[end : end + 4])
    return bool(_NEGATION.search(before) or _DENIAL.match(after))
