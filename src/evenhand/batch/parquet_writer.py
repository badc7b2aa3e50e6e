"""The output as Parquet. A column that came from Parquet is copied as it is stored."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any, BinaryIO

from evenhand.batch.corpus import Corpus, InputFile, RowsOf
from evenhand.batch.parquet_types import Kind, arrow_type, widened
from evenhand.errors import require
from evenhand.tables.cells import cell_text

_BLOCK_ROWS, _GROUP_BYTES = 1024, 16 << 20


class ParquetWriter:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._arrow = require("pyarrow", "tables")
        self._stored = _stored_fields(corpus.files)
        self._kinds: dict[str, Kind] = {name: None for name in corpus.columns if name not in self._stored}

    def look_at(self, values: Mapping[str, Any]) -> None:
        for name, kind in self._kinds.items():
            self._kinds[name] = widened(kind, values.get(name))

    def write(self, file: BinaryIO, added: Mapping[str, Kind], rows_of: RowsOf) -> None:
        arrow, schema = self._arrow, self._schema(added)
        group: list[Any] = []
        size = 0
        with require("pyarrow.parquet", "tables").ParquetWriter(file, schema) as writer:
            for rows, ready in self._blocks(rows_of):
                arrays = [ready[field.name] if field.name in ready else _array(rows, field, arrow) for field in schema]
                group.append(arrow.table(arrays, schema=schema))
                if (size := size + group[-1].nbytes) >= _GROUP_BYTES:
                    writer.write_table(arrow.concat_tables(group))
                    group, size = [], 0
            if group:
                writer.write_table(arrow.concat_tables(group))

    def _schema(self, added: Mapping[str, Kind]) -> Any:
        types = {name: arrow_type(kind, self._arrow) for name, kind in (self._kinds | dict(added)).items()}
        fields = self._stored | {name: (name, self._arrow.string() if it is None else it) for name, it in types.items()}
        # The metadata, such as pandas' index, describes columns by name and type.
        first, *others = self._corpus.files
        schema = first.table.schema
        describes = schema is not None and all(name == new for name, new in first.names.items())
        metadata = schema.metadata if describes and all(each.table.schema == schema for each in others) else None
        return self._arrow.schema([fields[name] for name in [*self._corpus.columns, *added]], metadata)

    def _blocks(self, rows_of: RowsOf) -> Iterator[tuple[list[dict[str, Any]], dict[str, Any]]]:
        """Some rows, and Arrow arrays for those of their columns that need no conversion."""
        for input_file in self._corpus.files:
            rows = rows_of(input_file)
            names = {old: new for old, new in input_file.names.items() if new in self._stored}
            for batch in input_file.table.batches() if input_file.table.batches else ():
                ready = {new: batch[old] for old, new in names.items() if batch[old].type == self._stored[new].type}
                yield list(islice(rows, len(batch))), ready
            while block := list(islice(rows, _BLOCK_ROWS)):
                yield block, {}


def _stored_fields(files: list[InputFile]) -> dict[str, Any]:
    """The Arrow field of each column that comes only from Parquet files, and has one type in all of them."""
    found: dict[str, list[Any]] = {}
    for input_file in files:
        schema = input_file.table.schema
        for name, new in input_file.names.items():
            found.setdefault(new, []).append(None if schema is None else schema.field(name))
    stored = {}
    for name, fields in found.items():
        if any(field is None for field in fields):
            continue
        typed = [field for field in fields if str(field.type) != "null"] or fields
        if all(field.type == typed[0].type for field in typed):
            has_gaps = len(fields) < len(files) or any(field.nullable for field in fields)
            stored[name] = typed[0].with_name(name).with_nullable(has_gaps)
    return stored


def _array(rows: Sequence[Mapping[str, Any]], field: Any, arrow: Any) -> Any:
    cells = [row.get(field.name) for row in rows]
    if arrow.types.is_string(field.type):
        cells = [None if cell is None else cell_text(cell) for cell in cells]
    elif arrow.types.is_timestamp(field.type):
        # A workbook gives a date where the time is midnight.
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    return arrow.array(cells, field.type)
