"""Dividing the pairs into train, validation and test, with related rows on one side."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence

from evenhand.errors import EvenhandError
from evenhand.jobs import digest
from evenhand.training.annotate.near_copies import families
from evenhand.training.annotate.texts import Text, same_text

SPLITS = ("train", "validation", "test")
_LARGE_FAMILY = 0.02


def parse_shares(text: str) -> list[float]:
    try:
        shares = [float(part) for part in re.split("[/,:]", text)]
    except ValueError:
        shares = []
    total = sum(shares)
    if len(shares) != len(SPLITS) or min(shares) < 0 or not (math.isclose(total, 100) or math.isclose(total, 1)):
        raise EvenhandError("--split takes the train, validation and test shares, which add up to 100, as in 70/10/20.")
    return [share / total for share in shares]


def assign_splits(
    pairs: Sequence[tuple[str, str]], source: Sequence[Text], shares: Sequence[float], seed: int
) -> list[str]:
    """A split for each pair of an original and its rewrite. `source` is every row read, for its groups."""
    room = {split: share * len(pairs) for split, share in zip(SPLITS, shares, strict=True) if share}
    groups = families(pairs, _same_group(pairs, source))

    def turn(family: list[int]) -> tuple[int, str]:
        # Large families go first, while there is room. The rest go by content, so row order does not matter.
        large = len(family) if len(family) > _LARGE_FAMILY * len(pairs) else 1
        return -large, digest([seed, min(same_text(pairs[row][0]) for row in family)])

    splits = [""] * len(pairs)
    for family in sorted(groups, key=turn):
        fitting = (split for split, left in room.items() if left + 0.5 >= len(family))
        chosen = next(fitting, max(room, key=room.__getitem__))
        room[chosen] -= len(family)
        for row in family:
            splits[row] = chosen
    if min(room.values()) < -max(1, 0.05 * len(pairs)):
        warnings.warn(
            f"{max(map(len, groups)):,} related pairs had to stay together, so the split is not as asked.", stacklevel=2
        )
    return splits


def _same_group(pairs: Sequence[tuple[str, str]], source: Sequence[Text]) -> Iterator[tuple[int, int]]:
    """A text that was a duplicate across two groups joins them."""
    rows = {same_text(original): row for row, (original, _) in enumerate(pairs)}
    first: dict[str, int] = {}
    for text in source:
        if text.group and (row := rows.get(same_text(text.text))) is not None:
            yield first.setdefault(text.group, row), row
