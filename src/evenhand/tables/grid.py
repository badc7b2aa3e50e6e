"""Turning the rows of a CSV file or a sheet into a table: finding the header, and the rows that do not fit it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from evenhand.errors import EvenhandError
from evenhand.tables.cells import cell_text, escaped, is_empty
from evenhand.tables.names import count_wanted, refuse_duplicates
from evenhand.tables.source import Source
from evenhand.tables.table import Row, Table

_SAMPLE_ROWS, _TITLE_ROWS = 60, 20
_NUMBER_OR_SENTENCE = re.compile(r"[\d\s.,:/+-]+|.*[.?!]|(?:\S+\s+){3}.+", re.DOTALL)


class Record(NamedTuple):
    """Cells that have no column names yet."""

    number: int
    cells: Sequence[Any]
    problem: str | None = None
    raw: str = ""

    @property
    def width(self) -> int:
        """Up to the last cell that holds something."""
        return next((end for end in range(len(self.cells), 0, -1) if not is_empty(self.cells[end - 1])), 0)


class Header(NamedTuple):
    """A row that could be the header. The greatest is."""

    has_wanted_name: bool
    fits_several_columns: bool
    width: int
    minus_index: int


def take_sample(records: Iterable[Record]) -> list[Record]:
    return list(islice((record for record in records if record.width), _SAMPLE_ROWS))


def find_header(sample: Sequence[Record], source: Source) -> Header:
    """The first row, unless a later one stands under a title and fits the rows below it better."""
    found = []
    for index, row in enumerate(sample[: _TITLE_ROWS if source.header else 1]):
        above, below, width = sample[:index], sample[index + 1 :], 0 if row.problem else row.width
        names = count_wanted(row.cells, source.wanted)
        fits = 2 * sum(each.width <= width <= len(each.cells) for each in below) > len(below)
        widest_title = max(width - 1, 1 if names and index <= 3 else 0)
        titled = all(each.width <= widest_title or each.raw.startswith("# ") for each in above)
        if not above or (fits and (titled or names > 1 or (names and width > 1 and row.number > above[-1].number + 1))):
            found.append(Header(names > 0, fits and width > 1, width, -index))
    return max(found, default=Header(False, False, 0, 0))


def grid_table(source: Source, name: str, unit: str, records: Callable[[], Iterator[Record]]) -> Table:
    if not (sample := take_sample(records())):
        raise source.error("the file is empty.")
    index = -find_header(sample, source).minus_index
    header, below = sample[index], sample[index + 1 :]
    columns = tuple(str(position) for position in range(1, len(header.cells) + 1))
    if source.header:
        where = f"{name}, {unit} {header.number}"
        if problem := header.problem or _why_no_header(header, below, source.wanted):
            raise EvenhandError(f"{where}: {problem}")
        columns = _column_names(header, below)
        refuse_duplicates(columns, where)
    # Empty cells at the end are padding if the header or every row has them. In one row alone, they
    # can mean that a stray separator has shifted the cells.
    width, padded = len(columns), max(len(header.cells), min((len(record.cells) for record in below), default=0))

    def read() -> Iterator[Row]:
        for record in records():
            number, cells, problem, raw = record
            # In a table of one column, "" is how a row with an empty cell is written.
            if number < header.number + source.header or not (record.width or (width == 1 and '"' in raw)):
                continue
            if not problem and len(cells) != width and not record.width <= width < len(cells) <= padded:
                fix = "quote any cell that holds a separator" if len(cells) > width else "add what is missing"
                problem = f"the row has {len(cells)} cell{'s' * (len(cells) != 1)} where the table has {width}; {fix}."
            if source.header and width > 1 and cells == header.cells:
                problem = "the header is repeated here; remove it."
            kept = (raw or "\t".join(map(cell_text, cells))).rstrip("\r\n") if problem else None
            yield Row(number, dict(zip_longest(columns, cells[:width])), problem, kept)

    title = tuple(" ".join(filter(None, map(cell_text, record.cells))) for record in sample[:index])
    return Table(name, columns, unit, read, title)


def _why_no_header(first: Record, below: Sequence[Record], wanted: Sequence[str]) -> str | None:
    """Each cell is a number, a sentence, or a label that comes again in its column, such as "toxic"."""
    rows = [row.cells for row in below if row.cells != first.cells]
    for position, cell in enumerate(first.cells):
        is_label = first.width > 1 and any(cell in row[position : position + 1] for row in rows)
        is_value = _NUMBER_OR_SENTENCE.fullmatch(cell_text(cell)) and not count_wanted([cell], wanted)
        if not (is_label or is_value or is_empty(cell)):
            return None
    if wanted and not count_wanted(first.cells, wanted):
        return None  # the caller reports the missing column, or reads the file as a bare list
    return "this row looks like data, not like column names; add a first row that names the columns."


def _column_names(header: Record, below: Sequence[Record]) -> tuple[str, ...]:
    """A column past the last name counts if most rows fill it."""
    usual = sorted(row.width for row in below)[(len(below) - 1) // 2] if below else 0
    names = ["" if is_empty(cell) else escaped(cell_text(cell)) for cell in header.cells[: max(header.width, usual)]]
    return tuple(name if name or names.count("") == 1 else f"column {number}" for number, name in enumerate(names, 1))
