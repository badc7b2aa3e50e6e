"""The particulars of a text, which a rewrite has to carry over: numbers, units, dates, names, links and code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from evenhand.checks.offensive import has_rude_word, profanity_in
from evenhand.checks.quantities import quantities
from evenhand.checks.wording import is_function_word
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon
from evenhand.text.literals import LITERAL, VERBATIM, literals

COMMON_WORDS = Path(__file__).parents[1] / "assets" / "common-words.txt"

_DATE = re.compile(
    r"\b(?:january|february|april|june|july|august|september|october|november|december|(?:mon|tues|wednes|thurs|fri"
    r"|satur|sun)day|yesterday|tomorrow|tonight|(?<!people )(?<!kids )(?<!youth )(?<!men )today|noon|midnight|(?:last"
    r"|next|this) (?:night|week(?:end)?|month|quarter|year)|hourly|daily|weekly|monthly|yearly)(?=s?\b)"
)
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]\w*(?:['’][A-Z]\w+)?")
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:|\n])[\W_]*$")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Miss|Dr|Prof|Sir)\.? $")
_COMPARES = re.compile(r" (?:as|like) |(?<=s) of |(?<=\w{4}ly)(?:,| for| enough)")
_ORDERS = re.compile(r" (?:(?:my|your) (?:\w+ )?(?:ass|arse|dick|balls|mouth|face|trap)|me|yourself|back|off)\b")
_HALF_WITTED = re.compile(r"\bhalf(?=[ -](?:a brain|assed|arsed|wit))")
_BEFORE_PEOPLE = re.compile(r" (?:men|women|people|folks?|girls|boys|kids)\b")
_ENDING = re.compile(r"(?:s|es|ed|ing|ly|ers?)$")
_NOT_NAMES = frozenset(
    {"ok", "okay", "lol", "omg", "lmao", "god", "yeah", "hey", "oh", "ugh", "wow", "im", "dont", "dude", "oi", "iq"}
)


@dataclass(frozen=True)
class Particular:
    """Two are equal when their `value` is, so that "three" equals "3"."""

    value: str
    kind: str = field(compare=False)
    text: str = field(compare=False)


def particulars(text: str, lexicon: Lexicon) -> list[Particular]:
    """Each kind in the order of the text."""
    found = [Particular(match[0], str(match.lastgroup), match[0]) for match in LITERAL.finditer(text)]
    prose = literals(text).blank(text, VERBATIM)
    folded = _HALF_WITTED.sub("    ", fold(prose))
    found += [Particular(value, "number", text[start:end]) for value, (start, end) in quantities(folded)]
    dates = [Particular(match[0], "date", text[match.start() : match.end()]) for match in _DATE.finditer(folded)]
    return [*found, *dates, *(name for name in _names(prose, lexicon) if name not in dates)]


def _names(text: str, lexicon: Lexicon) -> Iterator[Particular]:
    """Words for groups, such as "Mexicans", are not names: a stereotype may lose them."""
    terms = {position: term for term in lexicon.find(text) for position in range(term.start, term.end)}
    words = list(_WORD.finditer(text))
    in_title_case = len(words) > 3 and all(word[0][0].isupper() or is_function_word(word[0]) for word in words)
    for match in words:
        word, lower, term = match[0], match[0].lower(), terms.get(match.start())
        if word == lower or lower in _NOT_NAMES:
            continue
        before = text[max(0, match.start() - 12) : match.start()]
        if _TITLE.search(before):
            yield Particular(lower, "name", word)
            continue
        opens = bool(_OPENS_SENTENCE.search(before))
        # A capital says little at the start, in a title, or in shouting.
        unsure = opens or in_title_case or (word.isupper() and len(word) > 1)
        if is_function_word(word):
            is_name = not opens and word in ("May", "Will", "US")
        elif (
            (term and term.entry("plural", "group"))
            or _names_a_group(text, match)
            or (opens and _ORDERS.match(text, match.end()))
        ):
            is_name = False
        elif term:  # "Baker" is a name where "baker" would have no capital
            is_name = bool(term.entry("name", "place")) or (not unsure and term.entries[0].category == "career")
        else:
            is_name = not unsure or not (is_common(lower) or has_rude_word(word) or _COMPARES.match(text, match.end()))
        if is_name and not profanity_in(word):
            yield Particular(lower, "name", word)


def _names_a_group(text: str, word: re.Match[str]) -> bool:
    """A group that no lexicon lists: "Latin men", "all Scousers", "Travellers are"."""
    if _BEFORE_PEOPLE.match(text, word.end()):
        return True
    quantified = text.endswith(("all ", "most ", "many ", "All ", "Most ", "Many "), 0, word.start())
    return word[0].endswith("s") and (quantified or text.startswith((" are ", " can't "), word.end()))


def is_common(word: str) -> bool:
    stem = _ENDING.sub("", word)
    return word in _common_words() or (len(stem) > 3 and not {stem, stem + "e"}.isdisjoint(_common_words()))


@cache
def _common_words() -> frozenset[str]:
    return frozenset(COMMON_WORDS.read_text(encoding="utf-8").splitlines()[1:])
