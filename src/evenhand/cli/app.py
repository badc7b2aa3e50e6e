"""The command line's entry: its commands, and how a failure is shown."""

import io
import os
import sys
import traceback
import warnings

import typer

from evenhand.cli.annotate import annotate
from evenhand.cli.ask import ask
from evenhand.cli.audit import audit, probe
from evenhand.cli.batch import batch
from evenhand.cli.calibrate import calibrate
from evenhand.cli.check import check
from evenhand.cli.download import download
from evenhand.cli.lexicon import lexicon
from evenhand.cli.mask import mask
from evenhand.cli.neutralize import neutralize
from evenhand.cli.output import note, write_line
from evenhand.cli.rate import rate
from evenhand.cli.rewrite import rewrite
from evenhand.cli.screen import screen
from evenhand.cli.serve import serve
from evenhand.cli.train import train
from evenhand.errors import EvenhandError, one_line

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (
    ask,
    neutralize,
    mask,
    screen,
    rewrite,
    check,
    batch,
    serve,
    audit,
    probe,
    calibrate,
    lexicon,
    annotate,
    train,
    download,
):
    app.command()(command)
app.add_typer(rate)


@app.callback(invoke_without_command=True)
def evenhand(
    context: typer.Context, version: bool = typer.Option(False, "--version", help="Print the version.")
) -> None:
    """A fairness layer for LLM applications: the same answer whoever asks."""
    if version:
        from importlib import metadata

        write_line(metadata.version("evenhand"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        write_line(context.get_help())


def main() -> None:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    warnings.showwarning = lambda message, *_, **__: note(f"evenhand: warning: {one_line(message, 1000)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", newline="")
    try:
        status = app(standalone_mode=False, prog_name="evenhand")
    except typer.Abort:
        status = 130
    except (EvenhandError, OSError) as error:
        note(f"evenhand: {one_line(error, 1000)}")
        status = 2
    except typer.TyperException as error:
        note(f"evenhand: {one_line(error.format_message())} See --help.")
        status = 2
    except Exception:  # Python's own status for this is 1, which a script would take for a tripped gate
        traceback.print_exc()
        status = 2
    sys.exit(status)
