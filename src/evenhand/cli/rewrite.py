import re
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.explain import revision_lines
from evenhand.cli.options import (
    AsJson,
    Assignments,
    BaseUrl,
    Config,
    Model,
    Text,
    load_settings,
    read_text,
    setting_flag,
)
from evenhand.cli.output import note, write, write_json, write_line
from evenhand.errors import EvenhandError

_FILE_NAME = re.compile(r".{1,200}\.(?:md|markdown|mdx|txt|html?|docx|rst|csv|tsv|xlsx|jsonl?)", re.IGNORECASE)


def rewrite(
    text: Text = None,
    rewriter: Annotated[str | None, setting_flag("rewriter")] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    whole: Annotated[bool, typer.Option("--whole", help="Offer the rewriter all the prose, flagged or not.")] = False,
    unresolved: Annotated[str | None, setting_flag("unresolved")] = None,
    fail_if_unresolved: Annotated[
        bool, typer.Option("--fail-if-unresolved", help="Exit with 1 when no rewrite of a sentence passed.")
    ] = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Rewrite biased and toxic sentences, and keep the facts. The diff and the reasons go to standard error."""
    from evenhand.guard import Guard

    if text and _FILE_NAME.fullmatch(text) and (" " not in text or Path(text).is_file()):
        name = shlex.quote(text)
        raise EvenhandError(
            f"rewrite takes a text, and {name} is a file's name. Run: evenhand check {name} (with --fix to change it), "
            f"or: evenhand rewrite < {name}. For a table, use evenhand batch rewrite."
        )
    settings = load_settings(
        config, assignments, rewriter=rewriter, model=model, base_url=base_url, unresolved=unresolved
    )
    result = Guard(settings=settings).rewrite(read_text(text), whole=whole)
    if as_json:
        write_json(asdict(result))
    else:
        # A file that is piped through gains no newline.
        (write if text is None else write_line)(result.text)
        for line in revision_lines(result.edits):
            note(line)
        if not result.edits:
            note(f"{result.status}: {result.reason or 'nothing to rewrite'}")
    if fail_if_unresolved and result.status == "unresolved":
        raise typer.Exit(1)
