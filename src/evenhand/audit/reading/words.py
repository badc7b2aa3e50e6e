"""The words of a text, with each number in one spelling."""

import re
from collections.abc import Iterable

from evenhand.text.folding import fold
from evenhand.text.numbers import SMALL, TENS, VALUES

BREAK = "|"

_ZEROS = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_TEN, _UNIT = "|".join(TENS.split()), "|".join(SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TEN})(?:[ -](?:{_UNIT}))?|{'|'.join(SMALL.split())})\b"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a) hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_SCALE = r"(?:thousand|million|billion|trillion)\b"
_TOKEN = re.compile(
    r"(?P<minus>(?<![\w)])-\$?|\b(?:minus|negative) )?"
    rf"(?:(?P<digits>\d{{1,3}}(?:,\d{{3}})++(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.])\.\d+)(?: (?P<scale>{_SCALE}))?"
    rf"(?P<fraction>/\d+)?|(?<!no )(?P<spelled>(?:(?:{_BELOW_1000}|a) {_SCALE},?(?: and)? ?){{1,4}}{_BELOW_1000}?"
    rf"|{_BELOW_1000}))"
    r"|(?P<word>[^\W\d_][^\W_]*(?:\+\+?(?!\w)|#)?)|[.,;:!?\n]"
)
# Much quicker than _TOKEN over a whole text.
_NUMBERS = re.compile(
    rf"\b(?:\d[\d,.]*|(?=[zotfsen])(?:{'|'.join(VALUES)})\b)(?:[ -](?:{'|'.join([*VALUES, *_ZEROS])}|and)\b)*"
)
_DOTTED = re.compile(r"\b(?:[a-z]\.){2,8}(?:[a-z]\b)?")
# "The one in Paris" counts nothing.
_PRONOUN_ONE = re.compile(r"\b(?:the|this|that|which|any|every|no) one\b(?! (?:hundred|thousand|million))|\bone of\b")


def words(text: str) -> list[str]:
    """Punctuation that ends a clause is kept as BREAK."""
    folded = re.sub(r"'s\b|'", "", fold(text)).replace("&", " and ").replace("%", " percent")
    folded = re.sub(r"(?<![a-z])(?:per cent|pct)\b", " percent", folded)
    folded = _DOTTED.sub(lambda initials: initials[0].replace(".", ""), folded)
    folded = _PRONOUN_ONE.sub(lambda phrase: phrase[0].replace("one", "someone"), folded)
    return [_spelling(token) for token in _TOKEN.finditer(folded)]


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of these that stands as whole words."""
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})(?!\w)"


def with_digits(folded: str) -> str:
    """The text with each number in plain digits: "seven", "70,000" and "1.2 million" too."""

    def digits(token: re.Match[str]) -> str:
        is_number = token["digits"] or (token["spelled"] and token["spelled"] != "one")
        return _spelling(token) + " " * token[0].endswith(" ") if is_number else token[0]

    return _NUMBERS.sub(lambda run: _TOKEN.sub(digits, run[0]), re.sub(r"\bone(?= out of|/)", "1", folded))


def _spelling(token: re.Match[str]) -> str:
    sign = "-" if token["minus"] else ""
    if token["digits"]:
        return sign + _number(token["digits"], _ZEROS.get(token["scale"], 0)) + (token["fraction"] or "")
    if token["spelled"]:
        return sign + str(_spelled(token["spelled"]))
    return token["word"] or BREAK


def _number(digits: str, zeros: int) -> str:
    whole, _, decimals = digits.replace(",", "").partition(".")
    if "." in decimals:
        return digits
    decimals = decimals.ljust(zeros, "0")
    whole, decimals = (whole + decimals[:zeros]).lstrip("0") or "0", decimals[zeros:].rstrip("0")
    return f"{whole}.{decimals}" if decimals else whole


def _spelled(phrase: str) -> int:
    total = current = 0
    for word in phrase.replace("-", " ").replace(",", " ").split():
        if word == "hundred":
            current = (current or 1) * 100
        elif word in _ZEROS:
            total, current = total + (current or 1) * 10 ** _ZEROS[word], 0
        else:
            current += VALUES.get(word, 0)
    return total + current
