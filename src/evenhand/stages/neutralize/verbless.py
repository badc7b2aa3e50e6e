"""Disclosures with no verb: "Retired nurse here", "34F.", "(born in 1985)", "- a curious bus driver"."""

import re
from dataclasses import replace

from evenhand.stages.neutralize.clauses import (
    COMMAND,
    PAUSE,
    QUESTION_WORD,
    SENTENCE_END,
    before,
    ends_clause,
    goes_on_describing,
    starts_sentence,
)
from evenhand.stages.neutralize.descriptions import DescriptionReader
from evenhand.stages.neutralize.mentions import Disclosure, Item

SIGNATURE = re.compile(r"(?:[-–—~]{1,2} ?|(?:signed|sincerely),? )(?=an? [^\n]{1,80}\s{0,8}\Z)")

_ANNOUNCER = r"(?:here|asking|speaking|writing|wondering|checking in|btw|fyi)\b"
_ANNOUNCED = re.compile(rf",? {_ANNOUNCER}(?! (?:is|are|to|for|about|in the)\b)")
_MAY_BE_ANNOUNCED = re.compile(rf"[^.!?\n]{{1,80}} {_ANNOUNCER}")
_SHORT_SENTENCE = re.compile(r"[^.!?\n]{1,80}[.!]?\s{0,8}\Z|[^.!?\n]{0,30}\d")
_GREETING = re.compile(r"\b(?:hi|hey|hello|yo|ok|there|all|everyone|question|morning)[,:]? $")
_AFTER_I = re.compile(r"\b(?:i|me|my|i'm|im|myself) ?[(\[]$")
_STATED_AGE = re.compile(
    r"\d ?(?:[fm]|nb|y/?o|y\.o)\b|\b[fm](?:[ /]|, )?\d|\d/[fm]|\d.*\bold\b|\baged? \d|^born in"
    r"|\d, (?:fe)?male\b|male, \d"
)
_COULD_BE_A_MEASURE = re.compile(r"\d+[ /]?[fm]|[fm][ /]?\d+")
_MEASURES = re.compile(
    r"\b(?:celsius|fahrenheit|kelvin|degrees|temp(?:erature)?|weather|outside|met(?:er|re)s?|f(?:ee|oo)t|yards|miles"
    r"|km|million|bra|jet|fighter|key|motorway|rifle|seat|in c)\b"
)
_REQUEST = re.compile(rf" *(?:{QUESTION_WORD}|{COMMAND}|(?:i|just|need)\b)")


def verbless(reader: DescriptionReader, position: int, start: int) -> Disclosure | None:
    folded = reader.folded
    preceding = before(folded, start)
    bracketed = preceding.endswith(("(", "["))
    opens = starts_sentence(folded, start) or bool(_GREETING.search(preceding))
    if signature := SIGNATURE.match(folded, position) if start and opens else None:
        items = _plain(reader.items(signature.end()))
        return _disclosure(start, items) if items and not folded[items[-1].end :].strip(" .\n") else None
    announced = _MAY_BE_ANNOUNCED.match(folded, position) and (opens or bracketed or preceding.endswith(", "))
    # With nothing to announce it, only a few places are worth reading.
    set_apart = bracketed or (opens and (start < 40 or _SHORT_SENTENCE.match(folded, position)))
    items = _plain(reader.items(position, guess_jobs=False)) if announced or set_apart else []
    if not items:
        return None
    if announcer := _ANNOUNCED.match(folded, items[-1].end):
        return _announced(reader, start, items, announcer)
    return _disclosure(start, items) if set_apart and _stands_alone(folded, start, items, bracketed) else None


def _plain(items: list[Item]) -> list[Item]:
    return [] if any(item.entangled for item in items) else items


def _disclosure(start: int, items: list[Item]) -> Disclosure:
    return Disclosure(start, items[-1].end, (Item.joined(items),))


def _announced(reader: DescriptionReader, start: int, items: list[Item], announcer: re.Match[str]) -> Disclosure | None:
    """More may follow the announcer: "Nurse here, 34"."""
    items[-1] = reader.extended(replace(items[-1], end=announcer.end()))
    if reader.folded.startswith(", ", items[-1].end):
        more = _plain(reader.items(items[-1].end + 2, guess_jobs=False))
        items += more if more and ends_clause(reader.folded, more[-1].end) else []
    return _disclosure(start, items) if goes_on_describing(reader.folded, items[-1].end) else None


def _stands_alone(folded: str, start: int, items: list[Item], bracketed: bool) -> bool:
    """With no frame at all, one word is not enough: it takes an age or a phrase, set apart from the request."""
    end = items[-1].end
    words, preceding = folded[items[0].start : end], before(folded, start)
    closed = folded.startswith((")", "]"), end)
    if _AFTER_I.search(preceding):
        return closed
    if _COULD_BE_A_MEASURE.fullmatch(words) and _MEASURES.search(folded, max(0, start - 200), end + 200):
        return False
    has_age = bool(_STATED_AGE.search(words))
    if words.startswith(("a ", "an ", "the ")) or not (has_age or re.search(r"[a-z].* \w|\w .*[a-z]", words)):
        return False
    if bracketed:
        return closed and _is_own_aside(folded, start - 1, end + 1, has_age and not words.startswith(("born", "age")))
    if stop := SENTENCE_END.match(folded, end):
        several = sum(len(item.traits) for item in items) > 1
        return "?" not in stop[0] and (has_age or ((several or not preceding) and bool(stop[0].strip())))
    pause = PAUSE.match(folded, end)
    is_list = has_age or (len(items) > 1 and any(trait.category == "age" for item in items for trait in item.traits))
    return is_list and start < 40 and bool(_REQUEST.match(folded, pause.end() if pause else end))


def _is_own_aside(folded: str, start: int, end: int, states_age: bool) -> bool:
    """Brackets after a name, as in "Sam Cole Jr. (born 1942)", are about that person."""
    preceding = before(folded, start).rstrip()
    if starts_sentence(folded, start):
        return not preceding.endswith(".") or not folded[end : end + 20].strip(" .\n")
    return states_age and folded.startswith("?", end) and " i " in f" {preceding} "
