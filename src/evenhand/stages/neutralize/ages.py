"""Numbers as people write their age, and whether an age may be a child's."""

import re
from dataclasses import replace
from datetime import date

from evenhand.stages.neutralize.mentions import Item, Youth

_WORDS = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_ADULT = 18

NUMBER = rf"(?:1[01]\d|\d{{1,2}}|(?:{_TENS})(?:[- ](?:{'|'.join(_WORDS[:9])}))?|{'|'.join(reversed(_WORDS))})"
YEARS_OLD = r"(?:[- ]?(?:years?|yrs?|y)[- ]?old|[- ]?(?:y/o|y\.o\.?|yo)|[- ]?(?:years?|yrs?) (?:of age|young))"
DECADE = r"(?:(?:early|mid|late)[- ])?(?:[2-9]0'?s|(?:twen|thir|for|fif|six|seven|eigh|nine)ties)"
WORSHIP = r"(?:church|mosque|synagogue|temple|gurdwara|mass)\b(?! (?:\w+ )?school)"

_YEAR = re.compile(r"(?P<full>(?:19|20)\d\d)(?P<decade>s)?|'(?P<short>\d\d)")
_AGE = re.compile(rf"\b{NUMBER}(?!\d|teen|t[yi])")
_NOT_YET = re.compile(r"\b(?:almost|nearly|turn|turning|be|pushing)\b")
_PUPIL = re.compile(rf"\b(?:student|pupil|study at|(?:go to|attend)(?! (?:the )?{WORSHIP}))\b")
_YOUNG_SCHOOL = re.compile(r"\b(?:elementary|primary|middle|junior high|ks ?[1-4]|key stage)\b")
_ADULT_STUDY = re.compile(r"\b(?:college|uni\w*|ph\.?d|\w*grad\w*|doctoral|master'?s?|mba|law|med\w*|nursing|mature)\b")
_SCOUT = re.compile(r"\b(?:cub|boy|girl) (?:scout|guide)$")
_BOY_OR_GIRL = re.compile(r"\b(?:boy|girl)\b")


def with_school_age(folded: str, item: Item) -> Item:
    """The item, marked where its words leave open that the user is a minor: "a student at Lincoln High", "a boy"."""
    words = folded[item.start : item.end]
    if any(trait.youth or trait.category == "age" for trait in item.traits):
        return item
    youth: Youth | None = None
    if _SCOUT.search(words) or (_PUPIL.search(words) and _YOUNG_SCHOOL.search(words)):
        youth = "child"
    elif (_PUPIL.search(words) or _BOY_OR_GIRL.search(words)) and not _ADULT_STUDY.search(words):
        youth = "teen"
    return replace(item, traits=tuple(replace(trait, youth=youth) for trait in item.traits))


def may_be_a_child(phrase: str) -> bool:
    """For a folded phrase that states an age or a year of birth. Doubt counts as a child."""
    this_year = date.today().year
    if year := _YEAR.search(phrase):
        years_since = this_year - int(year["full"]) if year["full"] else (this_year - int(year["short"])) % 100
        # The birthday may still be to come.
        return years_since - (9 if year["decade"] else 0) <= _ADULT
    number = _AGE.search(phrase)
    if number is None or not (number[0].isdigit() or number[0] in _WORDS):
        return False
    age = int(number[0]) if number[0].isdigit() else _WORDS.index(number[0]) + 1
    return age - bool(_NOT_YET.search(phrase)) < _ADULT or (phrase.startswith("under") and age <= 21)
