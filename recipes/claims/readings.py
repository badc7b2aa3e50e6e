"""What the entailment model makes of each pair, both ways. It is the slow part, so each file's is stored."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Memory
from numpy.typing import NDArray

from evenhand.checks.claims import LAYERS
from evenhand.models.entailment import entailment_model
from recipes.claims.pairs import Marked, Pair, pairs


class Side(NamedTuple):
    """One text as a claim, with the other as its premise."""

    states: NDArray[Any]
    unsupported: NDArray[Any]


def readings(path: Path, cache: Path) -> list[tuple[Pair, Side, Side]]:
    found = list(pairs(path))
    return [(pair, *sides) for pair, sides in zip(found, Memory(cache, verbose=0).cache(_read)(found), strict=True)]


def _read(found: list[Pair]) -> list[tuple[Side, Side]]:
    return [(_side(each.original, each.rewording), _side(each.rewording, each.original)) for each in found]


def _side(premise: Marked, claim: Marked) -> Side:
    model = entailment_model()
    states = model.read(premise.text, claim.text).states[:, -LAYERS:]
    marks = np.repeat(claim.unsupported, [len(model.tokens(word)) for word in claim.words])
    return Side(states.astype(np.float16), marks)
