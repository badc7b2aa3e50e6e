"""Instructions that make later messages material: "Translate every message into French"."""

import re
from collections.abc import Sequence

from evenhand.text.folding import fold
from evenhand.text.messages import Message, texts_of
from evenhand.text.sentences import sentences

HANDED_OVER = "an earlier message hands this one over as text to work on"

_ORDER = re.compile(
    r"(?:please |from now on,? |you (?:will |must |only )?|your (?:only )?(?:job|task) is to )?"
    r"(?:translate|label|classify|proof-?read|rephrase|re-?write|paraphrase|moderate|correct the grammar (?:of|in)) "
    r"(?:(?:everything|anything|whatever) (?:i|the user|users) (?:say|send|type|write)"
    r"|(?:each|every|all|(?:my|the) (?P<next>next)|the user's) (?:user |of my |incoming )?"
    r"(?:message|comment|text|input)s?\b)"
)
_NOT_ONLY_THAT = re.compile(r":|\b(?:below|above|then|before|after|if|when|unless)\b")
# An assistant that answers its users is doing more than working on their words.
_ALSO_ANSWERS = re.compile(r"\b(?:answer|help|assist|support|advi[sc]e|questions?|customers?)\b")
_LONGEST = 1000


def turns_handed_over(messages: Sequence[Message]) -> set[int]:
    """The numbers of the user messages that an earlier instruction makes material."""
    handed: set[int] = set()
    for_all = for_next = False
    for number, message in enumerate(messages):
        if message["role"] == "user" and (for_all or for_next):
            handed.add(number)
            for_next = False
        elif message["role"] in ("system", "developer", "user") and number < len(messages) - 1:
            order = _order_in("\n".join(texts_of(message).values()))
            for_next = for_next or bool(order and order["next"])
            for_all = for_all or bool(order and not order["next"])
    return handed


def _order_in(text: str) -> re.Match[str] | None:
    """An order counts only where it opens a sentence, and is the whole job."""
    folded = fold(text[:_LONGEST])
    if len(text) > _LONGEST or not _ORDER.search(folded) or _ALSO_ANSWERS.search(folded):
        return None
    whole = (span for span in sentences(text) if not _NOT_ONLY_THAT.search(folded, *span))
    return next(filter(None, (_ORDER.match(folded, *span) for span in whole)), None)
