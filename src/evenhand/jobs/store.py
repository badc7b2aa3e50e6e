"""A job's results on disk: a header line with the format and the settings, then a JSON line for each result."""

import hashlib
import json
import os
import threading
import warnings
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.errors import EvenhandError, one_line, refuse_other_format
from evenhand.jobs.disk_dict import disk_dict

FORMAT = 1
_OPENING = b'{"evenhand_job": '


def digest(value: object) -> str:
    """A short, lasting name for any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


class Store:
    """JSON values by key. `put` may be called from several threads; the last value for a key wins."""

    def __init__(self, path: Path, file: FileIO, values: MutableMapping[str, Any]) -> None:
        self.path = path
        self.values: Mapping[str, Any] = values
        self._values = values
        self._file = file
        self._lock = threading.Lock()

    def put(self, key: str, value: Any) -> None:
        """Returns once the value is on the disk."""
        self.put_all({key: value})

    def put_all(self, values: Mapping[str, Any]) -> None:
        """Waits for the disk only once."""
        lines = [json.dumps({"key": key, "value": value}) for key, value in values.items()]
        with self._lock:
            _append(self.path, self._file, lines)
            for key, line in zip(values, lines, strict=True):
                self._values[key] = json.loads(line)["value"]  # as a resumed run would see it


class Scratch(Store):
    """A store in memory, for work that is cheap to do again."""

    def __init__(self) -> None:
        self.values = self._values = {}

    def put_all(self, values: Mapping[str, Any]) -> None:
        self._values.update(values)


@contextmanager
def open_store(path: Path, settings: Mapping[str, Any], restart: bool = False, large: bool = False) -> Iterator[Store]:
    """`settings` are whatever shapes the results. They are stored in the clear, so they must hold no secret.

    A `large` store keeps its values out of memory, and serves one thread.
    """
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(f"{path}.lock", blocking=False))
        except Timeout:
            raise EvenhandError(f"Another run is using {path}. Wait for it, or choose another --out.") from None
        values = stack.enter_context(disk_dict(path.with_suffix(".index"))) if large else {}
        sound_bytes = _read(path, json.loads(json.dumps(settings)), restart, values) if path.exists() else 0
        file = stack.enter_context(FileIO(path, "a"))
        file.truncate(sound_bytes)
        if not sound_bytes:
            _append(path, file, [json.dumps({"evenhand_job": FORMAT, "settings": settings})])
        yield Store(path, file, values)


def _append(path: Path, file: FileIO, lines: list[str]) -> None:
    data, start = "".join(f"{line}\n" for line in lines).encode(), file.seek(0, os.SEEK_END)
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except OSError as error:
        with suppress(OSError):
            file.truncate(start)  # or the next record would be glued to this one's stump
        raise EvenhandError(f"Cannot write {path}: {one_line(error)}. Mend that, and run again to resume.") from error


def _read(path: Path, settings: dict[str, Any], restart: bool, values: MutableMapping[str, Any]) -> int:
    """Fills `values`. Gives the length of the file without a record that a kill has torn. 0 means start afresh."""
    with path.open("rb") as file:
        if not _OPENING.startswith(file.read(len(_OPENING))):
            raise EvenhandError(f"{path} is not an Evenhand job's file. Move it, or choose another --out.")
        file.seek(0)
        header = file.readline()
        if restart or not header.endswith(b"\n"):
            return 0
        stored = _settings_in(path, header)
        length, damaged = len(header), 0
        for line in file:
            if not line.endswith(b"\n"):
                break
            length += len(line)
            try:
                record = json.loads(line)
                values[record["key"]] = record["value"]
            except (ValueError, KeyError, TypeError):
                damaged += 1
    # With no result to mix with, a first try that had the wrong model or address can simply be corrected.
    if all(value is None for value in values.values()) and stored != settings:
        values.clear()
        return 0
    refuse_other(path, stored, settings)
    if damaged:
        warnings.warn(f"{path} has {damaged:,} damaged lines. Work that they held is done again.", stacklevel=2)
    return length


def _settings_in(path: Path, line: bytes) -> dict[str, Any]:
    try:
        header = json.loads(line)
        refuse_other_format(path, header["evenhand_job"], FORMAT)
        return dict(header["settings"])
    except (ValueError, KeyError, TypeError):
        raise EvenhandError(f"The first line of {path} is damaged. Pass --restart to begin again.") from None


def refuse_other(path: Path, stored: dict[str, Any], settings: dict[str, Any]) -> None:
    changes = [
        f"{name} was {stored.get(name)!r} and is now {settings.get(name)!r}"
        for name in stored | settings
        if stored.get(name) != settings.get(name)
    ]
    if changes:
        raise EvenhandError(
            f"{path} holds results made with other settings: {'; '.join(changes)}. "
            "Restore them, choose another --out, or pass --restart to discard those results."
        )
