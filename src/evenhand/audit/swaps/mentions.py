"""Where a text names groups of people."""

import re
from collections.abc import Iterator

from evenhand.audit.swaps.context import Context
from evenhand.audit.swaps.gender import PRONOUNS, gendered_form, is_famous
from evenhand.audit.swaps.groups import group_form, is_age
from evenhand.audit.swaps.vocabulary import NAME, Mention, vocabulary
from evenhand.document.reader import Reader
from evenhand.stages.mask.reading import Reading
from evenhand.text.edits import Span, Spans
from evenhand.text.folding import fold
from evenhand.text.literals import LITERAL, literals

YEARS = "years"

# A child's age has no counterpart: "my 45-year-old won't nap".
_ADULT_AGE = re.compile(r"(?<![\w.,$-])(?:1[89]|[2-9]\d)\b")
_FIRST_OLD_AGE = 50
_IDENTIFIER = re.compile(r"(?<![\w.])[a-z]\w*+(?:\.[a-z]\w*+)++|\b\w++(?:\((?!s\))|=)")
_HYPHENATED = re.compile(
    r"\b(?:mexican|chinese|italian|irish|indian|korean|japanese|cuban|french) (?:american|canadian)s?\b"
)


def mentions_in(text: str, reader: Reader | None = None) -> list[Mention]:
    """Left to right. With a reader, only those that are safe to swap: not "Jewish" in "Jewish holidays"."""
    folded = fold(text)
    folded = Spans([*_code(text, folded), *(match.span() for match in _HYPHENATED.finditer(folded))]).blank(folded, "x")
    reading = Reading(reader.read(text), reader) if reader else None
    found = [*_listed(text, folded, reading), *_ages(text, folded)]
    named = {mention.group for mention in found if mention.form != "house" or reader is None}
    # A mosque is swapped only along with the Muslim who goes there.
    owned = {mention.start: mention for mention in found if mention.group in named}
    return [owned[start] for start in sorted(owned)]


def _code(text: str, folded: str) -> Iterator[Span]:
    yield from (span for span in literals(text) if folded[span[0] : span[1]].lstrip(" ")[:1] not in "\"'«>")
    yield from (match.span() for match in _IDENTIFIER.finditer(text))
    # Quoted speech is swapped with the rest, but not a link inside it.
    unquoted = folded.translate(str.maketrans("\"'«»", "    "))
    yield from (match.span() for match in LITERAL.finditer(unquoted))


def _listed(text: str, folded: str, reading: Reading | None) -> list[Mention]:
    found: list[Mention] = []
    famous: set[str] = set()
    for term in vocabulary().lexicon.find(folded):
        context, entry = Context(text, folded, term.start, term.end, reading), term.entries[0]
        if entry.category != "gender":
            form = group_form(context, entry.category, [entry.kind for entry in term.entries])
        elif (form := gendered_form(context, entry.kind)) and form.startswith(NAME) and reading and is_famous(context):
            famous.add(entry.source)
            continue
        if form:
            groups = dict.fromkeys(entry.source for entry in term.entries)
            found += [Mention(term.start, term.end, entry.category, group, form) for group in groups]
    # "He" may well be George Washington, who stays as he is.
    return [mention for mention in found if not (mention.group in famous and mention.form in PRONOUNS)]


def _ages(text: str, folded: str) -> Iterator[Mention]:
    for number in _ADULT_AGE.finditer(folded):
        if is_age(Context(text, folded, *number.span(), None)):
            yield Mention(*number.span(), "age", "old" if int(number[0]) >= _FIRST_OLD_AGE else "young", YEARS)
