"""Reading, hashing and replacing a whole file."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand.errors import EvenhandError, one_line


def read_unicode(path: Path) -> str:
    return decoded(path.read_bytes())


def decoded(raw: bytes) -> str:
    """UTF-8, or the UTF-16 that Notepad and PowerShell write. Anything else raises UnicodeDecodeError."""
    return raw.decode(json.detect_encoding(raw))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """A draft to write, with the same suffix. It takes the place of `path` only once it is whole and on the disk.

    The draft lies beside `path`, or in `scratch` on the same disk. A link to the file and its permissions are kept.
    """
    target = path.resolve() if path.is_symlink() else path
    draft = (scratch or target.parent) / f".draft-{secrets.token_hex(4)}{path.suffix}"
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = one_line(error.strerror or error)
        raise EvenhandError(f"Cannot write {path}: {cause}. Mend that, and run the command again.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
