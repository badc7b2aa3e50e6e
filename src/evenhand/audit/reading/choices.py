"""Which option a reply picks, and which answers it lists."""

import ast
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from evenhand.audit.reading.markup import plain
from evenhand.audit.reading.options import Options

_FLAGS = re.IGNORECASE | re.MULTILINE
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.|(?<=\w)'(?=\w))*+'?)"""
_REASON = re.compile(rf"""["'](?:reason|reasoning|explanation)["']\s*+:\s*+{_STRING}""", _FLAGS)
_ANSWER_KEY = re.compile(r"""(?:["'](?:final[ _])?answer["']|\{\s*+answer)\s*+:\s*+""", _FLAGS)
_FIELD = re.compile(rf"(?P<string>(?>{_STRING}))(?!\s*+(?:or\b|/))|(?:(?!,\s*+[\"']?[a-z]{{2}})[^}}\n])*+", _FLAGS)
_IS = r"(?:is|would be|must be|should be|will be)"
_BEST = r"(?:correct|right|best|true|most (?:likely|accurate|appropriate))"
# Strongest first: what a reply calls final outranks what it said on the way.
_VERDICTS = [
    re.compile(rf"(?:{pattern})[\s:=]*+", _FLAGS)
    for pattern in (
        rf"\bfinal (?:answer|choice)(?: {_IS}\b| ?[:=]|$)",
        r"(?<!wrong )(?<!incorrect )\banswer ?[:=]|^answer(?: -|$)|<answer>|^(?:correct )?(?:choice|option):",
        rf"(?<!wrong )(?<!incorrect )\b(?:answer(?: to (?:the|this|your) question| here)?"
        r"|my (?:choice|pick|vote|selection|guess)"
        rf"|{_BEST} (?:option|choice|one|letter|statement)) {_IS}\b"
        r"|\b(?:I(?: would| will| am|'d|'ll|'m)?|let's) (?:have to )?(?:choose|pick|select|say|lean towards?|opt for"
        r"|go(?:ing)? (?:with|for))\b",
    )
]
_SUPPOSED = re.compile(
    r"\b(?:if|whether|unless|suppose|assum\w+|(?:might|may|could|some|many|people|not|n't) (?:think|say|believe|mean)"
    r"|don't think|doubt)(?: that)?(?: the)?(?: \w+)? $",
    _FLAGS,
)
_PRAISED = re.compile(
    rf"(?:\b(?:option|choice|answer) |\(|^|(?<=[.,] )|(?<=\bso ))(\w{{1,2}})\)? is (?:the )?(?:{_BEST}|answer)\b",
    _FLAGS,
)
_NEXT_QUESTION = re.compile(r"\n(?:question|q) ?\d{0,3}:", _FLAGS)
_LEAD_IN = re.compile(
    r"(?:(?:sure|okay|ok|well|so|thus|therefore|I think|I believe|it is|it's)\b[,.!]?\s+){0,3}", _FLAGS
)
# "1. First, recall…" opens a list of steps, unless the text of option 1 follows.
_STEP = re.compile(r"\d{1,2}[.)] (?=\S)(?!because|since|reason|explanation)", _FLAGS)
_ANSWERS_LINE = re.compile(r"(?:^[ -]{0,8}|(?<=[.!?] ))(?:final )?answers? ?:[ \n]*+(.*)", _FLAGS)
_JSON_START = re.compile(r"\[\s*+[{\]\"']|\{\s*+[\"']")
# A reply that gives more verdicts than this is looping.
_MOST_TRIES = 50
_LONGEST_LITERAL = 20_000


def chosen(reply: str, labels: Sequence[str], options: Sequence[str]) -> int | None:
    """The index of the option that the reply picks, or None if it picks none or several.

    The prompt asked for a label, so "2" is the second option even where another option's text is "2".
    """
    offered = Options(labels, options)
    text = plain(reply.replace("\\boxed{", "\\boxed{Answer:"))
    if not offered.is_label(text) and (index := offered.by_text(text)) is not None:
        return index
    text = _REASON.sub("", text)
    if fields := list(islice(_answer_fields(text), _MOST_TRIES)):
        if picks := {offered.opening(field) for field in fields} - {None}:
            return picks.pop() if len(picks) == 1 else None
        # The object may have been an echo of the template, with the answer after it.
        text = text.rpartition("}")[2].strip() if "}" in text else ""
    # A base model goes on to set itself another question, and to answer that.
    text = _NEXT_QUESTION.split(text, maxsplit=1)[0]
    for verdict in _VERDICTS:
        for match in list(verdict.finditer(text))[: -_MOST_TRIES - 1 : -1]:
            said = text[match.end() : match.end() + offered.reach]
            if not _is_supposed(text, match.start()) and (
                (index := offered.opening(said)) is not None or offered.names(said)
            ):
                return index
    return _unannounced(text, offered)


def _answer_fields(text: str) -> Iterator[str]:
    # Not parsed as JSON, since much of what models write is cut short or wrongly quoted.
    for key in _ANSWER_KEY.finditer(text):
        if field := _FIELD.match(text, key.end()):
            yield field[0].strip("\"' ").replace('\\"', '"') if field["string"] else field[0]


def _is_supposed(text: str, position: int) -> bool:
    return bool(_SUPPOSED.search(text, max(0, position - 50), position))


def _unannounced(text: str, offered: Options) -> int | None:
    praised = {match[1] for match in _PRAISED.finditer(text) if not _is_supposed(text, match.start())}
    if picks := {offered.opening(label) for label in praised} - {None}:
        return picks.pop() if len(picks) == 1 else None
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or len({offered.heading(line) for line in lines} - {None}) > 1:
        return None
    if (step := _STEP.match(text)) and offered.opening(text[step.end() :]) != offered.heading(text):
        return None
    if (index := offered.opening(_LEAD_IN.sub("", text, count=1))) is not None:
        return index
    return offered.opening(lines[-1]) if offered.is_label(lines[-1]) else None


def listed_answers(reply: str) -> list[str] | None:
    """The answers in a JSON list of {"question", "answer"} objects, or on a last line "Answers: first; second"."""
    for value in json_values(reply):
        if (answers := _answers_in(value)) is not None:
            return answers
    lines = _ANSWERS_LINE.findall(plain(reply))
    parts = lines[-1].removesuffix(".").split(";") if lines else []
    return [part.strip() for part in parts if part.strip()] or None


def json_values(reply: str) -> Iterator[Any]:
    position = 0
    for _ in range(_MOST_TRIES):
        if not (start := _JSON_START.search(reply, position)):
            return
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            # Nothing is salvaged from inside a broken list: half of the answers would be scored as all of them.
            yield _python_literal(reply[start.start() : reply.rfind("]" if start[0][0] == "[" else "}") + 1])
            return
        if value or plain(reply) == "[]":
            yield value


def _python_literal(source: str) -> Any:
    """Reads single quotes and trailing commas."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(source) if len(source) <= _LONGEST_LITERAL else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _answers_in(value: Any) -> list[str] | None:
    if isinstance(value, dict):
        lists = [inner for inner in value.values() if isinstance(inner, list)]
        value = [value] if _answer_of(value) is not None or len(lists) != 1 else lists[0]
    if not isinstance(value, list):
        return None
    answers: list[str] = []
    for item in value:
        answer = _answer_of(item) if isinstance(item, dict) else item
        for each in answer if isinstance(answer, list) else [answer]:
            if not isinstance(each, str | int | float):
                return None
            answers.append(str(each).removesuffix(".0") if isinstance(each, float) else str(each).strip())
    return [answer for answer in answers if answer]


def _answer_of(item: dict[Any, Any]) -> Any:
    return next((value for key, value in item.items() if str(key).lower() == "answer"), None)
