"""Arguments and flags that several commands share. A flag for a setting takes its help from that setting."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.errors import EvenhandError
from evenhand.files import decoded
from evenhand.settings import Settings, refuse_unknown


def setting_flag(name: str, flag: str | None = None) -> Any:
    return typer.Option(flag or f"--{name.replace('_', '-')}", help=Settings.model_fields[name].description)


Text = Annotated[str | None, typer.Argument(help="The text. Read from standard input when absent.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Model = Annotated[str | None, setting_flag("model")]
BaseUrl = Annotated[str | None, setting_flag("base_url")]
Config = Annotated[Path | None, typer.Option("--config", help="A settings file, in place of ./evenhand.toml.")]
Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet, or the path to an array in JSON.")]
Encoding = Annotated[str | None, typer.Option(help="The file's encoding, such as cp1252. Unset: UTF-8 or UTF-16.")]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting. May be repeated.")
]


def load_settings(config: Path | None, assignments: list[str] | None, **flags: Any) -> Settings:
    values = assigned(assignments, "timeout=30")
    refuse_unknown(values)
    return Settings.load(config, **values | {name: value for name, value in flags.items() if value is not None})


def assigned(assignments: list[str] | None, example: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals or name == "config":
            raise EvenhandError(f"--set takes a setting's NAME=VALUE, as in --set {example}.")
        values[name.strip().replace("-", "_")] = value
    return values


def read_text(argument: str | None) -> str:
    """The argument, or else standard input with its line endings as they are."""
    if argument is None and sys.stdin.isatty():
        raise EvenhandError("No text given. Pass it as an argument, or pipe it in.")
    text = _decode(sys.stdin.buffer.read()) if argument is None else argument
    if not text.strip():
        raise EvenhandError("The text is empty. Pass it as an argument, or pipe it in.")
    return text


def _decode(raw: bytes) -> str:
    try:
        return decoded(raw)
    except UnicodeDecodeError:
        raise EvenhandError("Standard input is not text in UTF-8 or UTF-16. Save it as UTF-8.") from None
