"""The distinct texts that still need a result. They wait on the disk, so that memory stays constant.

Results are found by their text, not by their row. A run can therefore resume on input that was edited or reordered.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, MutableMapping
from pathlib import Path
from typing import Any

from evenhand.batch.tasks import Chunk, ChunkResults, Result
from evenhand.jobs import Store

_CHUNK_CHARACTERS = 1 << 18
_CHUNKS_SORTED_TOGETHER = 16


class Backlog:
    """The store has None for a text that failed. `seen` has this run's texts, each with its failure if it has one."""

    def __init__(self, store: Store, seen: MutableMapping[str, Any], scratch: Path) -> None:
        self._store, self._seen = store, seen
        self._files = {False: scratch / "new.jsonl", True: scratch / "failed-before.jsonl"}
        self.waiting = self.resumed = 0

    def fill(self, texts: Iterable[str]) -> None:
        with self._files[False].open("w") as new, self._files[True].open("w") as failed_before:
            for text in texts:
                if (key := _key(text)) in self._seen:
                    continue
                self._seen[key] = None
                if stored := self._store.values.get(key, ()):
                    self.resumed += 1
                else:
                    print(json.dumps(text), file=failed_before if stored is None else new)
                    self.waiting += 1

    def chunks(self, size: int) -> Iterator[Chunk]:
        """Texts of like length together. The ones that failed in an earlier run come last."""
        for failed_before, path in self._files.items():
            with path.open() as file:
                for window in _groups(map(json.loads, file), size, _CHUNKS_SORTED_TOGETHER):
                    for texts in _groups(sorted(window, key=len), size, 1):
                        yield Chunk(list(map(_key, texts)), texts, failed_before)

    def put(self, done: ChunkResults) -> None:
        self._store.put_all({key: None if result.failed else result for key, result in done.results})
        self._seen.update({key: result for key, result in done.results if result.failed})

    def result(self, text: str) -> Result | None:
        found = self._store.values.get(key := _key(text)) or self._seen.get(key)
        return Result(*found) if found else None


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _groups(texts: Iterable[str], size: int, chunks: int) -> Iterator[list[str]]:
    group, characters = [], 0
    for text in texts:
        group.append(text)
        characters += len(text)
        if len(group) >= size * chunks or characters >= _CHUNK_CHARACTERS * chunks:
            yield group
            group, characters = [], 0
    if group:
        yield group
