"""Reading, hashing and replacing a whole file."""

import codecs
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evenhand.errors import EvenhandError, one_line

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_unicode(path: Path) -> str:
    """UTF-8, or the UTF-16 that Notepad and PowerShell write."""
    raw = path.read_bytes()
    return raw.decode("utf-16" if raw.startswith(UTF16_MARKS) else "utf-8-sig")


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
