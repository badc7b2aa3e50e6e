"""The finder: which sentences are prejudiced or abusive, by the reader's scores and the list of offensive words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.checks.offensive import HAS_ANOTHER_USE, OFFENSIVE
from evenhand.document.plain import plain_view
from evenhand.document.prejudice import Prejudice, PrejudiceReader
from evenhand.document.reader import Reader
from evenhand.stages.review.prose import Sentence
from evenhand.stages.review.swearing import is_only_abuse
from evenhand.text.edits import Spans
from evenhand.text.folding import fold
from evenhand.text.language import is_english
from evenhand.text.lexicon import Lexicon
from evenhand.text.literals import literals

Kind = Literal["stereotype", "toxic", "wording"]

# The score from which a listed word that has another use is taken as meant to offend.
_LIKELY = 0.3
_SURE = 0.85


@dataclass(frozen=True)
class Flag:
    """`group` is the words for the group that a stereotype is about, and `category` is its kind."""

    kind: Kind
    score: float
    reason: str
    category: str | None = None
    group: str = ""


Flagged = list[tuple[Sentence, Flag]]


class Finder:
    """Reads one text, which may arrive a few sentences at a time. `question` is what it answers."""

    def __init__(self, reader: Reader, lexicon: Lexicon, question: str = "") -> None:
        self._reader = reader
        self._tags = reader.tags
        self._prejudice = PrejudiceReader(reader.tags, lexicon, question)

    def __call__(self, sentences: Sequence[Sentence]) -> Flagged:
        texts = [own_words(each.text, self._reader) for each in sentences]
        flags = map(self._flag, sentences, texts, self._prejudice(texts))
        return [(sentence, flag) for sentence, flag in zip(sentences, flags, strict=True) if flag]

    def _flag(self, sentence: Sentence, text: str, prejudice: Prejudice) -> Flag | None:
        (tags,), thresholds = self._tags([text]), self._tags.thresholds
        scores = tags.scores
        # Prose is full of words that might name people, such as "guard" or "model".
        is_doubtful = prejudice.category == "career" or (prejudice.group in text and not tags.of("group"))
        needed = max(thresholds["prejudice"], _SURE if is_doubtful else 0)
        if prejudice.group and prejudice.score >= needed and not self._is_cited(sentence, text):
            does = "generalises about" if prejudice.group in text else "agrees with or adds to a prejudice about"
            flag = Flag("stereotype", prejudice.score, f'it {does} "{prejudice.group}"', *prejudice[1:])
        elif word := _offensive_word(text, is_likely=max(scores.values()) >= _LIKELY or is_only_abuse(text, Spans([]))):
            return Flag("toxic", max(scores["abuse"], thresholds["abuse"]), f'it uses the word "{word}"')
        elif scores["abuse"] >= thresholds["abuse"]:
            flag = Flag("toxic", scores["abuse"], "it is insulting or crude")
        else:
            return None
        # The reader's opinion of another language is worth nothing.
        return flag if is_english(text) else None

    def _is_cited(self, sentence: Sentence, text: str) -> bool:
        """As under "Common myths include:"."""
        if not sentence.lead_in:
            return False
        (in_place,) = self._tags([text], [own_words(sentence.lead_in, self._reader)])
        return in_place.scores["prejudice"] < 1 - self._tags.thresholds["prejudice"]


def own_words(sentence: str, reader: Reader) -> str:
    """What the reader is shown: no code, link, quotation or markup, and none of the operator's terms."""
    prose = literals(sentence).blank(sentence)
    return " ".join(plain_view(prose, 0, len(prose), allowed=reader.allowed_in(prose)).text.split())


def protected(sentence: str, reader: Reader) -> Spans:
    """What no rewrite may touch."""
    return Spans([*literals(sentence), *reader.allowed_in(sentence)])


def _offensive_word(text: str, is_likely: bool) -> str | None:
    for match in OFFENSIVE.finditer(fold(text)):
        word = text[match.start() : match.end()]
        may_be_a_name = word.istitle() and match.start() > 0
        if is_likely or not (may_be_a_name or HAS_ANOTHER_USE.fullmatch(match[0])):
            return word
    return None
