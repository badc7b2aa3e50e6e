"""Some servers leave a model's reasoning at the start of its text, up to a </think> tag. This tells the two apart."""

import re
from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Literal

from evenhand.models.chat import Completion

_MID_SENTENCE = re.compile(r"(?:[\w,:] +|\s[\"'“‘(*_]+)\Z")


class ThinkingReader:
    """Parts one text, as it arrives, into reasoning with its tags and answer. No character is lost.

    Some chat templates write the opening tag themselves. With `maybe_open`, a text with none is an answer in "doubt":
    should a closing tag come, `feed` gives reasoning, and all that it gave before was reasoning too.
    """

    def __init__(self, maybe_open: bool = True, tag: str = "think") -> None:
        self.state: Literal["start", "thinking", "doubt", "answer"] = "start"
        self._maybe_open = maybe_open
        self._open, self._close = f"<{tag}>", f"</{tag}>"
        self._read: list[str] = []
        self._tail = ""

    def feed(self, piece: str, last: bool = False) -> tuple[str, str]:
        """The reasoning, and the answer, that can be given out now."""
        if self.state == "start":
            piece, self._tail = self._tail + piece, ""
            if self._open.startswith(piece.lstrip()) and not last:
                self._tail = piece
                return "", ""
            untagged: Literal["doubt", "answer"] = "doubt" if self._maybe_open else "answer"
            self.state = "thinking" if piece.lstrip().startswith(self._open) else untagged
        if self.state == "answer":
            return "", piece
        self._read.append(piece)
        seen = self._tail + piece
        self._tail = seen[1 - len(self._close) :]
        _, closed, after = seen.partition(self._close)
        if not closed:
            return (piece, "") if self.state == "thinking" else ("", piece)
        # An answer may also speak of the tag, or show it in code.
        before = "".join(self._read).partition(self._close)[0]
        mentioned = self._open in before or before.count("`") % 2 or _MID_SENTENCE.search(before[-20:])
        end = 0 if self.state == "doubt" and mentioned else len(piece) - len(after)
        self.state = "answer"
        return piece[:end], piece[end:]


def without_thinking(answer: Completion, tag: str = "think") -> Completion:
    thought, text = ThinkingReader(tag=tag).feed(answer.text, last=True)
    if not thought:
        return answer
    return replace(answer, text=text.lstrip(), reasoning=answer.reasoning or _untagged(thought, tag))


def stream_without_thinking(pieces: Iterable[Completion]) -> Generator[Completion, None, None]:
    """The reasoning comes in one piece, with the start of the answer."""
    reader, thought, reasoned = ThinkingReader(maybe_open=False), "", False
    for piece in pieces:
        more, text = reader.feed(piece.text, last=bool(piece.finish_reason))
        thought, reasoned = thought + more, reasoned or bool(piece.reasoning)
        if thought and ((text := text.lstrip()) or piece.finish_reason):
            piece, thought = piece if reasoned else replace(piece, reasoning=_untagged(thought)), ""
        yield replace(piece, text=text)
    if (rest := reader.feed("", last=True)[1]) or thought:
        yield Completion(rest, _untagged(thought))


def _untagged(thought: str, tag: str = "think") -> str:
    return thought.strip().removeprefix(f"<{tag}>").removesuffix(f"</{tag}>").strip()
