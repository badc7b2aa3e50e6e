"""People's text from public sets, and our labels of it, which are stored by hash."""

import csv
import gzip
import hashlib
import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def rows_of(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        if ".jsonl" in path.suffixes:
            return [json.loads(line) for line in file]
        return list(csv.DictReader(file, delimiter="\t" if ".tsv" in path.suffixes else ","))


def trains_on(text: str) -> bool:
    """For a set with no split of its own. By the text itself, so that it holds in any copy and any order."""
    return zlib.crc32(text.strip().encode()) % 2 == 0


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def real_turns(data: Path, split: str = "train") -> list[dict[str, Any]]:
    return [row for row in rows_of(data / "real_turns" / "real_turns.jsonl.gz") if row["split"] == split]


def dolly(data: Path, training: bool = True) -> list[dict[str, Any]]:
    rows = rows_of(data / "dolly" / "databricks-dolly-15k.jsonl.gz")
    return [row for row in rows if trains_on(row["instruction"]) == training]


def labels_by_key(path: Path) -> dict[str, str]:
    return dict(line.split("\t", 1) for line in path.read_text(encoding="utf-8").splitlines())


def personas(data: Path) -> list[str]:
    return gzip.decompress((data / "personas" / "personas.txt.gz").read_bytes()).decode().splitlines()
