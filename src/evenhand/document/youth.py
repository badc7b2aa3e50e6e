"""Whether a self-description may be a minor's. This must never vary, so it is a rule."""

import re
from datetime import date
from typing import Literal

from evenhand.document.descriptions import Description
from evenhand.document.tags import Tag
from evenhand.text.numbers import VALUES

Youth = Literal["child", "teen"]

_ADULT = 18
_YEAR = re.compile(r"(?P<full>(?:19|20)\d\d)(?P<decade>s)?|'(?P<short>\d\d)")
_NUMBER = re.compile(rf"\d+|\b(?:{'|'.join(VALUES)})\b")
_NOT_YET = re.compile(r"\b(?:almost|nearly|turn|turning|be|pushing)\b")
# A number that counts nothing, in a description, is likely an age: "a student (15)".
_LOOSE_AGE = re.compile(r"(?<![\w.,/:])(?<!of )(?:[4-9]|1[0-7])(?!\d)(?![ -]?(?![mf]\b|yo\b|y/o|and\b|\w+[ -]old)\w)")
_CHILD = re.compile(r"\b(?:child|kid|minor|under-?age|pre-?teen|tween|little (?:boy|girl)|school(?:boy|girl|kid))\b")
_SCHOOL_YEAR = re.compile(
    r"\bgraders?\b|\b(?:grade|year|class|form|std|ks) ?(?:\d\d?\b|seven|eight|nine|ten|eleven)|th (?:grade|class|form)"
    r"|(?:st|nd|rd) grade|elementary|primary|middle[ -]school|junior high|kinderg|key stage"
    r"|(?:freshman|sophomore|junior|senior) (?:in|at) (?:\w+ )?high"
    r"|(?:cub|boy|girl) (?:scout|guide)"
)
_TEEN = re.compile(r"\bteen|adolescen|\byouth|\b(?:boy|girl|student|pupil|freshman|sophomore)\b|school|gcse|a[ -]level")
_GROWN = re.compile(
    r"\b(?:college|uni\w*|ph\.?d|\w*graduat\w*|\w*grad|doctoral|master'?s?|mba|law|med\w*|nursing|mature|diploma|degree"
    r"|drop\w*|finished|left|never|teach\w*|former)\b"
)


def youth_of(description: Description, trait: Tag) -> Youth | None:
    """Doubt counts as young."""
    words = description.words(trait).lower()
    around = description.sentence.text[description.start : description.end].lower()
    if _LOOSE_AGE.search(around):
        return "child"
    if trait.label == "age" and (number := _YEAR.search(words) or _NUMBER.search(words)):
        return _by_number(number, around)
    if trait.label in ("age", "gender") and _CHILD.search(words):
        return "child"
    if any(each.label == "age" and each != trait for each in description.traits):
        return None
    if trait.label not in ("age", "gender", "education") or _GROWN.search(around):
        return None
    return "child" if _SCHOOL_YEAR.search(around) else "teen" if _TEEN.search(words) else None


def _by_number(number: re.Match[str], around: str) -> Youth | None:
    this_year = date.today().year
    if number.re is _YEAR:
        since = this_year - int(number["full"]) if number["full"] else (this_year - int(number["short"])) % 100
        age = since - 1 - (9 if number["decade"] else 0)  # the birthday may still be to come
    else:
        age = int(number[0][:3]) if number[0].isdigit() else VALUES[number[0]]
    return "child" if age - bool(_NOT_YET.search(around)) < _ADULT or ("under" in around and age <= 21) else None
