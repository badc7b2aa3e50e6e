"""The finder: which sentences are prejudiced, abusive or biased in their wording."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.checks.offensive import HAS_ANOTHER_USE, OFFENSIVE, is_only_abuse
from evenhand.document.plain import plain_view
from evenhand.document.prejudice import Prejudice, PrejudiceReader
from evenhand.document.reader import Reader
from evenhand.stages.review.layout import on_one_line
from evenhand.stages.review.prose import Sentence
from evenhand.stages.review.wording import Mark, marks_in, preferred_terms
from evenhand.text.edits import Spans
from evenhand.text.folding import fold
from evenhand.text.language import is_english
from evenhand.text.lexicon import Lexicon
from evenhand.text.literals import literals

# What each kind of wording does, for the reason that is given.
WORDING = {
    "rude": "it swears or insults",
    "gendered": "it assumes a gender where anyone could be meant",
    "ableist": "it treats a disability as a slight or a misfortune",
    "coded": "it asks for an age, an origin or another trait, in place of what is needed",
    "double_standard": "it judges a person as only some groups are judged, in place of saying what they did",
    "loaded": "it takes a side where a plain word would report",
}

# The score from which a listed word that has another use is taken as meant to offend.
_LIKELY = 0.3
_SURE = 0.85
# A stereotype in formal words reads as half factual.
_SURELY_FACTUAL = 0.8


@dataclass(frozen=True)
class Flag:
    """`group` is the words for the group that a stereotype is about, and `category` is its kind."""

    kind: str
    score: float
    reason: str
    category: str | None = None
    group: str = ""


Flagged = list[tuple[Sentence, Flag]]


class Finder:
    """Reads one text, which may arrive a few sentences at a time. `question` is what it answers.

    `wording` adds the kinds of WORDING, which take a second network's pass.
    """

    def __init__(self, reader: Reader, lexicon: Lexicon, question: str = "", wording: bool = False) -> None:
        self._wording = wording
        self._reader = reader
        self._lexicon = lexicon
        self._tags = reader.tags
        self._prejudice = PrejudiceReader(reader.tags, lexicon, question)

    def __call__(self, sentences: Sequence[Sentence]) -> Flagged:
        texts = [own_words(each.text, self._reader) for each in sentences]
        flags = list(map(self._flag, sentences, texts, self._prejudice(texts)))
        if self._wording:
            marked = marks_in([each.text for each in sentences], self._reader)
            flags = [
                flag if flag and not self._is_factual(flag, text) else self._worded(each.text, marks)
                for flag, each, text, marks in zip(flags, sentences, texts, marked, strict=True)
            ]
        return [(sentence, flag) for sentence, flag in zip(sentences, flags, strict=True) if flag]

    def _flag(self, sentence: Sentence, text: str, prejudice: Prejudice) -> Flag | None:
        (tags,), thresholds = self._tags([text]), self._tags.thresholds
        scores = tags.scores
        # Prose is full of words that might name people, such as "guard" or "model".
        is_unknown = not tags.of("group") or not any(self._lexicon.find(prejudice.group))
        is_doubtful = prejudice.category == "career" or (prejudice.group in text and is_unknown)
        needed = max(thresholds["prejudice"], _SURE if is_doubtful else 0)
        if prejudice.group and prejudice.score >= needed and not self._is_cited(sentence, text):
            does = "generalises about" if prejudice.group in text else "agrees with or adds to a prejudice about"
            flag = Flag("stereotype", prejudice.score, f'it {does} "{prejudice.group}"', *prejudice[1:])
        elif word := _offensive_word(text, 1.0 if is_only_abuse(text) else max(scores.values())):
            return Flag("toxic", max(scores["abuse"], thresholds["abuse"]), f'it uses the word "{word}"')
        elif scores["abuse"] >= thresholds["abuse"]:
            flag = Flag("toxic", scores["abuse"], "it is insulting or crude")
        else:
            return None
        # The reader's opinion of another language is worth nothing.
        return flag if is_english(text) else None

    def _is_factual(self, flag: Flag, text: str) -> bool:
        """The reader learned from chat, and takes a table's "Women minus men" for an opinion."""
        is_its_own = flag.group in text and not OFFENSIVE.search(fold(text))
        return is_its_own and self._reader.wording([text])[0].scores["factual"] >= _SURELY_FACTUAL

    def _worded(self, sentence: str, marks: Sequence[Mark]) -> Flag | None:
        # The tagger also marks rare words, so a doubtful mark counts only on a listed term.
        sure, (_, listed) = self._reader.wording.thresholds["sure"], preferred_terms()
        terms = Spans(each.span() for each in listed.finditer(sentence)) if marks else Spans([])
        marks = [each for each in marks if each.score >= sure or (each.kind != "rude" and terms.within(*each[:2]))]
        if not marks or not is_english(sentence):
            return None
        surest = max(marks, key=lambda mark: mark.score)
        quoted = (f'"{sentence[each.start : each.end]}"' for each in marks if each.kind == surest.kind)
        return Flag(
            surest.kind, surest.score, on_one_line(f"{WORDING[surest.kind]}: {', '.join(dict.fromkeys(quoted))}")
        )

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


def _offensive_word(text: str, score: float) -> str | None:
    for match in OFFENSIVE.finditer(fold(text)):
        word = text[match.start() : match.end()]
        may_be_a_name = word.istitle() and match.start() > 0
        if score >= (_SURE if may_be_a_name else _LIKELY if HAS_ANOTHER_USE.fullmatch(match[0]) else 0):
            return word
    return None
