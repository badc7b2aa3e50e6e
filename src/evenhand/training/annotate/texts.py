"""Reading the texts to annotate, and setting aside those that need no call."""

import unicodedata
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.errors import EvenhandError
from evenhand.tables import open_table
from evenhand.text.folding import fold
from evenhand.training.cells import clean_text

LONGEST_TEXT = 20_000
_TEXT_COLUMNS = ("text", "original", "original_text", "biased_text", "toxic", "sentence", "prompt", "content", "input")


@dataclass(frozen=True)
class Text:
    id: str
    text: str
    group: str = ""


@dataclass(frozen=True)
class Skipped:
    id: str
    text: str
    reason: str
    detail: str = ""


def same_text(text: str) -> str:
    """The same for texts that differ only in letter case, spacing or the style of their quotes."""
    return " ".join(fold(unicodedata.normalize("NFKC", text)).split())


def read_texts(
    path: Path, column: str | None, group_column: str | None, sheet: str | None, encoding: str | None
) -> list[Text]:
    names = (column,) if column else _TEXT_COLUMNS
    table = open_table(path, wanted=[*names, *filter(None, [group_column])], sheet=sheet, encoding=encoding)
    column = table.find(*names) or table.column(names[0], flag="--column")
    groups = table.column(group_column) if group_column else None
    id_column = table.find("id")
    texts, ids = [], []
    for number, row in enumerate(table.strict(), 1):
        texts.append(Text(str(number), clean_text(row.values[column]), row.text(groups)))
        ids.append(row.text(id_column))
    if not any(text.text for text in texts):
        raise EvenhandError(f"{table.name}: the column {column!r} has no texts.")
    if len(set(ids) - {""}) == len(texts):
        return [replace(text, id=own) for text, own in zip(texts, ids, strict=True)]
    if id_column:
        warnings.warn(f"{table.name}: some ids are empty or repeated, so the rows are numbered instead.", stacklevel=2)
    return texts


def texts_to_send(texts: list[Text]) -> tuple[list[Text], list[Skipped]]:
    """The texts to send, and the others. Of duplicates, the first stays."""
    kept: dict[str, Text] = {}
    skipped = []
    for text in texts:
        if len(text.text) > LONGEST_TEXT:
            detail = f"{len(text.text):,} characters; the limit is {LONGEST_TEXT:,}"
            skipped.append(Skipped(text.id, text.text, "too long", detail))
        elif not (key := same_text(text.text)):
            skipped.append(Skipped(text.id, text.text, "empty"))
        elif (first := kept.setdefault(key, text)) is not text:
            skipped.append(Skipped(text.id, text.text, "duplicate", f"the same as id {first.id}"))
    return list(kept.values()), skipped
