"""What every format is read into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.errors import EvenhandError
from evenhand.tables.cells import cell_text
from evenhand.tables.names import listing, matching

TEXT_COLUMN = "text"
"""The one column of a file that has no names of its own: plain text, or a JSON array of strings."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """Where the row starts, from 1: the line of a text file, the row of a sheet, the item of a JSON array."""
    values: dict[str, Any]
    """One entry for each of the table's columns. None where the row has no such cell."""
    problem: str | None = None
    """Why the values cannot be trusted."""
    raw: str | None = None
    """A row with a problem as the file had it, since the values may not hold all of it."""
    keys: Sequence[str] | None = field(default=None, compare=False)
    """The columns that a JSON object has, in its order, since a missing key is not the same as a null."""

    def text(self, column: str | None) -> str:
        """A cell as text, without the space around it. Empty for a column that the table lacks."""
        return "" if column is None else cell_text(self.values[column]).strip()


@dataclass(frozen=True)
class Table:
    """Each iteration reads the file again, so a table holds no open file and no rows."""

    name: str
    columns: tuple[str, ...]
    unit: str
    """What `Row.number` counts: line, row or item."""
    read: Callable[[], Iterator[Row]] = field(repr=False)
    title: tuple[str, ...] = ()
    """The rows above the header, which are not read."""
    schema: Any = None
    """A Parquet file's Arrow schema."""
    batches: Callable[[], Iterator[Any]] | None = field(default=None, repr=False)
    """A Parquet file's rows as Arrow batches. Python's types cannot hold every Arrow value exactly."""

    def __iter__(self) -> Iterator[Row]:
        """Every row, including those with a problem."""
        return self.read()

    def strict(self) -> Iterator[Row]:
        """The rows, raising at the first that has a problem."""
        for row in self:
            if row.problem:
                raise EvenhandError(f"{self.where(row)}: {row.problem}")
            yield row

    def where(self, row: Row) -> str:
        """The start of a message about a row, such as "data.csv, line 7"."""
        return f"{self.name}, {self.unit} {row.number}"

    def find(self, *candidates: str) -> str | None:
        """The file's spelling of the first candidate that it has, ignoring letter case and spacing."""
        for candidate in candidates:
            found = matching(self.columns, candidate)
            if len(found) > 1:
                raise EvenhandError(f"{self.name}: {candidate!r} could mean {listing(found, ' or ')}; rename one.")
            if found:
                return found[0]
        return None

    def column(self, *candidates: str, flag: str | None = None) -> str:
        """Like `find`, but a missing column is an error. `flag` is how the user can name another."""
        if (found := self.find(*candidates)) is None:
            cause = f"no column is named {listing(candidates, ' or ')}; found {listing(self.columns)}."
            fix = "If that is data, add a first row that names the columns"
            raise EvenhandError(f"{self.name}: {cause} {fix}{f', or else name one with {flag}' if flag else ''}.")
        return found
