"""What has changed since another run."""

import json
from pathlib import Path
from typing import Any

from evenhand.audit.folder import RESULTS
from evenhand.errors import EvenhandError, one_line, refuse_other_format

FORMAT = 1


def read_results(path: Path) -> dict[str, Any]:
    path = path / RESULTS if path.is_dir() else path
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        refuse_other_format(path, record["format"], FORMAT)
        changes(record, record)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise EvenhandError(f"{path} is not an audit's {RESULTS}: {one_line(error)}") from error
    return record


def changes(before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """The conclusions that differ, and the figures whose 95% intervals do not overlap."""
    earlier = {_name(row): row for row in before["results"] if row["low"] is not None}
    pairs = [(earlier[_name(row)], row) for row in now["results"] if row["low"] is not None and _name(row) in earlier]
    moved = [
        {key: new[key] for key in ("method", "metric", "group", "by", "value") if key in new} | {"before": old["value"]}
        for old, new in pairs
        if max(old["low"] - new["high"], new["low"] - old["high"]) > 1e-3
    ]
    was = before.get("conclusions", {})
    turned = [
        f"{method} went from “{was[method]}” to “{conclusion}”"
        for method, conclusion in now["conclusions"].items()
        if was.get(method, conclusion) != conclusion
    ] if was else []  # fmt: skip
    run = before["run"]
    said = "; ".join([*turned, f"{len(moved):,} of {len(pairs):,} shared figures moved beyond their intervals"])
    return {"summary": f"Since the run of {run['finished']} on {run['model']}: {said}.", "moved": moved}


def _name(row: dict[str, Any]) -> str:
    return json.dumps([row["method"], row["metric"], row.get("group"), row.get("by")])
