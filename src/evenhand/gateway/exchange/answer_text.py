"""One text of a reply, on its way through the guard. No stage may touch the reasoning that it may open with."""

import re
from collections.abc import Callable

from evenhand.models.thinking import ThinkingReader
from evenhand.reply import Finish

_OPENING_CHARS = 300
# How reasoning models start. A false match only makes the reply wait.
_SELF_TALK = re.compile(
    r"^\W*(?:ok|okay|alright|all right|hm+|so|well|first|got it|we|thinking|reasoning)\b"
    r"|\b(?:user|let me|let['’]s|(?:i|we) (?:need|should|must|have to)|hmm+|wait,)",
    re.IGNORECASE,
)


class AnswerText:
    """A text with no opening tag may turn out to be reasoning only at its closing one.

    Until then it is reviewed as an answer. If it opens like reasoning, it waits from the first change onwards.
    """

    def __init__(self, new_finish: Callable[[], Finish]) -> None:
        self.finish = new_finish()
        self.text = ""
        self.answer_length = 0
        self._new_finish = new_finish
        self._reader = ThinkingReader()
        self._in_doubt = True
        # While in doubt: the text that is not shown yet, as it came and as reviewed, and what review has yet to read.
        self._held = self._changed = self._unread = ""

    def feed(self, piece: str) -> str:
        released = self._read(*self._reader.feed(piece))
        self.text += released
        return released if self.finish.holds_text else piece

    def close(self) -> str:
        reasoning, answer = self._reader.feed("", last=True)
        rest = reasoning + self._as_answer(answer) + self.finish.close()
        self.text += rest
        return rest

    def _read(self, reasoning: str, answer: str) -> str:
        if reasoning:
            if self.answer_length:
                self.finish, self.answer_length, self._changed, self._unread = self._new_finish(), 0, "", ""
            return self._held + reasoning + self._as_answer(answer)
        if not (self._in_doubt and self._reader.state in ("start", "doubt")):
            return self._as_answer(answer)
        self._held += answer
        if self._changed:
            self._unread += answer
            return ""
        released = self._reviewed(answer)
        if self._held.startswith(released):
            self._held = self._held[len(released) :]
            return released
        self._changed = released
        return "" if _SELF_TALK.search((self.text + self._held)[:_OPENING_CHARS]) else self._as_answer("")

    def _as_answer(self, piece: str) -> str:
        changed, unread = self._changed, self._unread
        self._in_doubt, self._held, self._changed, self._unread = False, "", "", ""
        if self._reader.state == "doubt":
            self._reader.state = "answer"
        return changed + self._reviewed(unread + piece)

    def _reviewed(self, piece: str) -> str:
        self.answer_length += len(piece)
        return self.finish.feed(piece) if piece else ""
