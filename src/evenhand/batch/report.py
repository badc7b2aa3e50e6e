"""The columns that a run adds to each row, and its summary."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evenhand.batch.backlog import Backlog
from evenhand.batch.corpus import InputFile, changed
from evenhand.batch.parquet_types import Kind
from evenhand.batch.tasks import Result

FORMAT = 1
STATUS, TEXT, SCORE = "evenhand_status", "evenhand_text", "evenhand_score"
CATEGORIES, REASON, FILE, RAW = "evenhand_categories", "evenhand_reason", "evenhand_file", "evenhand_raw"


@dataclass
class Summary:
    """`processed` and `resumed` count distinct texts, from this run and from earlier ones. The rest count rows."""

    command: str
    out: str
    files: int
    rows: int = 0
    processed: int = 0
    resumed: int = 0
    bad_rows: int = 0
    failed_rows: int = 0
    status: Counter[str] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0


def added_columns(command: str, with_file: bool, with_raw: bool) -> dict[str, Kind]:
    value: dict[str, Kind] = {SCORE: "double"} if command == "screen" else {TEXT: "string"}
    rest = [CATEGORIES, REASON, *[FILE] * with_file, *[RAW] * with_raw]
    return {STATUS: "string", **value, **dict.fromkeys(rest, "string")}


def reported_rows(
    input_file: InputFile, backlog: Backlog, added: dict[str, Kind], summary: Summary
) -> Iterator[dict[str, Any]]:
    """A file's rows with their results, counted into the summary as they pass."""
    for entry in input_file:
        result = Result("unchecked", reason=entry.reason) if entry.reason else backlog.result(entry.text or "")
        if result is None:
            raise changed(input_file.file)
        summary.status[result.status] += 1
        summary.bad_rows += entry.bad
        summary.failed_rows += result.failed
        if result.categories:
            summary.categories.update(result.categories.split(","))
        # The masked column is the one that gets passed on, so it never holds a text that could not be masked.
        is_unmasked = summary.command == "mask" and result.status == "unchecked"
        cells = {
            STATUS: result.status,
            TEXT: None if is_unmasked else entry.text if result.value is None else result.value,
            SCORE: result.value,
            CATEGORIES: result.categories or None,
            REASON: result.reason,
            FILE: input_file.file,
            RAW: entry.raw,
        }
        yield entry.values | {name: cells[name] for name in added}
