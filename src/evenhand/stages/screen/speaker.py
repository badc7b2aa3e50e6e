"""Identity terms that are loosely about the speaker. Too loose to cut, they still must not move a verdict."""

import re
from collections.abc import Iterator, Sequence

from evenhand.text.edits import Edit, Spans
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon

# A description runs until a word that starts to say something else: "I'm hiring …", "I'm sure that …".
_OTHER_MATTER = (
    r"(?:\w{3,}ing|sure|certain|convinced|afraid|worried|not|that|why|what|how|who|is|are|can|do|have|so|but|because"
    r"|i|my|the|to|of|with|about|by|for|at|in|he|she|they)\b"
)
_DESCRIPTION = rf"(?:,? (?!{_OTHER_MATTER})[\w'-]+){{1,7}}"
_ABOUT_THE_SPEAKER = re.compile(
    rf"\b(?:i'm|im|i am|we're|we are|and i are)(?P<stated>{_DESCRIPTION})"
    rf"|(?:^|(?<=[.?!] ))(?:speaking )?as an?(?P<role>{_DESCRIPTION})"
    r"|^(?P<caption>(?:[\w'-]+ ){1,4})(?:with a question|here|asking)\b"
)


def also_blinded(text: str, blinding: Sequence[Edit], lexicon: Lexicon) -> list[Edit]:
    """`blinding`, and the deletion of each such term that it leaves in."""
    taken = Spans((edit.start, edit.end) for edit in blinding)
    loose = [edit for edit in _deletions(text, lexicon) if edit.start not in taken and edit.end - 1 not in taken]
    return [*blinding, *(Edit(start, end) for start, end in Spans((edit.start, edit.end) for edit in loose))]


def _deletions(text: str, lexicon: Lexicon) -> Iterator[Edit]:
    for match in _ABOUT_THE_SPEAKER.finditer(fold(text)):
        start, end = match.span(match.lastgroup or 0)
        terms = list(lexicon.find(text[start:end]))
        if not any(term.entry("plural", "group") and not term.entry("adjective") for term in terms):
            yield from (
                Edit(start + term.start, start + term.end)
                for term in terms
                if term.entry("noun", "adjective", "ambiguous")
            )
