"""A dictionary too large for memory. It lasts for one run; `dbm` would do, but some systems' is held in memory."""

import json
import sqlite3
from collections.abc import Iterator, MutableMapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError


class _DiskDict(MutableMapping[str, Any]):
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def __getitem__(self, key: str) -> Any:
        if (row := self._run("SELECT value FROM pairs WHERE key = ?", [key]).fetchone()) is None:
            raise KeyError(key)
        return json.loads(row[0])

    def __setitem__(self, key: str, value: Any) -> None:
        self._run("REPLACE INTO pairs VALUES (?, ?)", [key, json.dumps(value)])

    def __delitem__(self, key: str) -> None:
        self._run("DELETE FROM pairs WHERE key = ?", [key])

    def __iter__(self) -> Iterator[str]:
        return (key for (key,) in self._run("SELECT key FROM pairs"))

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM pairs").fetchone()[0])


@contextmanager
def disk_dict(path: Path) -> Iterator[MutableMapping[str, Any]]:
    """JSON values by key. It starts empty, and its file is removed at the end."""
    path.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript("PRAGMA journal_mode = OFF; CREATE TABLE pairs (key TEXT PRIMARY KEY, value TEXT)")
            yield _DiskDict(database)
    except sqlite3.Error as error:
        raise EvenhandError(f"Cannot write {path}: {error}. Mend that, and run again to resume.") from error
    finally:
        path.unlink(missing_ok=True)
