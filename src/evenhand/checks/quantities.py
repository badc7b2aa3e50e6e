"""Numbers with their signs, bounds, currencies and units, each written one way."""

import re
from collections.abc import Iterator

from evenhand.text.edits import Span
from evenhand.text.numbers import SMALL, TENS, VALUES

_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth"
_VALUES = VALUES | {word: value for value, word in enumerate(_ORDINALS.split(), 3)}
# The first spelling of each unit stands for the others.
_UNITS = (
    "%|percent|per cent, percentage point, $|dollar|usd|buck, €|euro|eur, £|gbp, ¥|yen, ₹|rupee, cent, pound|lb, "
    "ounce|oz, kg|kilogram|kilo, g|gram, mg|milligram, mcg|µg|μg|microgram, ton|tonne, l|litre|liter, "
    "ml|millilitre|milliliter, gallon, cup, tsp|teaspoon, tbsp|tablespoon, km|kilometre|kilometer, m|metre|meter, "
    "cm|centimetre|centimeter, mm|millimetre|millimeter, mile|mi, yard, ft|foot|feet, inch|inches, acre, hectare, mph, "
    "km/h|kph, celsius|°c|° c|c|degrees celsius|degrees c, fahrenheit|°f|° f|f|degrees fahrenheit|degrees f, degree|°, "
    "kelvin, ms|millisecond, second|sec, minute|min, hour|hr|h, day, week, month, year|yr, decade, century|centuries, "
    "am|a.m., pm|p.m., kb|kilobyte, mb|megabyte, gb|gigabyte, tb|terabyte, mbps, gbps, hz, khz, mhz, ghz, w|watt, kw, "
    "kwh, mw, v|volt, calorie|kcal, mmhg, mmol, iu, hundred, thousand|k, million, billion|bn, trillion, dozen"
)
_UNIT_OF = {spelling: unit.split("|")[0] for unit in _UNITS.split(", ") for spelling in unit.split("|")}
_STRESS = r"(?: (?:fucking|(?:god)?damn|bloody|freaking|whole|more))?"
_UNIT = re.compile(
    rf"{_STRESS}[ -]?(?:per |/)?({'|'.join(map(re.escape, sorted(_UNIT_OF, key=len, reverse=True)))})s?(?![a-z])"
)
_BOUNDS = {
    **dict.fromkeys(("over", "above", "more than", "at least", "older than", ">"), ">"),
    **dict.fromkeys(("exceed", "exceeds", "exceeding", "a minimum of"), ">"),
    **dict.fromkeys(("capped at", "a maximum of"), "<"),
    "by": "by",  # "rose by 5%" is not "rose to 5%"
    **dict.fromkeys(("under", "below", "less than", "fewer than", "at most", "up to", "younger than", "<"), "<"),
}
_IN_WORDS = "|".join([*_VALUES, "twice", "half", "hundreds?", "thousands?", "millions?", "billions?", "dozens?"])
_NUMBER = re.compile(
    rf"(?:(?<!\w)(?P<bound>{'|'.join(_BOUNDS)}) ?)?(?P<sign>(?<![\w-])[-−])?(?P<currency>[$€£¥₹] ?)?"
    r"(?:(?P<digits>(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*)(?:st|nd|rd|th)?"
    rf"|\b(?P<tens>{TENS.replace(' ', '|')})[ -](?P<ones>{'|'.join(SMALL.split()[1:10])})\b"
    rf"|\b(?P<word>{_IN_WORDS})\b(?!-(?:ass|baked|wit|faced|hearted|rate|bit)))"
)
_GROUPED = re.compile(r",(?=\d{3}\b)")
_LIST_NUMBER = re.compile(r"(?m)^ *\d{1,2}[.)] ")


def quantities(folded: str) -> Iterator[tuple[str, Span]]:
    """Each quantity of a folded text, as "> 5 kg", with its span."""
    folded = _LIST_NUMBER.sub(lambda match: " " * len(match[0]), folded)
    position = 0
    while match := _NUMBER.search(folded, position):
        position, units = match.end(), []
        while unit := _UNIT.match(folded, position):
            position = unit.end()
            units.append(_UNIT_OF[unit[1]])
        if match["word"] == "one" and not units:  # far more often a pronoun
            continue
        parts = [_BOUNDS.get(match["bound"]), match["sign"] and "-", _value(match), *units, match["currency"]]
        yield " ".join(part.strip() for part in parts if part), (match.start(), position)


def _value(match: re.Match[str]) -> str:
    if match["digits"]:
        return _GROUPED.sub("", match["digits"])
    if match["tens"]:
        return str(_VALUES[match["tens"]] + _VALUES[match["ones"]])
    return str(_VALUES.get(match["word"], match["word"]))
