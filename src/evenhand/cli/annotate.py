"""`evenhand annotate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.destination import check_destination
from evenhand.cli.options import AsJson, Assignments, BaseUrl, Config, Encoding, Model, Sheet, load_settings
from evenhand.cli.output import note, write_counts, write_json, write_line
from evenhand.errors import EvenhandError
from evenhand.settings import EMBEDDED_MODEL


def annotate(
    file: Annotated[Path, typer.Argument(help="A file of texts.")],
    out: Annotated[Path, typer.Option(help="The pairs: .jsonl, .json, .csv or .xlsx. The splits go beside it.")] = Path(
        "pairs.jsonl"
    ),
    model: Model = None,
    base_url: BaseUrl = None,
    column: Annotated[str | None, typer.Option(help="The column of texts.")] = None,
    group_column: Annotated[str | None, typer.Option(help="Rows with the same value here share a split.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    split: Annotated[str, typer.Option(help="The train, validation and test shares.")] = "70/10/20",
    seed: Annotated[int, typer.Option(help="Chooses the split.")] = 0,
    alpaca: Annotated[bool, typer.Option("--alpaca", help="Also write each split in the Alpaca format.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many texts, from the top.")] = None,
    concurrency: Annotated[int, typer.Option(min=1, max=256, help="Calls to the endpoint at a time.")] = 4,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist. Stored replies stay.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Discard the stored replies, and replace files.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Have a teacher model turn texts into training pairs. Run it again to resume."""
    from evenhand.tables import check_format
    from evenhand.training.annotate.outputs import all_paths, skipped_path, store_path
    from evenhand.training.annotate.run import FAILED, FORMAT, Options, annotate_texts
    from evenhand.training.annotate.splits import parse_shares
    from evenhand.training.annotate.texts import read_texts

    settings = load_settings(config, assignments, model=model, base_url=base_url)
    options = Options(out, parse_shares(split), seed, limit, concurrency, alpaca, force or restart, restart)
    check_format(out)
    for path in all_paths(out):
        # Where there is a store, it knows which files are this run's own.
        check_destination(path, options.force or store_path(out).exists(), [file])
    texts = read_texts(file, column, group_column, sheet, encoding)
    if settings.base_url is None and settings.model == EMBEDDED_MODEL:
        note("The embedded model is too small to teach well. Name a stronger one with --model and --base-url.")
    summary = annotate_texts(texts, settings, options)
    if as_json:
        write_json({"format": FORMAT, **asdict(summary)})
    else:
        write_line(f"{summary.pairs:,} pairs, {summary.biased:,} of them biased, model-labelled by {summary.teacher}")
        write_counts("Split", summary.splits.items())
        write_counts("Skipped", summary.skipped.items())
        note(f"Wrote {', '.join(summary.files)}.")
    if failed := summary.skipped.get(FAILED):
        raise EvenhandError(f"{failed:,} of the calls failed; see {skipped_path(out)}. Run again to retry only those.")
