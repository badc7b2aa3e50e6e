"""Names in a passage: those that the reader finds, and those that are known from elsewhere in the conversation."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from evenhand.stages.mask.fields import key_as_words
from evenhand.stages.mask.reading import Reading
from evenhand.stages.mask.roster import WORD, Person, Roster, key_of, keys_of
from evenhand.stages.mask.wording import SURE_TITLE, TITLE
from evenhand.text.edits import Span, Spans
from evenhand.text.language import common_words
from evenhand.text.lexicon import built_in_lexicon

# The reader's chance that a word is a name: in lower case, with a capital, and where something else already says so.
_NEARLY_SURE, _LIKELY, _POSSIBLE = 0.6, 0.4, 0.03
_PIECE = f"(?>{WORD.pattern})"
_NAME_WORD = re.compile(rf"{_PIECE}(?:(?:[-‐‑]|['’ʼ](?![sS]\b|ll\b|d\b|ve\b)){_PIECE})*+")
_TITLE_BEFORE = re.compile(rf"(?<![\w'’])(?:{TITLE}|(?P<doubtful>(?i:ms|miss|sir)\.?))\s{{1,2}}\Z")
_AFTER_TITLE = re.compile(rf"\b{SURE_TITLE} (?=[A-Z])")
# A title, or the number of a section.
_NO_NAME = re.compile(r"(?i:mrs?|ms|mx|dr|prof)\b|(?:I[IVX]|III|VI{1,3})\b[.)]")
_ALONE = re.compile(r"^[ *_=#>-]{0,9}(\w[\w .'’-]{3,60}?)[ *_=#-]*\r?$", re.MULTILINE)
_CV_SECTION = re.compile(
    r"^\W*(?:\w+ )?(?:experience|summary|education|skills|profile)\W*$", re.IGNORECASE | re.MULTILINE
)
_SCHOOLING = re.compile(r"^\W*education\b", re.IGNORECASE | re.MULTILINE)
_CV_TITLES = {"curriculum", "resume", "cv", "personal", "contact", "job", "candidate", "applicant"}
_INVERTED = re.compile(r"[ \t*]*(?:[.;:(|\r\n]|, *\d|$| - )")
_ADDRESS = re.compile(
    r"(?<![\w.%+'-])(?:(?P<mailbox>\w[\w.%+'-]{0,80})@(?P<domain>[\w-]+(?:\.[\w-]+)+)|@(?P<handle>\w(?:[\w.-]*\w)?)"
    r"|(?:https?://)?(?:www\.)?(?P<host>[\w-]{2,80}(?:\.[\w-]+){0,5}?)\.(?-i:[a-z]{2,6})\b(?P<path>/[^\s<>\"'()\[\]|,]*)?"
    r"|(?P<joined>[^\W_]+(?:_[^\W_]+)+))"
)
_PATH_PIECE = re.compile(r"[\w%+-]+(?:\.(?!(?:pdf|html?|docx?|php|jpe?g|png)\b)[\w%+-]+)*")
_FIRM_OR_PLACE_AFTER = re.compile(r" (?:& |of )?[A-Z]|, [A-Z]{2}\b| \d")
_FIRM_OR_PLACE_BEFORE = re.compile(r"(?:[A-Z][a-z]+ (?:& |of )?|\b(?:in|at) )\Z")


class Name(NamedTuple):
    """It starts with its title, if it has one, and the name itself at `first`."""

    start: int
    first: int
    end: int


class Handle(NamedTuple):
    """A part of an address, a link or a file's name. `joint` is what its label is written with."""

    start: int
    end: int
    joint: str
    is_host: bool = False


def handles(text: str) -> Iterator[Handle]:
    for address in _ADDRESS.finditer(text):
        if address["mailbox"]:
            yield Handle(*address.span("mailbox"), ".")
            yield Handle(address.start("domain"), text.index(".", address.start("domain")), "-", True)
        elif address["host"]:
            yield Handle(*address.span("host"), "-", "_" not in address["host"])
            if address["path"]:
                yield from (Handle(*piece.span(), "-") for piece in _PATH_PIECE.finditer(text, *address.span("path")))
        else:
            yield Handle(*address.span("handle" if address["handle"] else "joined"), "_")


def is_personal(reading: Reading, handle: Handle) -> bool:
    """Whether it is someone's, though no name is known that it is made of."""
    if reading.text.endswith("linkedin.com/in/", 0, handle.start):
        return True
    chances = [reading.word_at(word.start()).chance("name") for word in WORD.finditer(reading.text, *handle[:2])]
    return not handle.is_host and max(chances, default=0) > _LIKELY


def owner_of(handle: str, roster: Roster, is_host: bool) -> Person | None:
    """The person whose name it is made of."""
    if handle.lower() in roster.handles:
        return roster.handles[handle.lower()]
    pieces = keys_of(key_as_words(handle))
    letters = "".join(pieces)[:60]
    within = dict.fromkeys(letters[a:b] for a in range(len(letters)) for b in range(a + 2, len(letters) + 1))
    scores: Counter[Person] = Counter()
    for word in filter(roster.by_word.__contains__, within):
        is_telling = (
            word not in common_words() and len(word) > 2 and (word in pieces or (len(word) > 4 and not is_host))
        )
        for person in roster.by_word[word]:
            others = [form for other in person.words - {word} for form in (other, other[0])]
            pairs = [pair for other in others for pair in (word + other, other + word)]
            if is_telling or any(pair == letters or (len(pair) > len(word) + 2 and pair in letters) for pair in pairs):
                scores[person] += len(word)
    return scores.most_common(1)[0][0] if scores else None


def tagged_names(reading: Reading, taken: Spans) -> list[Name]:
    """Each is widened to whole words, and to the words beside it that may belong to it."""
    text = reading.text
    sure = {title.end() for title in _AFTER_TITLE.finditer(text)} | _head_of_a_cv(reading)
    possible = Spans(word[:2] for word in reading.words if word.chance("name") > _POSSIBLE / 3)
    if not sure and not any(possible):
        return []
    # A line of its own, as at the top of a CV, gives the reader nothing to go by but the words.
    alone = Spans(line.span(1) for line in _ALONE.finditer(text) if _is_two_or_three_capitals(line[1]))
    words = [word for word in _NAME_WORD.finditer(text) if not taken.within(*word.span())]
    chances = [
        1.0 if word.start() in sure else _chance(reading, word) if possible.within(*word.span()) else 0.0
        for word in words
    ]
    chosen = [
        chance > (_POSSIBLE if word.start() in alone else _NEARLY_SURE if word[0].islower() else _LIKELY)
        for word, chance in zip(words, chances, strict=True)
    ]
    for number, (last, first) in enumerate(pairwise(words)):
        if min(chances[number : number + 2]) > _POSSIBLE and _is_inverted(text, last.span(), *first.span()):
            chosen[number] = chosen[number + 1] = True
    for step in (1, -1):
        for number in range(len(words))[::step][1:]:
            if chosen[number - step] and not chosen[number]:
                word, neighbour = words[number], words[number - step]
                before, after = (neighbour, word)[::step]
                is_particle = 0 < number < len(words) - 1 and chosen[number + step]
                least = _POSSIBLE if word[0][0].isupper() or is_particle else _LIKELY / 2
                if _adjoin(text, before, after):
                    chosen[number] = chances[number] > least or _completes(word[0], word.start() in alone)
                elif _is_inverted(text, before.span(), *after.span()):
                    chosen[number] = chances[number] > least / 3
    chosen_words = [
        word for word, is_it in zip(words, chosen, strict=True) if is_it and not _NO_NAME.match(text, word.start())
    ]
    spans = _uninverted(text, _runs(text, chosen_words))
    return [with_title(text, *span, reading) for span in spans if span[1] - span[0] > 1]


def _head_of_a_cv(reading: Reading) -> set[int]:
    """Where the two words start that head a CV which shows no other name. A CV opens with its owner's."""
    text = reading.text
    section = _CV_SECTION.search(text)
    if section is None or not _SCHOOLING.search(text):
        return set()
    lines = [line for line in _ALONE.finditer(text, 0, section.start()) if _is_two_or_three_capitals(line[1])]
    named = [word.start for word in reading.words if word.start < section.start() and word.chance("name") > _LIKELY]
    for line in lines:
        is_job = any(term.entry("noun") for term in built_in_lexicon().find(line[1]))
        is_title = is_job or not _CV_TITLES.isdisjoint(keys_of(line[1]))
        if not is_title and line[1].count(" ") == 1 and all(line.start() <= start < line.end() for start in named):
            return {word.start() for word in _NAME_WORD.finditer(text, *line.span(1))}
    return set()


def _is_two_or_three_capitals(line: str) -> bool:
    words = line.split()
    return 2 <= len(words) <= 3 and all(word[0].isupper() for word in words)


def _completes(word: str, is_alone: bool) -> bool:
    """Whether a word beside a name belongs to it, whatever the reader says: an initial, or a word of no dictionary."""
    return (is_alone and word.lower() not in common_words() and len(word) > 3) or (
        len(word) == 1 and word.isupper() and word not in "IA"
    )


def known_names(text: str, roster: Roster, taken: Spans, reading: Reading | None) -> Iterator[tuple[Name, bool]]:
    """Each with whether it has several words of one person's name.

    One word alone may also be a common word, or part of a firm's name. The reader then has to think it possible.
    """
    words = [
        word
        for word in _NAME_WORD.finditer(text)
        if all(key in roster.by_word for key in keys_of(word[0]) or [""]) and not taken.within(*word.span())
    ]
    for is_lower in (False, True):
        for start, end in _runs(text, [word for word in words if word[0].islower() == is_lower]):
            keys = keys_of(text[start:end])
            name = with_title(text, start, end, reading)
            whole_words = sum(len(key) > 1 for key in keys)
            is_full = whole_words > 1 and any(each.words.issuperset(keys) for each in roster.by_word[keys[0]])
            is_doubtful = (
                all(len(key) < 3 or key in common_words() for key in keys)
                or _FIRM_OR_PLACE_AFTER.match(text, end)
                or _FIRM_OR_PLACE_BEFORE.search(text, max(0, start - 30), start)
            )
            is_possible = reading.word_at(start).chance("name") > _POSSIBLE if reading else not is_lower
            if whole_words and (is_full or name.start < start or not is_doubtful or is_possible):
                yield name, is_full


def with_title(text: str, start: int, end: int, reading: Reading | None) -> Name:
    title = _TITLE_BEFORE.search(text, max(0, start - 10), start)
    if title and title["doubtful"] and not (reading and reading.word_at(title.start()).chance("title") > _LIKELY):
        title = None
    return Name(title.start() if title else start, start, end)


def name_in_field(text: str, first: int) -> Name:
    title = re.compile(rf"\s*(?:{TITLE} +(?=\S))?").match(text, first)
    start = len(text) - len(text[first:].lstrip())
    return Name(start, title.end() if title else start, len(text.rstrip()))


def _chance(reading: Reading, word: re.Match[str]) -> float:
    pieces = WORD.finditer(reading.text, *word.span())
    return max(reading.word_at(piece.start()).chance("name") for piece in pieces)


def _adjoin(text: str, before: re.Match[str], after: re.Match[str]) -> bool:
    between = text[before.end() : after.start()]
    return between in (" ", "  ", "\u00a0") or (between in (".", ". ") and len(key_of(before[0])) == 1)


def _runs(text: str, words: list[re.Match[str]]) -> list[Span]:
    runs: list[Span] = []
    for number, word in enumerate(words):
        start = runs.pop()[0] if number and _adjoin(text, words[number - 1], word) else word.start()
        runs.append((start, word.end()))
    return runs


def _is_inverted(text: str, last: Span, start: int, end: int) -> bool:
    """ "Okafor, Ada." at the start of a line or a field is one name."""
    if text[last[1] : start] != ", " or not _INVERTED.match(text, end):
        return False
    before = text[max(0, last[0] - 8) : last[0]].rstrip(" *-#")
    return before[-1:] in ("", "\n", ":") and (" " not in text[start:end] or " " not in text[slice(*last)])


def _uninverted(text: str, runs: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in runs:
        joined.append((joined.pop()[0] if joined and _is_inverted(text, joined[-1], start, end) else start, end))
    return joined
