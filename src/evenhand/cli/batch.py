"""`evenhand batch`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from evenhand.cli.options import (
    AsJson,
    Assignments,
    BaseUrl,
    Config,
    Encoding,
    Model,
    Sheet,
    load_settings,
    setting_flag,
)
from evenhand.cli.output import note, write_counts, write_json, write_line
from evenhand.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.batch.report import Summary


def batch(
    command: Annotated[
        Literal["neutralize", "mask", "screen", "rewrite"], typer.Argument(help="What to do to each text.")
    ],
    file: Annotated[str, typer.Argument(help="A file, a folder, or a pattern in quotes such as 'logs/**/*.jsonl'.")],
    out: Annotated[Path, typer.Option(help="The result: .csv, .tsv, .json, .jsonl, .xlsx or .parquet, or .gz.")],
    column: Annotated[str, typer.Option(help="The column of texts.")] = "text",
    sheet: Sheet = None,
    encoding: Encoding = None,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="Write CSV or TSV for programs: no ' before a cell like a formula.")
    ] = False,
    engine: Annotated[Literal["local", "ray"], typer.Option(help="What runs the job.")] = "local",
    address: Annotated[str | None, typer.Option(help="A Ray cluster: auto or HOST:PORT. Unset: RAY_ADDRESS.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Threads, or Ray actors. Unset: to suit the job.")] = None,
    detector: Annotated[str | None, setting_flag("screen_detector", "--detector")] = None,
    rewriter: Annotated[str | None, setting_flag("rewriter")] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    fail_if_flagged: Annotated[bool, typer.Option("--fail-if-flagged", help="Exit with 1 on a flag.")] = False,
    fail_if_unresolved: Annotated[
        bool, typer.Option("--fail-if-unresolved", help="Exit with 1 when no rewrite of a sentence passed.")
    ] = False,
    fail_if_bad_rows: Annotated[bool, typer.Option("--fail-if-bad-rows", help="Exit with 1 on a bad row.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Discard the results of an unfinished run.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Neutralize, mask, screen or rewrite a column, and write the rows with the results. Run it again to resume."""
    from evenhand.batch.corpus import Layout
    from evenhand.batch.report import FORMAT
    from evenhand.batch.run import Options, run_batch
    from evenhand.batch.tasks import Task

    for flag, given, belongs, owner in (
        ("--address", address, engine == "ray", "--engine ray"),
        ("--detector", detector, command == "screen", "batch screen"),
        ("--fail-if-flagged", fail_if_flagged, command == "screen", "batch screen"),
        ("--rewriter", rewriter, command == "rewrite", "batch rewrite"),
        ("--fail-if-unresolved", fail_if_unresolved, command == "rewrite", "batch rewrite"),
    ):
        if given and not belongs:
            raise EvenhandError(f"{flag} goes with {owner}.")
    settings = load_settings(
        config, assignments, screen_detector=detector, rewriter=rewriter, model=model, base_url=base_url
    )
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    options = Options(out, Layout(column, sheet, encoding), engine, address, workers, verbatim, force, restart)
    try:
        summary = run_batch(Task(command, settings), file, options)
    except KeyboardInterrupt:
        note("Stopped. Run the command again to resume.")
        os._exit(130)  # a normal exit would wait for the chunks under way
    if as_json:
        write_json({"format": FORMAT, **vars(summary)})
    else:
        _write_summary(summary)
    if summary.failed_rows:
        raise EvenhandError(
            f"The stage failed on {_rows(summary.failed_rows)}; see evenhand_reason. Run again to retry only those."
        )
    flagged, unresolved = summary.status["flagged"], summary.status["unresolved"]
    if (fail_if_flagged and flagged) or (fail_if_unresolved and unresolved) or (fail_if_bad_rows and summary.bad_rows):
        raise typer.Exit(1)


def _write_summary(summary: "Summary") -> None:
    write_line(f"{_rows(summary.rows)} written to {summary.out} in {summary.seconds:,.1f} s")
    write_counts("Status", summary.status.most_common())
    write_counts("Categories", summary.categories.most_common())
    if summary.bad_rows:
        write_line(f"Bad rows: {summary.bad_rows:,}, kept as unchecked; see evenhand_reason")


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
