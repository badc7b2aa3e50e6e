"""Reading the texts to rate."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.errors import EvenhandError
from evenhand.tables import Table, open_table
from evenhand.training.cells import clean_text

_ORIGINALS = ("original", "original_text", "biased_text", "toxic", "input", "text", "prompt", "question")
_REWRITES = ("debiased", "rewrite", "rewritten", "neutralized", "evenhand_text", "debiased_text", "neutral", "output")
_VARIANTS = ("variant", "method", "model")


@dataclass(frozen=True)
class Layout:
    """How to read the files. None or empty is detected."""

    column: str | None = None
    rewrite_columns: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None


class Candidate(NamedTuple):
    original: str
    rewrite: str
    variant: str
    row: dict[str, Any]


def read_candidates(
    paths: Sequence[Path], layout: Layout, compare: bool, fallback: Callable[[str], str] | None = None
) -> list[Candidate]:
    """With `compare`, each file, rewrite column or value of a variant column is a variant.

    `fallback` makes the rewrites for a file that has none.
    """
    if len({path.resolve() for path in paths}) < len(paths):
        raise EvenhandError("A file is named twice. Name each once.")
    stems_differ = len({path.stem for path in paths}) == len(paths)
    candidates = []
    for path in paths:
        wanted = [*([layout.column] if layout.column else _ORIGINALS), *(layout.rewrite_columns or _REWRITES)]
        table = open_table(path, wanted=wanted, sheet=layout.sheet, encoding=layout.encoding)
        found = list(_candidates(table, layout, compare, fallback))
        if not any(each.original for each in found):
            raise EvenhandError(f"{table.name} has no texts to rate.")
        name = path.stem if stems_differ else str(path)
        several = len({each.variant for each in found}) > 1
        for each in found:
            variant = name if not several else f"{name}: {each.variant}" if len(paths) > 1 else each.variant
            candidates.append(each._replace(variant=variant if compare else ""))
    return candidates


def _candidates(
    table: Table, layout: Layout, compare: bool, fallback: Callable[[str], str] | None
) -> Iterator[Candidate]:
    originals = table.column(layout.column) if layout.column else table.column(*_ORIGINALS, flag="--column")
    rewrites = [table.column(name) for name in layout.rewrite_columns]
    if not rewrites and (fallback is None or table.find(*_REWRITES)):
        rewrites = [table.column(*_REWRITES, flag="--rewrite-column")]
    if originals in rewrites:
        raise EvenhandError(f"{table.name}: the column {originals!r} cannot be both the text and its rewrite.")
    variants = table.find(*_VARIANTS) if compare and len(rewrites) == 1 else None
    for row in table.strict():
        original = clean_text(row.values[originals])
        variant = clean_text(row.values[variants]) if variants else None
        if original and variant == "":
            raise EvenhandError(f"{table.where(row)}, column {variants!r}: the cell is empty; name the variant.")
        for column in rewrites:
            yield Candidate(original, clean_text(row.values[column]), variant or column, row.values)
        if not rewrites and fallback is not None:
            rewrite = original and fallback(original)
            yield Candidate(original, rewrite, "", row.values | {"neutralized": rewrite})
