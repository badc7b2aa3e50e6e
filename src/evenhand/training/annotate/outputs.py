"""The files that annotate writes, and when it may replace them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from evenhand.errors import EvenhandError
from evenhand.files import replacing, sha256_of
from evenhand.jobs import Store
from evenhand.tables import write_table
from evenhand.tables.excel_writer import Rows
from evenhand.training.annotate.splits import SPLITS

Contents = tuple[Sequence[str], Rows]
"""The columns and the rows."""


def split_paths(out: Path) -> dict[str, Path]:
    """Always JSONL: these are for training, and CSV puts an apostrophe before a text such as "@ana hi"."""
    return {split: out.with_suffix(f".{split}.jsonl") for split in SPLITS}


def alpaca_paths(out: Path) -> dict[str, Path]:
    return {split: out.with_suffix(f".{split}.alpaca.json") for split in SPLITS}


def skipped_path(out: Path) -> Path:
    return out.with_suffix(".skipped.jsonl")


def store_path(out: Path) -> Path:
    return out.with_suffix(".job")


def all_paths(out: Path) -> list[Path]:
    return [out, *split_paths(out).values(), *alpaca_paths(out).values(), skipped_path(out)]


def refuse_to_replace(paths: Iterable[Path], store: Store, run: str) -> None:
    """A run may replace only what it wrote itself, and only while nobody has edited it."""
    for path in paths:
        if path.exists() and _receipt(path, run) not in store.values:
            raise EvenhandError(f"{path} exists, and is edited or from another run. Pass --force to replace it.")


def write_all(files: Mapping[Path, Contents], store: Store, run: str) -> None:
    """All are drafted before any is replaced, so that a full disk does not leave old and new splits mixed."""
    with ExitStack() as drafts:
        for path, (columns, rows) in files.items():
            draft = drafts.enter_context(replacing(path))
            write_table(draft, columns, rows)
            store.put(_receipt(draft, run), True)


def _receipt(path: Path, run: str) -> str:
    return f"wrote {run} {sha256_of(path)}"
