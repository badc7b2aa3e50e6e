"""Results go to standard output; notes and progress go to standard error. Users' text is never read as markup."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.text import Text

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def visible(text: str) -> str:
    """The text without the control characters that would steer a terminal."""
    return _CONTROLS.sub("\ufffd", text)


def note(message: str | Text) -> None:
    console(stderr=True).print(visible(message) if isinstance(message, str) else message)


def write(text: str) -> None:
    """A pipe gets the exact text."""
    sys.stdout.write(visible(text) if sys.stdout.isatty() else text)
    sys.stdout.flush()


def write_line(text: str) -> None:
    write(text if text.endswith("\n") else text + "\n")


def write_counts(title: str, counts: Iterable[tuple[str, int]]) -> None:
    if told := ", ".join(f"{count:,} {name}" for name, count in counts):
        write_line(f"{title}: {told}")


def write_json(result: Any) -> None:
    write_line(json.dumps(result, indent=2))
