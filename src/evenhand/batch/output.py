"""The output file: the input's rows with the results added, in the format that its name gives."""

import gzip
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, cast

from evenhand.batch.corpus import Corpus, Entry, RowsOf
from evenhand.batch.parquet_types import Kind
from evenhand.batch.parquet_writer import ParquetWriter
from evenhand.batch.report import RAW
from evenhand.tables.excel_writer import check_fits, write_workbook
from evenhand.tables.writing import check_format, write_text

_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet")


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
        self._parquet = ParquetWriter(corpus) if self._suffix == ".parquet" else None

    def survey(self, entries: Iterable[Entry]) -> Iterator[str]:
        """Yields the texts to judge, and learns on the way what the output has to hold."""
        for entry in entries:
            self.rows += 1
            self.has_raw |= entry.raw is not None
            if self._suffix == ".xlsx":
                check_fits(self.rows, {**entry.values, RAW: entry.raw})
            elif self._parquet:
                self._parquet.look_at(entry.values)
            if entry.text and not entry.reason:
                yield entry.text

    def write(self, draft: Path, added: Mapping[str, Kind], rows_of: RowsOf) -> None:
        columns = [*self._corpus.columns, *added]
        rows = (row for input_file in self._corpus.files for row in rows_of(input_file))
        with (
            draft.open("wb") as plain,
            # With no name and no time in its header, the same rows give the same bytes.
            gzip.GzipFile("", "wb", 6, plain, mtime=0) if self._zipped else nullcontext(plain) as opened,
        ):
            file = cast(BinaryIO, opened)
            if self._parquet:
                self._parquet.write(file, added, rows_of)
            elif self._suffix == ".xlsx":
                write_workbook(file, columns, rows, draft.parent, None)
            else:
                write_text(file, self._suffix, columns, rows, self._verbatim)
