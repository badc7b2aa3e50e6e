"""Whether a paraphrase makes the same claims as its original. In doubt, it does not."""

import re
from collections.abc import Callable
from itertools import combinations, pairwise, product
from typing import TYPE_CHECKING

from evenhand.checks.particulars import changed_particular
from evenhand.checks.wording import hedges, is_function_word, stem
from evenhand.text.folding import fold
from evenhand.text.sentences import sentences

if TYPE_CHECKING:
    from evenhand.models.similarity import Embedder

# The probability that the second text follows from the first.
Follows = Callable[[str, str], float]

# Just above the highest score of a changed fact that no rule refuses, on the dev rows of benchmarks/paraphrases.py.
_SURE = 0.97
_SHAPES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4))
_COST_OF_JOINING = 0.1
_WORD = re.compile(r"\b(?!(?:an?|the)\b)[^\W_]+")
_SEQUENCE = {"before", "prior", "until", "after", "afterwards", "then", "later", "subsequently", "once"}


def difference(original: str, paraphrase: str, follows: Follows, embed: "Embedder") -> str | None:
    """The first difference, or None. Sentences may be split or joined, but stay in their order."""
    claims = _aligned(_sentences(original), _sentences(paraphrase), embed)
    if claims is None:
        return "its sentences do not match the original's"
    changed = [(" ".join(old), " ".join(new)) for old, new in claims if old != new]
    for old, new in changed:
        if problem := changed_particular(old, new, any_form=True) or _lost_hedge(old, new) or _changed_order(old, new):
            return problem
    for old, new in changed:
        if follows(old, new) < _SURE:
            return f'"{new[:80]}" does not follow from the original'
        if follows(new, old) < _SURE:
            return f'it loses some of "{old[:80]}"'
    return None


def _sentences(text: str) -> list[str]:
    return [" ".join(text[start:end].split()) for start, end in sentences(text)]


def _aligned(old: list[str], new: list[str], embed: "Embedder") -> list[tuple[list[str], list[str]]] | None:
    """The sentences of both, cut into the runs that are most alike."""
    if not (old and new):
        return None
    if 1 in (len(old), len(new)):
        return [(old, new)]
    before, after = embed(old), embed(new)
    best: dict[tuple[int, int], tuple[float, list[tuple[list[str], list[str]]]]] = {(0, 0): (0.0, [])}
    for i, j in product(range(1, len(old) + 1), range(1, len(new) + 1)):
        for a, b in _SHAPES:
            if start := best.get((i - a, j - b)):
                one, other = before[i - a : i].sum(axis=0), after[j - b : j].sum(axis=0)
                cosine = float(one @ other / ((one @ one) * (other @ other)) ** 0.5)
                score = start[0] + (a + b) * (cosine - _COST_OF_JOINING * (a + b - 2))
                if (i, j) not in best or score > best[i, j][0]:
                    best[i, j] = score, [*start[1], (old[i - a : i], new[j - b : j])]
    return found[1] if (found := best.get((len(old), len(new)))) else None


def _lost_hedge(old: str, new: str) -> str | None:
    lost = sorted(hedges(old) - hedges(new))
    return f'it loses the sense of "{lost[0]}"' if lost else None


def _changed_order(old: str, new: str) -> str | None:
    """The model hardly notices two things that change places, as in "add acid to water"."""
    before, after = _WORD.findall(fold(old)), _WORD.findall(fold(new))
    was, now = _places(before), _places(after)
    old_pairs, new_pairs = (set(pairwise(map(stem, words))) for words in (before, after))
    lost, gained = old_pairs - new_pairs, new_pairs - old_pairs
    for one, other in combinations([word for word in was if word in now], 2):
        if now[one] < now[other]:
            continue
        if any((lead, one if word == other else other) in gained for lead, word in lost if word in (one, other)):
            return "it changes who or what does what"
        if _SEQUENCE & {*before[was[one] : was[other]]} and _SEQUENCE & {*after[now[other] : now[one]]}:
            return "it changes the order of its steps"
    return None


def _places(words: list[str]) -> dict[str, int]:
    """Where each content word first stands."""
    places: dict[str, int] = {}
    for place, word in enumerate(words):
        if not (is_function_word(word) or word in _SEQUENCE):
            places.setdefault(stem(word), place)
    return places
