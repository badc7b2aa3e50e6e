"""Whether a paraphrase makes the same claims as its original. In doubt, it does not."""

from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from evenhand.checks.particulars import changed_particular
from evenhand.models.shipped import ASSETS, shipped_heads
from evenhand.text.sentences import sentences

if TYPE_CHECKING:
    from evenhand.models.deberta import Deberta
    from evenhand.models.similarity import Embedder

WEIGHTS = ASSETS / "claims.safetensors"
LAYERS = 3
_SHAPES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4))
_COST_OF_JOINING = 0.1


def difference(original: str, paraphrase: str, load: Callable[[], "Deberta"], embed: "Embedder") -> str | None:
    """The first difference, or None. Sentences may be split or joined, but stay in their order."""
    claims = _aligned(_sentences(original), _sentences(paraphrase), embed)
    if claims is None:
        return "its sentences do not match the original's"
    changed = [(" ".join(old), " ".join(new)) for old, new in claims if old != new]
    for old, new in changed:
        if problem := changed_particular(old, new, any_form=True):
            return problem
    for old, new in changed:
        added, lost = _doubt(load(), old, new), _doubt(load(), new, old)
        if added + lost > 1:
            if added >= lost:
                return f'"{new[:80]}" does not follow from the original'
            return f'it loses some of "{old[:80]}"'
    return None


def _doubt(model: "Deberta", premise: str, claim: str) -> float:
    """The odds that a token of the claim lacks support, summed over its tokens, with 1 as the most that may pass.

    The model's own verdict overlooks one wrong word, so a head reads what its last layers hold for each token.
    """
    if not (reading := model.read(premise, claim)):
        return np.inf
    head, states = shipped_heads(WEIGHTS), reading.states[:, -LAYERS:].reshape(len(reading.states), -1)
    hidden = np.maximum(states @ head["hidden.weight"].T + head["hidden.bias"], 0)
    return float(np.exp(np.minimum(hidden @ head["odds.weight"].T + head["odds.bias"], 50)).sum())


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
