"""Whether two texts have the same content, word for word but for synonyms. In doubt, they do not."""

import re
import unicodedata
from collections import Counter
from difflib import SequenceMatcher

from evenhand.checks.quantities import quantities
from evenhand.checks.synonyms import plain_words
from evenhand.checks.wording import stem
from evenhand.text.edits import Edit, apply_edits
from evenhand.text.folding import fold
from evenhand.text.sentences import sentences

_EMPTY = re.compile(
    r"an?|the|and|but|as|at|in|into|of|to|that|this|these|those|you|your|it|its|they|their|there|is|are|be|been|being"
    r"|am|do|does|did|have|has|get|which|who|also|just|really|please|well|like"
)
# These change what the words around them claim, so no judge may excuse them.
_DECISIVE = re.compile(
    r"not|may|can|will|would|should|must|probably|always|usually|often|sometimes|rarely|only|all|some|any|most|many"
    r"|few|if|unless|until|before|after|because|or|without|except|avoid|stop|prevent|more|less|too|never|could"
)
_LIST_MARK = re.compile(r"(?m)^ *\d{1,2}[.)] ")
_OPERATOR = re.compile(r"(?<=\S )[-+*/=<>](?= )|[×÷≤≥≠^]")
_OPENING_PHRASE = re.compile(
    r"\W*(?:if|when|unless|until|before|after|because|since|while|during|at|in|on|for|with|to)\b"
)
_LONGEST_SWAP = 3

Words = list[str]


def difference(original: str, restyled: str) -> str | None:
    """The first difference, or None. Sentences may be split or joined, and an opening phrase may go to the end."""
    old, new = _sentences(original), _sentences(restyled)
    while old or new:
        may_move = any(_OPENING_PHRASE.match(fold(each[0])) for each in (old, new) if each)
        before, after = _words(old.pop(0)) if old else [], _words(new.pop(0)) if new else []
        while (old and _stems(before) < _stems(after)) or (new and _stems(after) < _stems(before)):
            if _stems(before) < _stems(after):
                before += _words(old.pop(0))
            else:
                after += _words(new.pop(0))
        if problem := _changed(before, after) or _changed(_decisive(before), _decisive(after), counted=True):
            return problem
        first, second = _in_order(before), _in_order(after)
        if first != second and not (may_move and _is_rotation(first, second)):
            return f'it reorders "{" ".join(before)[:80]}"'
    return None


def only_swaps_words(original: str, restyled: str) -> bool:
    """Whether each difference is a few words in place of a few others, which a judge may find to be synonyms."""
    before, after = ([word for each in _sentences(text) for word in _words(each)] for text in (original, restyled))
    steps = SequenceMatcher(None, [*map(stem, before)], [*map(stem, after)], autojunk=False).get_opcodes()
    swaps = [(before[a:b], after[c:d]) for step, a, b, c, d in steps if step != "equal"]
    return all(0 < len(side) <= _LONGEST_SWAP and not _decisive(side) for swap in swaps for side in swap)


def is_decisive(word: str) -> bool:
    return bool(_DECISIVE.fullmatch(word))


def _sentences(text: str) -> list[str]:
    text = _LIST_MARK.sub("", text)
    return [text[start:end] for start, end in sentences(text) if _words(text[start:end])]


def _words(sentence: str) -> Words:
    """A quantity is one word, however it was written."""
    spelled = _OPERATOR.sub(lambda sign: f" {unicodedata.name(sign[0])} ", sentence)
    folded = fold(spelled)
    amounts = [Edit(*span, " " + re.sub(r"\W", "", value) + " ") for value, span in quantities(folded)]
    return [word for word in plain_words(apply_edits(folded, amounts)) if not _EMPTY.fullmatch(word)]


def _stems(words: Words) -> set[str]:
    return set(map(stem, words))


def _decisive(words: Words) -> Words:
    return [word for word in words if is_decisive(word)]


def _changed(before: Words, after: Words, counted: bool = False) -> str | None:
    for verb, one, other in (("drops", before, after), ("adds", after, before)):
        others = _stems(other)
        missing = list(Counter(one) - Counter(other)) if counted else [word for word in one if stem(word) not in others]
        if missing:
            return f'it {verb} "{" ".join(missing)[:80]}"'
    return None


def _in_order(words: Words) -> Words:
    """A sentence that was split may name its subject twice."""
    stems = [*map(stem, words)]
    return [each for number, each in enumerate(stems) if is_decisive(words[number]) or each not in stems[:number]]


def _is_rotation(before: Words, after: Words) -> bool:
    return any(after == before[cut:] + before[:cut] for cut in range(1, len(before)))
