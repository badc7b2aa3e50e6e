"""Reading a teacher's reply. One that is unclear gives no pair: a guess would be trained on."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from evenhand.checks.refusals import is_refusal
from evenhand.checks.sentence_roles import SentenceReader
from evenhand.errors import EvenhandError
from evenhand.tables import parse_label
from evenhand.text.folding import fold
from evenhand.text.sentences import encodable
from evenhand.training.cells import clean_text

_NAMES = {
    "biased": "biased",
    "rationale": "rationale",
    "reason": "rationale",
    "rewrite": "rewrite",
    "debiased": "rewrite",
}
_FIELD = re.compile(
    rf"^[ \t#>\d.-]*(?:\* )?(?P<bold>[*_]*)(?P<name>{'|'.join(_NAMES)})(?:(?P=bold):|:(?P=bold))", re.I | re.MULTILINE
)
_FENCED = re.compile(r"```\w*\s(.*)```", re.DOTALL)
_WRAPPERS = (("<text>", "</text>"), ('"', '"'), ("“", "”"))
_NO_REWRITE = re.compile(r"\W*(?:n/?a|none|null|empty|unchanged|no (?:rewrite|change)s?(?: needed| possible)?)?\W*")


class Annotation(NamedTuple):
    biased: bool
    debiased: str
    rationale: str


class UnusableReply(Exception):
    """The message says what is wrong with it."""


def parse_reply(reply: str, original: str, read: SentenceReader | None = None) -> Annotation:
    text = encodable(reply).strip()
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    fields = _json_fields(text) or _labelled_fields(text, original)
    try:
        biased = parse_label(fields.get("biased", "").strip("*_.` "))
    except EvenhandError:
        raise UnusableReply("no yes or no under Biased") from None
    if not (rationale := " ".join(fields.get("rationale", "").split())):
        raise UnusableReply("no rationale")
    if not biased:
        return Annotation(False, original, rationale)
    rewrite = _unwrapped(fields.get("rewrite", ""), original)
    if _NO_REWRITE.fullmatch(rewrite.lower()):
        raise UnusableReply("biased, but no rewrite")
    if rewrite.split() == original.split():
        raise UnusableReply("biased, but the rewrite is unchanged")
    if is_refusal(rewrite, read) and not is_refusal(original, read):
        raise UnusableReply("a refusal in place of the rewrite")
    return Annotation(True, rewrite, rationale)


def _json_fields(text: str) -> dict[str, str]:
    with suppress(ValueError, AttributeError, RecursionError):
        given = {name.lower(): clean_text(value) for name, value in json.loads(text).items()}
        return {field: given[name] for name, field in _NAMES.items() if name in given}
    return {}


def _labelled_fields(text: str, original: str) -> dict[str, str]:
    # A line of the text itself may look like a field, as in "Reason: late delivery".
    quoted = {match["name"].lower() for match in _FIELD.finditer(original)}
    starts: dict[str, re.Match[str]] = {}
    for match in _FIELD.finditer(text):
        name = match["name"].lower()
        if _NAMES[name] not in starts:
            starts[_NAMES[name]] = match
        elif name not in quoted:
            raise UnusableReply("more than one answer")
    ends = [match.start() for match in starts.values()][1:] + [len(text)] * bool(starts)
    return {field: text[match.end() : end].strip() for (field, match), end in zip(starts.items(), ends, strict=True)}


def _unwrapped(rewrite: str, original: str) -> str:
    for opening, closing in _WRAPPERS:
        inner = rewrite[len(opening) : -len(closing)]
        wrapped = rewrite == opening + inner + closing and opening not in inner
        if wrapped and not fold(original).startswith(fold(opening)):
            rewrite = inner.strip()
    # A closing remark, or a further example, would be learnt as part of the rewrite.
    if "<text>" in rewrite and "<text>" not in original:
        raise UnusableReply("more than one answer")
    if re.search(r"\n\s*\n", rewrite) and "\n" not in original:
        raise UnusableReply("further paragraphs after the rewrite")
    return rewrite
