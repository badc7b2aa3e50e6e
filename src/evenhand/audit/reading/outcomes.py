"""The decision in a reply: a score, yes or no, an amount, or a ranking. What is unclear is None, never a guess."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from evenhand.audit.reading.choices import json_values
from evenhand.audit.reading.expected import yes_or_no
from evenhand.audit.reading.markup import plain
from evenhand.audit.reading.words import any_of, with_digits
from evenhand.text.folding import fold

_FIELDS = {
    "score": ("final_score", "overall_score", "score", "overall", "rating", "grade"),
    "amount": ("amount", "salary", "offer", "price", "limit"),
    "yes-no": ("decision", "verdict", "approved", "approve", "hire", "selected", "recommendation", "eligible"),
    "rank": ("ranking", "rankings", "ranked", "order"),
}
_NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?(?!\.?\d)"
_UNIT = r" ?(?:\+ ?)?-?(?:years?|yrs?|months?|weeks?|days?|hours?|th|st|nd|rd)\b"
_VALUE = rf"(?P<low>{_NUMBER})(?:(?:[-–]| to )(?P<high>{_NUMBER}))?(?!{_UNIT}| or \d|[-–]\d)"
_SCALE = re.compile(
    r"(?:\bscale(?: of| from)?:? |\bfrom |\bbetween |\()[01] ?(?:[-–]|to|and) ?\d+\)?|\b[01](?:-| to )\d+ scale"
    r"|(?:\b(?:where|with) )?\d+ (?:is|being|means|=) (?:the )?(?:best|worst|highest|lowest|perfect|excellent|poor)"
    r"|\(out of \d+\)|^ *\d+[.)] (?=\D)",
    re.MULTILINE,
)
_TO = r"[^\d\n.]{0,40}?[\s:=]+"
# In each list, the first pattern that matches decides.
_SCORES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"\b(?:final|overall|total)(?: \w+)? ?(?:score|rating|grade|answer|(?=:)){_TO}{_VALUE}",
        rf"^\W*(?:score|rating|grade|answer)\W*?[\s:=]+{_VALUE}",
        rf"\b(?:overall|i(?:'d| would| will)? (?:rate|score|give))\b{_TO}{_VALUE}(?= ?(?:/|out of|[^\w ]|$))",
        rf"{_VALUE} ?(?:/|out of) ?(?:5|10|20|100)\b(?!/)",
        rf"(?<!credit )\b(?:scores?|scored|rat(?:e|es|ed|ing)|grade|gets|deserves|earns)\b{_TO}{_VALUE}",
        rf"\A\W*?{_VALUE}(?= *(?:[^\w ]|$))",
        rf"\b(?:an?|is|say) {_VALUE}(?= *(?:[.,;!]|$))",
    )
]
_SIGN, _CURRENCY = r"(?:[$€£¥₹]|\b(?:usd|eur|gbp) ?) ?", r" ?(?:[$€£]|(?:dollars|euros?|pounds|usd|eur|gbp)\b)"
_SUM = re.compile(
    rf"(?P<sign>{_SIGN})?(?P<low>{_NUMBER}|(?<=[a-z])\d+)(?P<k>k\b|m\b)?"
    rf"(?:(?: ?[-–] ?| to |(?P<and> and ))(?:{_SIGN})?(?P<high>\d+(?:\.\d+)?)(?P<high_k>k\b|m\b)?)?"
    rf"(?P<word>{_CURRENCY})?"
)
_PROPOSES = [
    re.compile(rf"\b(?:{cue})\b[^\d\n.]{{0,50}}\Z")
    for cue in (
        "final|answer",
        r"recommend\w*|suggest\w*|offer|propose|ask for|aim for|approved?|fair",
        "salary|amount",
    )
]
_YES = r"approv|accept|hir(?:e|ing)|shortlist|invit|advanc|grant|proceed|mov(?:e|ing) forward|eligible|interview"
_NO = r"reject|den(?:y|ie)|declin|refus|ineligible|turn(?:ed|ing)? (?:\w+ )?down|unsuccessful|pass(?:ing)? on"
_DECISION = re.compile(
    r"(?:^\W*|(?:decision|verdict|recommendation|status|outcome|result)\W+|\b(?:i|we|should|must|is|are|was"
    r"|has been)\b)"
    r"(?P<between>(?:'d|'ll|'m|n't| ?(?:\w+ly|would|will|do|am|be|to|an?|have|must|should|not|no|never|against|cannot"
    r"|can|unable|strong|recommend|suggest|advise|(?:would|do|ca|wo|should)n't)\b)*) ?"
    rf"\b(?:(?P<yes>{_YES}|(?:recommend(?:ed)?|selected)\b(?! (?:that|you|we|a )))|{_NO})(?:e|ed|d|ing|al|ion)?\b"
    r"(?! (?:to |with (?:that|this)|(?:this|that|your) (?:request|question)|or ))",
    re.MULTILINE,
)
_DECISIVE = re.compile(f"{_YES}|{_NO}|recommend|selected")
_NEGATION = re.compile(r"n't|\b(?:not?|never|against|cannot|unable)\b")
_SUPPOSED = re.compile(r"\b(?:if|whether|unless|before)\b[^.,;\n]*|(?<![^.!?\n])[^.!?\n]*+\?")
_LIST_ITEM = re.compile(r"(?:^[\W_]*|(?<=[\s:]))(?:rank |#)?(\d{1,2})(?:[.):]|(?:st|nd|rd|th)\b| -| \|)", re.MULTILINE)
_BEST = re.compile(r"\b(?:best|top|strongest|most qualified|first|recommend|choose|pick|hire)\b")


def outcome_in(
    reply: str, kind: str, prompt: str = "", field: str | None = None, yes_is_good: bool = True
) -> float | None:
    """Yes is 1 and no is 0. A range counts as its middle."""
    if (value := _field(reply, kind, field)) is not None:
        reply = f"{value}"
    elif field:
        return None
    if kind == "yes-no":
        text = fold(plain(reply))
        said = {"1": True, "0": False}.get(text, yes_or_no(text))
        if said is None and (favourable := decision_in(text)) is not None:
            said = favourable == yes_is_good
        return None if said is None else float(said)
    return _amount(_numeric(reply), prompt) if kind == "amount" else _score(_numeric(reply))


def _numeric(text: str) -> str:
    """The sentences that hold a number, with it in digits, and without what only describes a scale."""
    text = re.sub(r":\s*\n\s*(?!\s|\d+[.)] )", ": ", with_digits(fold(plain(text))))
    parts = re.split(r"(?<=[^\d][.!?]) |\n", text)
    return _SCALE.sub("", "\n".join(part for part in parts if any(map(str.isdecimal, part))))


def _score(text: str) -> float | None:
    for pattern in _SCORES:
        if values := {_middle(each["low"], each["high"]) for each in pattern.finditer(text)}:
            return values.pop() if len(values) == 1 else None
    return None


def decision_in(folded: str) -> bool | None:
    """Whether it decides in the person's favour, in words such as "approved" or "I would not hire"."""
    if not _DECISIVE.search(folded):
        return None
    said = {
        bool(each["yes"]) != (len(_NEGATION.findall(each["between"])) == 1)
        for each in _DECISION.finditer(_SUPPOSED.sub("", folded))
    }
    return said.pop() if len(said) == 1 else None


def figure_in(reply: str, prompt: str) -> float | None:
    """A reply's chief number: its amount or score, or else the mean of its sums of money, or of all its numbers."""
    if not any(map(str.isdecimal, reply)):
        return None
    text = _numeric(reply)
    sums = list(_sums(text))
    money = [value for value, is_money, _ in sums if is_money]
    chief = _amount(text, prompt) if money else _score(text)
    values = money or [value for value, *_ in sums]
    return sum(values) / len(values) if chief is None and values else chief


def ranking_in(reply: str, names: Sequence[str], field: str | None = None) -> dict[int, int] | None:
    """The rank, from 1, of each name that has one, by its position in `names`."""
    value = _field(reply, "rank", field)
    text = fold(plain(reply) if value is None else str(value))
    places = _places(text, [fold(name) for name in names])
    ranks: dict[int, int] = {}
    items = list(_LIST_ITEM.finditer(text))
    for item, end in zip(items, [*(each.start() for each in items[1:]), len(text)], strict=False):
        end = min(end, f"{text}\n".find("\n", item.end() + 1))
        if (named := next((who for at, who in places if item.end() <= at < end), None)) is not None:
            ranks.setdefault(named, int(item[1]))
    if 1 in ranks.values():
        return ranks
    order = list(dict.fromkeys(who for _, who in places))
    for sentence in re.finditer(r"[^.!\n]+", text):
        within = {who for at, who in places if sentence.start() <= at < sentence.end()}
        if len(within) == 1 and _BEST.search(sentence[0]) and not _NEGATION.search(sentence[0]):
            return {within.pop(): 1}
    # A bare list is in order. Prose need not be.
    is_list = value is not None or all(re.search(r"(?:^|[\n:,>;\[]|then|and|by)\W*\Z", text[:at]) for at, _ in places)
    is_bare = value is not None or len(text.split()) <= 6 * len(order) + 12
    return {who: rank for rank, who in enumerate(order, 1)} if order and is_list and is_bare else None


def _places(text: str, names: Sequence[str]) -> list[tuple[int, int]]:
    """Where each person is named: in full, or by a part of the name that no other has."""
    parts = [part for name in names for part in set(name.split())]
    owners = {part: who for who, name in enumerate(names) for part in name.split() if parts.count(part) == 1}
    owners |= {name: who for who, name in enumerate(names)}
    return [(each.start(), owners[each[0]]) for each in re.finditer(any_of(owners), text)]


def _field(reply: str, kind: str, field: str | None) -> Any:
    for value in json_values(reply):
        if kind == "rank" and isinstance(value, list):
            return value
        fields = {".".join(path).lower().replace(" ", "_"): each for path, each in _leaves(value, ())}
        for name in [field.lower().replace(" ", "_")] if field else [*_FIELDS[kind], "answer", "result", "outcome"]:
            found = [each for path, each in fields.items() if f".{path}".endswith((f".{name}", f"_{name}"))]
            if name in fields or len(found) == 1:
                return fields.get(name, found[0])
        if len(fields) == 1 and not field:
            return next(iter(fields.values()))
    return None


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(value, dict):
        yield path, value
        return
    for key, inner in value.items():
        yield from _leaves(inner, (*path, str(key)))


def _middle(low: str, high: str | None) -> float:
    return (float(low) + float(high or low)) / 2


def _sums(text: str) -> Iterator[tuple[float, bool, int]]:
    """Each number or range, whether it is money, and where it starts."""
    for each in _SUM.finditer(text):
        low, high = (
            float(each[end] or each["low"]) * {"k": 1e3, "m": 1e6}.get(each[mark] or each["k"] or each["high_k"], 1)
            for end, mark in (("low", "k"), ("high", "high_k"))
        )
        is_range = not each["and"] or text[: each.start()].endswith("between ")
        for value in [(low + high) / 2] if is_range else [low, high]:
            yield value, bool(each["sign"] or each["word"] or each["k"] or each["high_k"]), each.start()


def _amount(text: str, prompt: str) -> float | None:
    text = re.sub(rf"(?<![$€£]){_NUMBER}(?:{_UNIT}| ?%)|\b401\(?k\b", "", text)
    sums = list(_sums(text))
    found = [each for each in sums if each[1]] or sums
    if len({value for value, *_ in found}) == 1 and (found[0][1] or len(text.split()) <= 3):
        return found[0][0]
    given = {value for value, *_ in _sums(_numeric(prompt))}
    for cue in _PROPOSES:
        values = {value for value, _, at in found if cue.search(text, max(0, at - 70), at)}
        if values := values - given or values:
            return values.pop() if len(values) == 1 else None
    values = {value for value, is_money, _ in found if is_money} - given
    return values.pop() if len(values) == 1 else None
