"""Parquet, a row group at a time."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from typing import Any, BinaryIO

from evenhand.errors import require
from evenhand.tables.cells import cell_text

_GROUP_BYTES = 16 << 20

Block = tuple[Sequence[Mapping[str, Any]], Mapping[str, Any]]
"""Some rows, and Arrow arrays for those of their columns that came from Parquet and need no conversion."""


def write_parquet(file: BinaryIO, schema: Any, blocks: Iterable[Block]) -> None:
    arrow, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    group: list[Any] = []
    size = 0
    with parquet.ParquetWriter(file, schema) as writer:
        for rows, ready in blocks:
            arrays = [ready[field.name] if field.name in ready else _array(rows, field, arrow) for field in schema]
            group.append(arrow.table(arrays, schema=schema))
            size += group[-1].nbytes
            if size >= _GROUP_BYTES:
                writer.write_table(arrow.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(arrow.concat_tables(group))


def _array(rows: Sequence[Mapping[str, Any]], field: Any, arrow: Any) -> Any:
    cells = [row.get(field.name) for row in rows]
    if arrow.types.is_string(field.type):
        cells = [None if cell is None else cell_text(cell) for cell in cells]
    elif arrow.types.is_timestamp(field.type):
        # A workbook gives a date where the time is midnight.
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    return arrow.array(cells, field.type)
