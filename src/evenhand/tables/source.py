"""A user's file, what the caller knows about it, and its bytes and lines."""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path
from typing import BinaryIO, cast

from evenhand.errors import EvenhandError, one_line
from evenhand.tables.names import count_wanted, listing, matching

ENCODING_FIX = "save the file as UTF-8, or name its encoding, as in --encoding cp1252 (Western) or cp1250 (Central)."


@dataclass(frozen=True)
class Source:
    path: Path
    wanted: tuple[str, ...] = ()
    sheet: str | None = None
    header: bool = True
    encoding: str | None = None
    errors: str = "strict"

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str, line: int | None = None) -> EvenhandError:
        return EvenhandError(f"{self.path}, line {line}: {cause}" if line else f"{self.path}: {cause}")

    @contextmanager
    def binary(self) -> Iterator[BufferedReader]:
        """The bytes, unzipped if they are gzipped, whatever the name says."""
        if self.path.exists() and not self.path.is_file():
            raise self.error("this is a folder or a pipe; name a regular file.")
        try:
            with self.path.open("rb") as file:
                yield cast(BufferedReader, gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(f"cannot read the file: {one_line(getattr(error, 'strerror', '') or error)}.") from error

    @contextmanager
    def seekable(self) -> Iterator[BinaryIO]:
        """For formats that are read out of order: in gzip, each step back would unzip from the start again."""
        with self.binary() as file:
            yield BytesIO(file.read()) if isinstance(file, gzip.GzipFile) else file

    def lines(self, longest: int = -1) -> Iterator[str]:
        """Lines with their endings, in pieces if they are longer than `longest`."""
        ended = 0
        try:
            with self.binary() as file:
                # The standard library tells UTF-8, 16 and 32 apart by their first bytes. Nothing else is guessed.
                text = TextIOWrapper(file, self.encoding or json.detect_encoding(file.peek(4)), self.errors, "")
                while line := text.readline(longest):
                    yield line
                    ended += line.endswith(("\n", "\r"))
        except LookupError:
            raise self.error(f"{self.encoding!r} is not a known text encoding.") from None
        except UnicodeError as error:
            ended += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            raise self.error(f"the text is not valid {text.encoding}; {ENCODING_FIX}", ended + 1) from error

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        # Files that were joined end to end have byte-order marks in the middle, and some end with Ctrl-Z.
        lines = enumerate((line.lstrip("\ufeff").rstrip("\r\n\x1a") for line in self.lines()), 1)
        return ((number, line) for number, line in lines if line.strip())

    def choose(self, parts: Mapping[str, Sequence[object]], what: str) -> str:
        """Pick one of a workbook's sheets or a JSON file's arrays, given the columns of each."""
        names = list(parts)
        likely = [name for name in names if count_wanted(parts[name], self.wanted)] or names
        if self.sheet is not None and len(likely := matching(names, self.sheet)) != 1:
            raise self.error(f"no {what} with rows is named {self.sheet!r}; found {listing(names)}.")
        if len(likely) > 1:
            raise self.error(f"several {what}s hold rows ({listing(likely)}); name one, or save it in its own file.")
        return likely[0]
