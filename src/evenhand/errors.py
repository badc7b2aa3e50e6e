"""The one error that users see, and imports that explain how to install what is missing."""

from importlib import import_module
from types import ModuleType


class EvenhandError(Exception):
    """Bad input or a failure. The message is one line that names the cause and, where there is one, the fix."""


class LoadError(EvenhandError):
    """A stage cannot work at all, as opposed to failing on one text."""


def one_line(cause: object, limit: int = 300) -> str:
    """Another library's message, short enough to quote in ours."""
    text = " ".join(str(cause).split()) or type(cause).__name__
    return text if len(text) <= limit else text[: limit - 1] + "…"


def cause_of(error: Exception) -> str:
    """Safe for a trace or a log: another library's message might quote the prompt."""
    return str(error) if isinstance(error, EvenhandError) else type(error).__name__


def stage_failure(error: Exception) -> str:
    """The reason that a stage gives for being `unchecked` after an error."""
    return f"the stage failed: {cause_of(error)}"


def refuse_other_format(file: object, found: object, known: object) -> None:
    """For every stored format: a file that a later Evenhand wrote is never guessed at."""
    if str(found) != str(known):
        raise EvenhandError(f"{file} has format {found!r}, but this Evenhand reads format {known}. Upgrade it.")


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an optional extra."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise LoadError(
            f"{error.name or module} is not installed; it comes with the '{extra}' extra. "
            f"Run: pip install 'evenhand[{extra}]'"
        ) from error
