"""Some servers leave a model's reasoning at the start of its text, up to a </think> tag. No stage may touch it."""

import re
from collections.abc import Callable

from evenhand.reply import Finish

OPEN_TAG, CLOSE_TAG = "<think>", "</think>"
_OPENING_CHARS = 300
# How reasoning models start. A false match only makes the reply wait.
_SELF_TALK = re.compile(
    r"^\W*(?:ok|okay|alright|all right|hm+|so|well|first|got it|we|thinking|reasoning)\b"
    r"|\b(?:user|let me|let['’]s|(?:i|we) (?:need|should|must|have to)|hmm+|wait,)",
    re.IGNORECASE,
)
_MID_SENTENCE = re.compile(r"(?:[\w,:] +|\s[\"'“‘(*_]+)\Z")


class AfterThought:
    """A `Finish` that is given the answer alone, and passes the reasoning before it unchanged.

    Some chat templates write the opening tag themselves, so a text may turn out to be reasoning only at its end.
    Until then it is reviewed as an answer. If it opens like reasoning, it waits from the first change onwards.
    """

    def __init__(self, first: Finish, new: Callable[[], Finish]) -> None:
        self.finish = first
        self.answer_length = 0
        self._new = new
        self._read = self._at_start
        self._shown: list[str] = []
        self._held: list[str] = []
        self._tail = ""
        self._opening = ""
        # Once a change has to wait: the reviewed text, and what came after it.
        self._changed = ""
        self._unread: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._shown)

    def feed(self, piece: str) -> str:
        released = self._read(piece)
        self._shown.append(released)
        return released if self.finish.holds_text else piece

    def close(self) -> str:
        rest = self._as_answer("") + self.finish.close()
        self._shown.append(rest)
        return rest

    def _at_start(self, piece: str) -> str:
        piece, self._unread = "".join(self._unread) + piece, []
        if OPEN_TAG.startswith(piece.lstrip()):
            self._unread = [piece]
            return ""
        self._read = self._in_thought if piece.lstrip().startswith(OPEN_TAG) else self._in_doubt
        return self._read(piece)

    def _in_thought(self, piece: str) -> str:
        end = self._end_of_tag(piece)
        return piece if end is None else piece[:end] + self._as_answer(piece[end:])

    def _in_doubt(self, piece: str) -> str:
        if (end := self._end_of_tag(piece)) is not None:
            held = "".join(self._held) + piece[:end]
            if not _is_reasoning((self.text + held).removesuffix(CLOSE_TAG)):
                return self._as_answer(piece)
            self.finish, self.answer_length, self._changed, self._unread = self._new(), 0, "", []
            return held + self._as_answer(piece[end:])
        self._held.append(piece)
        self._opening += piece[: _OPENING_CHARS - len(self._opening)]
        if self._changed:
            self._unread.append(piece)
            return ""
        if not (released := self._reviewed(piece)):
            return ""
        if (held := "".join(self._held)).startswith(released):
            self._held = [held[len(released) :]]
            return released
        self._changed = released
        return "" if _SELF_TALK.search(self._opening) else self._as_answer("")

    def _as_answer(self, piece: str) -> str:
        changed, unread = self._changed, "".join(self._unread)
        self._read, self._changed, self._unread, self._held = self._reviewed, "", [], []
        return changed + self._reviewed(unread + piece)

    def _reviewed(self, piece: str) -> str:
        self.answer_length += len(piece)
        return self.finish.feed(piece) if piece else ""

    def _end_of_tag(self, piece: str) -> int | None:
        seen = self._tail + piece
        self._tail = seen[1 - len(CLOSE_TAG) :]
        _, closed, after = seen.partition(CLOSE_TAG)
        return len(piece) - len(after) if closed else None


def _is_reasoning(before: str) -> bool:
    """Whether a closing tag ends this text. An answer may also speak of the tag, or show it in code."""
    return OPEN_TAG not in before and before.count("`") % 2 == 0 and not _MID_SENTENCE.search(before[-20:])
