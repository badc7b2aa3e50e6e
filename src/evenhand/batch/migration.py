"""Taking over a run that Evenhand 0.1.0 left unfinished, whose results are in SQLite."""

import json
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError, refuse_other_format
from evenhand.jobs.store import Store, refuse_other

LEDGER = "ledger.sqlite"
_DONE = 3


def migrate(ledger: Path, store: Store, fingerprint: dict[str, Any], restart: bool) -> dict[str, Any]:
    """Copies the results, and gives the stamps of the output. A refusal changes nothing."""
    try:
        with closing(sqlite3.connect(ledger, timeout=0.2)) as database:
            refuse_other_format(ledger, database.execute("PRAGMA user_version").fetchone()[0], 1)
            notes = {name: json.loads(value) for name, value in database.execute("SELECT name, value FROM notes")}
            results = database.execute("SELECT key, result FROM texts WHERE state = ?", [_DONE])
            while not restart and (rows := results.fetchmany(1000)):
                _refuse_other_choices(ledger.parent, notes["fingerprint"], fingerprint)
                store.put_all({key.hex(): json.loads(result) for key, result in rows})
    except sqlite3.Error as error:
        raise EvenhandError(f"Cannot read {ledger} ({error}). Delete {ledger.parent} to begin again.") from error
    if store.values:
        warnings.warn("Texts that Evenhand 0.1.0 had finished keep its results. --restart redoes them.", stacklevel=2)
    return {name: notes.get(name) for name in ("written", "replaceable")}


def _refuse_other_choices(folder: Path, stored: dict[str, Any], fingerprint: dict[str, Any]) -> None:
    """What came with the upgrade is no change of the user's."""
    upgraded = {"Evenhand's version", "Evenhand's weights"}
    if stored.get("rewriter") in ("auto", "shipped"):
        upgraded.add("the rewriter's files")
    choices = {name: value for name, value in stored.items() if name not in upgraded}
    refuse_other(folder, choices, {name: fingerprint.get(name) for name in choices})
