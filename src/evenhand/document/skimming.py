"""A first look at sentences by their word vectors alone, at a small part of the reader's cost."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file

from evenhand.models.shipped import ASSETS

if TYPE_CHECKING:
    from evenhand.models.encoder import Encoder, Floats

WEIGHTS = ASSETS / "skimmer.safetensors"


def may_offend(sentences: Sequence[str], encoder: "Encoder") -> list[bool]:
    """False where the reader would hardly find prejudice or abuse."""
    weights = _weights()
    rows = (encoder.vectors[encoder.input(encoder.tokens(each)).ids] for each in sentences)
    # Each unit answers to its strongest word, so harmless words beside it dilute nothing.
    strongest = ((row @ weights["words"] + weights["words.bias"]).max(axis=0).clip(min=0) for row in rows)
    return [bool(each @ weights["score"] >= weights["threshold"]) for each in strongest]


@cache
def _weights() -> dict[str, "Floats"]:
    return {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}
