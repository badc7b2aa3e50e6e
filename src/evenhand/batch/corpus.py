"""Several files as one table, and the text in each of its rows."""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.errors import EvenhandError
from evenhand.tables import Row, Table, open_table
from evenhand.tables.cells import escaped, is_empty
from evenhand.tables.names import joined_names, listing, name_key
from evenhand.text.language import why_unreadable


@dataclass(frozen=True)
class Layout:
    column: str = "text"
    sheet: str | None = None
    encoding: str | None = None


class Entry(NamedTuple):
    """A row under the corpus's column names. `reason` says why its text cannot be judged."""

    values: dict[str, Any]
    text: str | None
    reason: str | None = None
    bad: bool = False
    raw: str | None = None


@dataclass(frozen=True)
class InputFile:
    """`names` gives the corpus's name for each of its columns."""

    file: str
    table: Table
    column: str | None
    names: dict[str, str]
    max_chars: int

    def __iter__(self) -> Iterator[Entry]:
        return map(self._entry, self.table)

    def _entry(self, row: Row) -> Entry:
        keys = row.values if row.keys is None or row.problem else row.keys
        try:
            values = {self.names[key]: row.values[key] for key in keys}
        except KeyError:
            raise changed(self.file) from None
        text = row.values[self.column] if self.column is not None else None
        if isinstance(text, bytes):  # some programs store text in Parquet without saying so
            with suppress(UnicodeDecodeError):
                text = text.decode()
        if row.problem:
            return Entry(values, None, f"{self.table.unit} {row.number}: {row.problem}", True, row.raw)
        if self.column is None:
            return Entry(values, None, "the file has no such column", True)
        if not isinstance(text, str):
            empty = is_empty(text)
            return Entry(values, None, "the text is empty" if empty else "the cell is not text", not empty)
        if is_empty(text) or len(text) > self.max_chars:
            return Entry(values, text, why_unreadable(text, self.max_chars), len(text) > self.max_chars)
        return Entry(values, text)


RowsOf = Callable[[InputFile], Iterator[dict[str, Any]]]
"""Gives a file's rows with their results."""


class Corpus:
    """An input column that has one of the `reserved` names is kept under another."""

    def __init__(self, files: Sequence[Path], layout: Layout, reserved: Collection[str], max_chars: int) -> None:
        self._stamps = {path: stamp(path) for path in files}
        # With no encoding named, an odd byte more likely means another encoding than one damaged row.
        tolerant = layout.encoding is not None
        tables = [
            open_table(path, wanted=[layout.column], sheet=layout.sheet, encoding=layout.encoding, tolerant=tolerant)
            for path in files
        ]
        columns = _text_columns(tables, layout.column)
        names = _joined_names(tables, reserved)
        self.columns = list(dict.fromkeys(names.values()))
        self.files = [
            InputFile(escaped(str(path)), table, column, {name: names[name] for name in table.columns}, max_chars)
            for path, table, column in zip(files, tables, columns, strict=True)
        ]

    def check_unchanged(self) -> None:
        for path, before in self._stamps.items():
            if stamp(path) != before:
                raise changed(path)


def stamp(path: Path) -> list[int] | None:
    """Changes when the file does."""
    with suppress(FileNotFoundError):
        about = path.stat()
        return [about.st_size, about.st_mtime_ns]
    return None


def changed(file: object) -> EvenhandError:
    return EvenhandError(f"{file} changed during the run. Run the command again; the finished texts are kept.")


def _text_columns(tables: Sequence[Table], wanted: str) -> list[str | None]:
    columns = [table.find(wanted) for table in tables]
    lacking = [table for table, column in zip(tables, columns, strict=True) if column is None]
    if len(lacking) == len(tables):
        tables[0].column(wanted, flag="--column")  # raises
    if lacking:
        files = listing([Path(table.name).name for table in lacking], limit=5)
        warnings.warn(f"No column is named {wanted!r} in {files}. Those rows are kept, unchecked.", stacklevel=2)
    if titled := next((table for table in tables if table.title), None):
        title = listing(titled.title, limit=3)
        warnings.warn(f"{titled.name}: what stands above the header is not copied: {title}.", stacklevel=2)
    return columns


def _joined_names(tables: Sequence[Table], reserved: Collection[str]) -> dict[str, str]:
    names = joined_names(table.columns for table in tables)
    ours = set(map(name_key, reserved))
    taken = set(map(name_key, names))
    moved = {}
    for name in dict.fromkeys(names.values()):
        if name_key(name) in ours:
            moved[name] = next(free for number in count(1) if name_key(free := f"{name}_{number}") not in taken)
            taken.add(name_key(moved[name]))
    if moved:
        warnings.warn(f"The input's {listing(list(moved))} are kept as {listing([*moved.values()])}.", stacklevel=2)
    return {key: moved.get(name, name) for key, name in names.items()}
