"""Reading sheets back, after a spreadsheet has had its way with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.errors import EvenhandError
from evenhand.tables import Row, Table, open_table
from evenhand.tables.cells import is_empty
from evenhand.tables.names import listing, name_key
from evenhand.training.rate.key import KEY_FILE, Key
from evenhand.training.rate.sheets import INSTRUCTIONS, SHEETS
from evenhand.training.rate.tasks import TASKS, Task

_CLUTTER = (INSTRUCTIONS, "Thumbs.db", "desktop.ini")


@dataclass
class Rating:
    """One person's answers on one item."""

    answers: dict[str, int] = field(default_factory=dict)
    comment: str = ""


Ratings = dict[str, dict[str, Rating]]
"""By item, then by rater."""


def sheets_in(folder: Path) -> list[Path]:
    # Office programs keep lock files beside an open sheet.
    files = sorted(path for path in (folder / SHEETS).glob("*") if path.is_file())
    found = [path for path in files if path.name not in _CLUTTER and not path.name.startswith((".", "~"))]
    if not found:
        raise EvenhandError(f"{folder / SHEETS} has no sheets. Put the filled ones there, or name them.")
    return found


def read_ratings(paths: Sequence[Path], key: Key, encoding: str | None = None, rater: str | None = None) -> Ratings:
    """The rater column says whose a sheet is, so a renamed or twice-saved sheet counts once."""
    ratings: Ratings = {}
    spellings = {_person(name): name for name in key.raters}
    for path in paths:
        for where, code, named, rating in _rows(path, key, encoding):
            name = rater or spellings.setdefault(_person(named), named)
            if not rating.answers and not rating.comment:
                continue
            known = ratings.setdefault(code, {}).setdefault(name, Rating())
            if any(known.answers.get(measure, answer) != answer for measure, answer in rating.answers.items()):
                raise EvenhandError(
                    f"{where}: {name!r} has already rated item {code} differently. Remove the older row or sheet, "
                    "or if this is another person's, put their name in the rater column."
                )
            known.answers |= rating.answers
            known.comment = rating.comment or known.comment
    return ratings


def _rows(path: Path, key: Key, encoding: str | None) -> Iterator[tuple[str, str, str, Rating]]:
    task = TASKS[key.task]
    table = open_table(path, wanted=["item", *task.questions, *map(task.heading, task.questions)], encoding=encoding)
    item = table.column("item")
    columns = {measure: table.column(task.heading(measure), measure) for measure in task.questions}
    others = {name: table.find(name) for name in ("original", "rewrite", "comment", "rater")}
    codes_of: dict[tuple[str, str], set[str]] = {}
    for code, each in key.items.items():
        codes_of.setdefault((_bare(each.original), _bare(each.rewrite)), set()).add(code)
    rows = [(row, {name: row.text(column) for name, column in others.items()}) for row in table.strict()]
    names = {cells["rater"] for _, cells in rows} - {""}
    owner = names.pop() if len(names) == 1 else path.stem
    for row, cells in rows:
        code = row.text(item).lower()
        if not (code or cells["original"] or cells["rewrite"] or cells["rater"]):
            continue  # a note or an average that the rater put under the table
        if code not in key.items:
            raise EvenhandError(
                f"{table.where(row)}: the item {listing([code])} is not in {KEY_FILE}. "
                "The cell was changed, or the sheet is from another round."
            )
        # Spreadsheets change texts, so only a text that is plainly another item's is a fault.
        shown = _bare(cells["original"]), _bare(cells["rewrite"])
        if all(shown) and code not in codes_of.get(shown, {code}):
            raise EvenhandError(
                f"{table.where(row)}: item {code} has another item's texts. Was one column sorted alone?"
            )
        rating = Rating(_answers(table, row, columns, task), cells["comment"])
        yield table.where(row), code, cells["rater"] or owner, rating


def _answers(table: Table, row: Row, columns: dict[str, str], task: Task) -> dict[str, int]:
    answers = {}
    for measure, column in columns.items():
        try:
            if not is_empty(row.values[column]):
                answers[measure] = task.parse(row.values[column])
        except EvenhandError as error:
            raise EvenhandError(f"{table.where(row)}, column {column!r}: {error}") from error
    return answers


def _person(name: str) -> str:
    return name_key(name).rstrip(".")


def _bare(text: str) -> str:
    return "".join(filter(str.isalpha, text))
