"""The one reader for the files that users bring, and the writer for the tables that they get."""

from evenhand.tables.cells import cell_text, parse_label
from evenhand.tables.reading import open_table, read_columns
from evenhand.tables.table import Row, Table
from evenhand.tables.writing import check_format, write_table

__all__ = ["Row", "Table", "cell_text", "check_format", "open_table", "parse_label", "read_columns", "write_table"]
