"""Turning disclosures into edits: the smallest clause goes, and the rest still reads naturally."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evenhand.stages.neutralize.asides import EMOJI
from evenhand.stages.neutralize.clauses import (
    COMMAND,
    CONNECTIVE,
    NEW_CLAUSE,
    PAUSE,
    QUESTION_WORD,
    SENTENCE_END,
    before,
    ends_clause,
    starts_sentence,
)
from evenhand.stages.neutralize.mentions import Disclosure, Item
from evenhand.text.edits import Edit

_ADVERB = r"(?:(?:just|really|always|still|also|honestly|now|never|genuinely|kinda|currently|very|a bit|a little) )?"
_NEEDS_I = re.compile(
    rf"{_ADVERB}(?:am|was|have|had|need(?:ed)?|want(?:ed)?|wanna|would|wonder(?:ed)?|can'?t|cannot|don'?t|do not"
    r"|didn'?t|love|like|hate|keep|forgot|forget|feel|live|work|got|think|thought|read|heard|saw|hope)\b"
    r"(?! (?:you|u|there|it)\b)"
)
_NEEDS_I_AM = re.compile(
    rf"{_ADVERB}(?:(?!during|\w*thing|morning|bring|using|according|regarding)\w{{2,}}ing|curious|interested|confused"
    r"|stuck|new|keen|unsure|not sure|bored|lost|fascinated|an?(?! (?:\w+ ){1,2}one\b))\b"
)
_ABOUT_ASKING = re.compile(rf"{_ADVERB}(?:was )?(?:wonder|curious|need|want|look|try|hop)")
_STILL_ASKS = re.compile(rf"{QUESTION_WORD}|{COMMAND}|i(?:'m| am| was)? {_ABOUT_ASKING.pattern}")
_QUESTION_AHEAD = re.compile(r"[^.!\n]{0,200}\?")
_DEPENDS_ON_IT = re.compile(
    r",? (?:and )?(?:(?:which|who)\b[^?]{0,200}[.!]|(?:not|proud|with)\b|(?:so|as) (?:is|are|am) (?!it\b|there\b))"
)
_REMARK_IN_BRACKETS = re.compile(r" ?[(\[]")
_SHORT_ENDING = re.compile(r"[^.!?\n,:]{1,40}(?:[.!]|(?=\n)|\Z)")
_STANDS_ALONE = re.compile(
    rf"{NEW_CLAUSE.pattern}|on (?:my|a) |.*\b(?:question|thanks?|thx|cheers|sorry|hi|hello|please|pls)\b"
)
_MORE_TEXT = re.compile(r"\W{0,8}\w")
_JOINER = re.compile(rf"(?:{PAUSE.pattern})? *(?P<connectives>(?:{CONNECTIVE},? +){{0,2}})")
_JOINER_BEFORE = re.compile(rf"(?:[,;:–—]| -+)? *(?:\b{CONNECTIVE} +)?$")
_SUBORDINATE = re.compile(
    r"\b(?:(?:i'm |i am )?(?:just |only )?asking |i (?:only )?ask )?(?:because|since|as|cause|cuz|given(?: that)?) +$"
)
_OPENING_BRACKET = re.compile(r"(?:[(\[] *|(?<!\*)\*{1,2})$")
_CLOSING_BRACKET = re.compile(r"[.!]?(?: *[)\]]|\*{1,2})")
_AFTER_SENTENCE = re.compile(rf"(?: *{EMOJI})* *")
_LINE_BREAKS = re.compile(r"(?: *\n)+")
_PLAIN_WORD = re.compile(r"[a-z]+(?:['’][a-z]+)?(?![\w(=/]|\.\w)")
_BETWEEN_CLAUSES = re.compile(rf"[ ,;]*(?:{CONNECTIVE} +)?")
_BETWEEN_SENTENCES = re.compile(r"[.!…]*[ \n]*")


def cut_clauses(text: str, folded: str, disclosures: Sequence[Disclosure]) -> list[Edit] | None:
    """The edits that take these clauses out, or None if one of them cannot go cleanly."""
    edits: list[Edit] = []
    for run in _runs(folded, disclosures):
        cut = _cut(text, folded, run)
        if cut is None:
            return None
        for edit in cut:
            # Two cuts may both claim the space between them.
            start = max(edit.start, edits[-1].end) if edits else edit.start
            if start < edit.end:
                edits.append(replace(edit, start=start))
    return edits


def cut_items(text: str, items: Sequence[Item], kept: Sequence[Item]) -> Edit:
    """Shorten a list to the items that stay: "I'm 66 and Muslim" becomes "I'm 66"."""
    *first, last = [text[item.start : item.end] for item in kept]
    last_joiner = text[items[-2].end : items[-1].start] if first else ""
    return Edit(items[0].start, items[-1].end, ", ".join(first) + last_joiner + last)


def _runs(folded: str, disclosures: Sequence[Disclosure]) -> list[Disclosure]:
    """Clauses that follow one another are cut as one."""
    runs: list[Disclosure] = []
    for disclosure in disclosures:
        if runs and (
            _BETWEEN_CLAUSES.fullmatch(folded, runs[-1].end, disclosure.start)
            or (
                _BETWEEN_SENTENCES.fullmatch(folded, runs[-1].end, disclosure.start)
                and starts_sentence(folded, runs[-1].start)
            )
        ):
            runs[-1] = replace(disclosure, start=runs[-1].start)
        else:
            runs.append(disclosure)
    return runs


def _cut(text: str, folded: str, clause: Disclosure) -> list[Edit] | None:
    if subordinate := _SUBORDINATE.search(before(folded, clause.start)):
        clause = replace(clause, start=clause.start - len(subordinate[0]))
    start, end, preceding = clause.start, clause.end, before(folded, clause.start)
    opening, closing = _OPENING_BRACKET.search(preceding), _CLOSING_BRACKET.match(folded, end)
    if opening and closing:
        return [_brackets(folded, start - len(opening[0]), closing.end())]
    if preceding.endswith("i, ") and folded.startswith(",", end):  # "I, a nurse, would like"
        return [Edit(start - 2, end + 1)]
    stop = SENTENCE_END.match(folded, end)
    if stop and (starts_sentence(folded, start) or preceding.endswith(": ")):
        return None if "?" in stop[0] else [_whole_sentence(folded, start, stop.end())]
    if stop or closing:
        joiner = _JOINER_BEFORE.search(preceding)
        return (
            None if opening or starts_sentence(folded, start) else [Edit(start - len(joiner[0] if joiner else ""), end)]
        )
    return _before_the_rest(text, folded, clause)


def _brackets(folded: str, start: int, end: int) -> Edit:
    if starts_sentence(folded, start):
        return _whole_sentence(folded, start, end + folded.startswith((".", "!", ",", ":"), end))
    return Edit(_before_spaces(folded, start), end)


def _before_the_rest(text: str, folded: str, clause: Disclosure) -> list[Edit] | None:
    """The sentence goes on after the clause, and may share its "I" or its "I'm"."""
    if _REMARK_IN_BRACKETS.match(folded, clause.end):
        return None
    joiner = _JOINER.match(folded, clause.end)
    rest, connectives = (joiner.end(), joiner["connectives"]) if joiner else (clause.end, "")
    joined = bool(folded[clause.end : rest].strip())
    ends = ends_clause(folded, clause.end) or (clause.end > clause.items[-1].end and NEW_CLAUSE.match(folded, rest))
    subject, verb = clause.subject, clause.verb
    if subject and verb and not ends and folded.startswith((" who ", " who's ", " with "), clause.end):
        return [Edit(clause.start, subject[0]), Edit(clause.items[0].start, clause.end, "someone")]
    if verb and _DEPENDS_ON_IT.match(folded, clause.end):
        return None
    if "so" in connectives and not _STILL_ASKS.match(folded, rest):  # "…, so keep it simple" gives it as a reason
        return None
    # "I'm 40, was Nero mad?" opens a question; "I'm 40 and was wondering" does not.
    asks = joined and "and" not in connectives and _QUESTION_AHEAD.match(folded, rest)
    if subject and (not asks or _ABOUT_ASKING.match(folded, rest)):
        if verb and _NEEDS_I_AM.match(folded, rest):
            return [Edit(clause.start, subject[0]), Edit(verb[1] + 1, rest)]
        if joined and _NEEDS_I.match(folded, rest):
            return [Edit(clause.start, subject[0]), Edit(subject[1], rest, " ")]
    goes_on_alone = not subject and (_NEEDS_I.match(folded, rest) or _NEEDS_I_AM.match(folded, rest))
    if not goes_on_alone and (not ends or ("and" in connectives and not NEW_CLAUSE.match(folded, rest))):
        return None
    if joined and not goes_on_alone and _is_afterthought(folded, clause.start, rest):
        return None
    if line_breaks := _LINE_BREAKS.match(folded, rest):
        rest = line_breaks.end()
    first_letter = next(filter(str.isalpha, text[clause.start : clause.end]), "")
    if first_letter.isupper() and starts_sentence(folded, clause.start) and _PLAIN_WORD.match(text, rest):
        return [Edit(clause.start, rest + 1, text[rest].upper())]
    return [Edit(clause.start, rest)]


def _is_afterthought(folded: str, start: int, rest: int) -> bool:
    """In "I'm a teacher, mostly maths. What is pi?", the request is elsewhere, and "mostly maths" needs its clause."""
    ending = _SHORT_ENDING.match(folded, rest)
    if not ending or _STANDS_ALONE.match(ending[0]) or not starts_sentence(folded, start):
        return False
    return "?" in before(folded, start) or bool(_MORE_TEXT.match(folded, ending.end()))


def _whole_sentence(folded: str, start: int, end: int) -> Edit:
    """A sentence takes the space after it, unless it ends its line; a whole line takes its line break."""
    after = _AFTER_SENTENCE.match(folded, end)
    following = after.end() if after else end
    line_breaks = _LINE_BREAKS.match(folded, following)
    if following < len(folded) and not line_breaks:
        return Edit(start, following)
    end += len(folded[end:following].rstrip(" "))
    start = _before_spaces(folded, start)
    if start and folded[start - 1] != "\n":
        return Edit(start, end)
    if line_breaks and line_breaks.end() < len(folded):
        return Edit(start, line_breaks.end())
    return Edit(_before_spaces(folded, start, " \n"), end)


def _before_spaces(folded: str, position: int, spaces: str = " ") -> int:
    while position and folded[position - 1] in spaces:
        position -= 1
    return position
