"""CSV and TSV, on the standard reader. The separator is the one that splits the header."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from evenhand.tables.grid import Header, Record, find_header, grid_table, take_sample
from evenhand.tables.names import listing
from evenhand.tables.source import Source
from evenhand.tables.table import Table

_SEP_LINE = re.compile(r'\ufeff?"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_LONGEST_CELL = 1 << 26  # so that an unclosed quote cannot pull a whole corpus into memory
_SAMPLE_LINES = 5000
_QUOTE_FIX = 'put the whole cell in quotes, and double any quote inside it ("").'
_MERGED = f"a quote runs over what look like several rows. If they are one, quote all its cells; else {_QUOTE_FIX}"


def delimited_table(source: Source) -> Table:
    declared = _SEP_LINE.fullmatch(next(source.lines(), ""))
    separator = declared[1] if declared else _separator(source)
    records = partial(_records, source, separator, skip=int(bool(declared)))
    # Many programs write TSV with no quoting. That shows as stray quotes in a file whose lines all fit.
    if separator == "\t" and any(record.problem not in (None, _MERGED) for record in records()):
        if len({line.count("\t") for _, line in source.filled_lines()}) == 1:
            records = partial(records, quoting=csv.QUOTE_NONE)
    elif sample := take_sample(records(limit=_SAMPLE_LINES)):
        names = sample[-find_header(sample, source).minus_index].cells[1:] if source.header else []
        records = partial(records, skipinitialspace=bool(names) and all(name.startswith(" ") for name in names))
    return grid_table(source, str(source.path), "line", records)


def holds_table(source: Source) -> bool:
    """For a file that is not named as a table. Prose has commas, so only a first line or tabs count as evidence."""
    headers = _headers(source)
    tabs, best = headers["\t"], max(headers.values())
    if best.has_wanted_name and best.fits_several_columns and (best == tabs or best.minus_index == 0):
        return True
    return tabs.fits_several_columns and (source.suffix != ".txt" or not source.header)


def _headers(source: Source) -> dict[str, Header]:
    return {each: find_header(take_sample(_records(source, each, limit=_SAMPLE_LINES)), source) for each in ",;\t|"}


def _separator(source: Source) -> str:
    headers, usual = _headers(source), "\t" if source.suffix in (".tsv", ".tab") else ","
    best = max(headers.values())
    tied = [separator for separator, header in headers.items() if header == best]
    if usual in tied or not take_sample(_records(source, usual, limit=_SAMPLE_LINES)):
        return usual
    if len(tied) > 1 and best.width > 1:
        raise source.error(f"the separator could be {listing(tied, ' or ')}; add a first line such as sep={tied[0]}")
    return tied[0]


def _records(source: Source, separator: str, skip: int = 0, limit: int | None = None, **form: Any) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))  # process-wide, so it is never lowered
    rest = islice(source.lines(), skip, limit)
    again: Iterator[str] = iter(())
    number = skip + 1
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in chain(again, rest):
            taken.append(line.removesuffix("\x1a"))  # some Windows tools end a file with Ctrl-Z
            yield taken[-1].lstrip("\ufeff") if len(taken) == 1 else taken[-1]  # a mark where files were joined

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, **form):
                merged = len(taken) > 1 and _merges_rows(taken, separator, len(cells))
                yield Record(number, cells, _MERGED if merged else None, "".join(taken))
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            # Only the first line is given up, so that one stray quote does not cost the rows after it.
            closed = len(taken) == 1 and "expected after" in str(error)
            cause = "text follows a closing quote" if closed else "a quote is not closed"
            yield Record(number, taken[0].rstrip("\r\n").split(separator), f"{cause}; {_QUOTE_FIX}", taken[0])
            number, again = number + 1, iter([*taken[1:], *again])
            taken.clear()


def _merges_rows(lines: list[str], separator: str, width: int) -> bool:
    """Two stray quotes make a valid cell of the rows between them. Prose differs: it has a space after a comma."""
    raw, mark = "".join(lines), re.escape(separator)
    rows = [line.lstrip("\t") for line in lines if line.strip()]  # an indent is no empty cell
    if '""' in raw or raw.count('"') >= 2 * width:  # quoted with care
        return False
    in_prose = rf"{mark}(?= )|(?<=\d),(?=\d{{3}}[ .])" + (rf"|{mark}(?=\s)" if width == 2 else "")
    if any(re.sub(in_prose, "", row).count(separator) != width - 1 for row in rows):
        return False
    return all(row.count(separator) == width - 1 or re.match(rf"\d+{mark}", row) for row in rows[1:])
