"""The output file: the input's rows with the results added, in the format that its name gives."""

import gzip
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, cast

from evenhand.batch.corpus import Corpus, Entry, InputFile
from evenhand.batch.parquet_types import Kind, arrow_type, widened
from evenhand.batch.parquet_writer import Block, write_parquet
from evenhand.batch.report import RAW
from evenhand.errors import require
from evenhand.tables.excel_writer import check_fits, write_workbook
from evenhand.tables.writing import check_format, write_text

_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet")
_BLOCK_ROWS = 1024

RowsOf = Callable[[InputFile], Iterator[dict[str, Any]]]


def output_format(path: Path) -> str:
    plain = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    check_format(plain, _SUFFIXES)
    return plain.suffix.lower()


class Output:
    """It is shown every row before the work starts, so that what the format cannot hold is refused early."""

    def __init__(self, path: Path, corpus: Corpus, verbatim: bool) -> None:
        self._suffix = output_format(path)
        self._zipped = path.suffix.lower() == ".gz"
        self.rows, self.has_raw = 0, False
        self._corpus = corpus
        self._verbatim = verbatim
        self._stored = _stored_fields(corpus.files)
        self._kinds: dict[str, Kind] = {name: None for name in corpus.columns if name not in self._stored}

    def survey(self, entries: Iterable[Entry]) -> Iterator[str]:
        """Yields the texts to judge, and learns on the way what the output has to hold."""
        for entry in entries:
            self.rows += 1
            self.has_raw |= entry.raw is not None
            if self._suffix == ".xlsx":
                check_fits(self.rows, {**entry.values, RAW: entry.raw})
            elif self._suffix == ".parquet":
                for name, kind in self._kinds.items():
                    self._kinds[name] = widened(kind, entry.values.get(name))
            if entry.text and not entry.reason:
                yield entry.text

    def write(self, draft: Path, added: Mapping[str, Kind], rows_of: RowsOf) -> None:
        columns = [*self._corpus.columns, *added]
        rows = (row for part in self._corpus.files for row in rows_of(part))
        with (
            draft.open("wb") as plain,
            # With no name and no time in its header, the same rows give the same bytes.
            gzip.GzipFile("", "wb", 6, plain, mtime=0) if self._zipped else nullcontext(plain) as opened,
        ):
            file = cast(BinaryIO, opened)
            if self._suffix == ".parquet":
                write_parquet(file, self._schema(columns, self._kinds | dict(added)), self._blocks(rows_of))
            elif self._suffix == ".xlsx":
                write_workbook(file, columns, rows, draft.parent, None)
            else:
                write_text(file, self._suffix, columns, rows, self._verbatim)

    def _schema(self, columns: Iterable[str], kinds: Mapping[str, Kind]) -> Any:
        arrow = require("pyarrow", "tables")
        types = {name: arrow_type(kind, arrow) for name, kind in kinds.items()}
        fields = self._stored | {name: (name, arrow.string() if it is None else it) for name, it in types.items()}
        # The metadata, such as pandas' index, describes columns by name and type.
        first, *others = self._corpus.files
        schema = first.table.schema
        describes = schema is not None and all(name == new for name, new in first.names.items())
        describes = describes and all(part.table.schema == schema for part in others)
        return arrow.schema([fields[name] for name in columns], schema.metadata if describes else None)

    def _blocks(self, rows_of: RowsOf) -> Iterator[Block]:
        for part in self._corpus.files:
            rows = rows_of(part)
            for batch in part.table.batches() if part.table.batches else ():
                ready = {new: batch[name] for name, new in part.names.items() if self._is_stored(new, batch[name])}
                yield list(islice(rows, len(batch))), ready
            while block := list(islice(rows, _BLOCK_ROWS)):
                yield block, {}

    def _is_stored(self, name: str, array: Any) -> bool:
        return name in self._stored and bool(array.type == self._stored[name].type)


def _stored_fields(parts: list[InputFile]) -> dict[str, Any]:
    """The Arrow field of each column that comes only from Parquet files, and has one type in all of them."""
    found: dict[str, list[Any]] = {}
    for part in parts:
        for name, new in part.names.items():
            found.setdefault(new, []).append(None if part.table.schema is None else part.table.schema.field(name))
    stored = {}
    for name, fields in found.items():
        if any(field is None for field in fields):
            continue
        typed = [field for field in fields if str(field.type) != "null"] or fields
        if all(field.type == typed[0].type for field in typed):
            has_gaps = len(fields) < len(parts) or any(field.nullable for field in fields)
            stored[name] = typed[0].with_name(name).with_nullable(has_gaps)
    return stored
