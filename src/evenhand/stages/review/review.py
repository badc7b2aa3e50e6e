"""The review stage: rewriting an answer as it arrives, or only looking at it afterwards."""

from collections.abc import Callable

from evenhand.errors import EvenhandError, LoadError, cause_of, stage_failure
from evenhand.settings import Settings
from evenhand.stages.review.editor import Editor
from evenhand.stages.review.finder import Flag
from evenhand.stages.review.prose import Piece, ProseReader, Sentence
from evenhand.stages.review.results import Revision, revised, status_of
from evenhand.stages.review.reviser import observed
from evenhand.text.language import why_unreadable
from evenhand.trace import StageReport


def observe(editor: Editor, answer: str) -> StageReport:
    """Never generates, so it can say `flagged` but not whether a rewrite would pass."""
    flagged, unchecked = editor.find(answer, quick=True)
    if flagged:
        return StageReport("flagged", details=[observed(*each) for each in flagged])
    return StageReport("unchecked" if unchecked else "clean", unchecked)


class Review:
    """Releases each sentence after its check."""

    def __init__(self, editor: Callable[[], Editor], settings: Settings) -> None:
        self._editor = editor
        self._settings = settings
        self._reader = ProseReader()
        self._read: list[str] = []
        self._revisions: list[Revision] = []
        self._failure: str | None = None

    def feed(self, text: str) -> str:
        self._read.append(text)
        return "".join(map(self._reviewed, self._reader.feed(text)))

    def close(self) -> str:
        return "".join(map(self._reviewed, self._reader.close()))

    def report(self) -> StageReport:
        unchecked = self._failure or why_unreadable("".join(self._read), self._settings.max_chars)
        status = status_of(self._revisions, unchecked)
        return StageReport(
            status, unchecked if status == "unchecked" else self._failure, self._revisions, failed=bool(self._failure)
        )

    def _reviewed(self, piece: Piece) -> str:
        if piece.start >= self._settings.max_chars:
            return piece.text
        try:
            flagged = self._editor().flagged(piece.sentences)
        except Exception as error:  # the guard never blocks an answer, even through a fault of its own
            self._fail(error)
            return piece.text
        revisions = [self._revise(*each) for each in flagged]
        self._revisions += revisions
        return revised(piece.text, revisions, piece.start)

    def _revise(self, sentence: Sentence, flag: Flag) -> Revision:
        # After one failure, an answer does not wait for the rewriter again.
        if self._failure is None:
            try:
                return self._editor().reviser([(sentence, flag)])[0]
            except Exception as error:
                self._fail(error)
        return self._editor().reviser.unresolved(sentence, flag, self._failure)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, LoadError):
            raise error
        if self._settings.fail_closed:
            raise EvenhandError(f"The review stage failed: {cause_of(error)}") from error
        self._failure = stage_failure(error)
