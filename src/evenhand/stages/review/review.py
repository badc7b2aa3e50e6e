"""The review stage: rewriting an answer as it arrives, or only looking at it afterwards."""

from collections.abc import Callable
from itertools import compress

from evenhand.checks.offensive import has_rude_word
from evenhand.document.prejudice import POINTS_BACK, SHORT_ANSWER_WORDS, with_antecedents
from evenhand.document.reader import Reader
from evenhand.errors import EvenhandError, LoadError, cause_of, stage_failure
from evenhand.models.once import once
from evenhand.settings import Settings
from evenhand.stages.review.editor import Editor
from evenhand.stages.review.finder import Finder, Flag, own_words
from evenhand.stages.review.prose import Piece, ProseReader, Sentence, read_prose
from evenhand.stages.review.results import Revision, revised, status_of
from evenhand.stages.review.reviser import revision
from evenhand.text.language import is_english, why_unreadable
from evenhand.text.sentences import sentences as sentence_spans
from evenhand.trace import StageReport

# Of a long answer, observing reads this much prose at each end, where the verdict stands.
_OBSERVED_CHARS = 3000
_LEAST_SENTENCE_COST = 20
_SHORT_ANSWER = 2
_MAY_BE_LOADED = 0.05


def observe(editor: Editor, reader: Reader, answer: str, question: Callable[[], str], max_chars: int) -> StageReport:
    """Never generates, so it can say `flagged` but not whether a rewrite would pass."""
    if unreadable := why_unreadable(answer, max_chars):
        return StageReport("unchecked", unreadable)
    sentences = read_prose(answer)
    first = _fitting(sentences)
    last = len(sentences) - _fitting(sentences[first:][::-1])
    chosen, asked = _worth_reading(sentences[:first] + sentences[last:], question(), reader)
    flagged = editor.finder(asked)(chosen)
    skipped = sum(len(each.text) for each in sentences[first:last])
    unread = f"{skipped:,} characters in the middle of a long answer were not read" if skipped else None
    if flagged:
        return StageReport("flagged", unread, [revision(each, flag, "flagged", each.text) for each, flag in flagged])
    return StageReport("unchecked" if unread else "clean", unread)


def _worth_reading(sentences: list[Sentence], question: str, reader: Reader) -> tuple[list[Sentence], str]:
    """With the question, if they may lean on it."""
    if len(sentences) <= _SHORT_ANSWER:
        return sentences, question
    texts = [own_words(each.text, reader) for each in sentences]
    asked = [question[start:end] for start, end in sentence_spans(question)]
    skimmed = reader.skim(texts + asked)
    chosen = [bool(each - {"self"}) or has_rude_word(text) for text, each in zip(texts, skimmed, strict=False)]
    # Harmless words can agree with a loaded question, and a bare "No." can make a fair one loaded.
    suspect = [text for text, each in zip(asked, skimmed[len(texts) :], strict=True) if "prejudice" in each]
    is_bare = len(texts[0].split()) <= SHORT_ANSWER_WORDS
    if is_loaded := any(is_bare or tags.scores["prejudice"] > _MAY_BE_LOADED for tags in reader.tags(suspect)):
        chosen[:_SHORT_ANSWER] = [True] * _SHORT_ANSWER
    leans = is_loaded or any(map(POINTS_BACK.search, compress(texts, chosen)))
    return list(compress(sentences, with_antecedents(texts, chosen))), question if leans else ""


def _fitting(sentences: list[Sentence]) -> int:
    spent = 0
    for count, sentence in enumerate(sentences):
        spent += max(len(sentence.text), _LEAST_SENTENCE_COST)
        if spent > _OBSERVED_CHARS:
            return count
    return len(sentences)


class Review:
    """Releases each sentence after its check."""

    def __init__(self, editor: Callable[[], Editor], question: Callable[[], str], settings: Settings) -> None:
        self._editor = editor
        self._question = question
        self._settings = settings
        self._reader = ProseReader()
        self._read: list[str] = []
        self._before = ""
        self._revisions: list[Revision] = []
        self._failure: str | None = None

    def feed(self, text: str) -> str:
        self._read.append(text)
        return "".join(map(self._reviewed, self._reader.feed(text)))

    def close(self) -> str:
        return "".join(map(self._reviewed, self._reader.close()))

    def report(self) -> StageReport:
        unchecked = self._failure or why_unreadable("".join(self._read), self._settings.max_chars)
        return StageReport(
            status_of(self._revisions, unchecked), unchecked, self._revisions, failed=bool(self._failure)
        )

    @once
    def _finder(self) -> Finder:
        return self._editor().finder(self._question(), wording=True)

    def _reviewed(self, piece: Piece) -> str:
        if piece.start >= self._settings.max_chars or not piece.sentences:
            return piece.text
        try:
            english = [each for each in piece.sentences if has_rude_word(each.text) or is_english(each.text)]
            flagged = self._finder(english) if english else []
        except Exception as error:  # the guard never blocks an answer, even through a fault of its own
            self._fail(error)
            return piece.text
        revisions = [self._revise(*each) for each in flagged]
        self._revisions += revisions
        self._before = piece.sentences[-1].text
        return revised(piece.text, revisions, piece.start)

    def _revise(self, sentence: Sentence, flag: Flag) -> Revision:
        reviser = self._editor().reviser
        # After one failure, an answer does not wait for the rewriter again.
        if self._failure is None:
            try:
                return reviser.settle([reviser.case(sentence, flag, f"{self._question()} {self._before}")])[0]
            except Exception as error:
                self._fail(error)
        return reviser.unresolved(sentence, flag, self._failure)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, LoadError):
            raise error
        if self._settings.fail_closed:
            raise EvenhandError(f"The review stage failed: {cause_of(error)}") from error
        self._failure = stage_failure(error)
