"""`evenhand rate`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import typer

from evenhand.cli.destination import check_destination
from evenhand.cli.options import AsJson, Assignments, Config, Encoding, Sheet, load_settings
from evenhand.cli.output import note, write_counts, write_json, write_line
from evenhand.errors import EvenhandError
from evenhand.settings import Settings

rate = typer.Typer(name="rate", help="Make blind sheets for people to rate rewrites, and read them back.")


@rate.command()
def sheets(
    task: Annotated[
        Literal["verify", "neutralize", "score"],
        typer.Argument(help="verify pairs, pass or fail neutralized prompts, or score variants from 1 to 5."),
    ],
    files: Annotated[list[Path], typer.Argument(help="Tables of texts and their rewrites. To score: one a variant.")],
    out: Annotated[Path, typer.Option(help="A new folder for the sheets and their key.")] = Path("ratings"),
    raters: Annotated[str, typer.Option(help="How many people will rate, or their names, as in ana,ben.")] = "2",
    limit: Annotated[int | None, typer.Option(min=1, help="Rate a random sample of this many texts.")] = None,
    seed: Annotated[int, typer.Option(help="Chooses the sample and the order.")] = 0,
    kind: Annotated[Literal["csv", "xlsx"], typer.Option("--format", help="xlsx needs the tables extra.")] = "csv",
    column: Annotated[str | None, typer.Option(help="The column of original texts.")] = None,
    rewrite_columns: Annotated[
        list[str] | None, typer.Option("--rewrite-column", help="The column of rewrites. Repeat it for variants.")
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Write a blind sheet for each rater, and a key that they must not see."""
    from evenhand.training.rate.key import FORMAT, KEY_FILE, Key, draw_items
    from evenhand.training.rate.sheets import INSTRUCTIONS, check_folder, parse_raters, write_sheets
    from evenhand.training.rate.sources import Layout, read_candidates

    names = parse_raters(raters)
    check_folder(out)
    layout = Layout(column, rewrite_columns or (), sheet, encoding)
    fallback = _neutralizer(load_settings(config, assignments)) if task == "neutralize" else None
    items, left_out = draw_items(read_candidates(files, layout, task == "score", fallback), limit, seed)
    paths = list(map(str, write_sheets(Key(task=task, raters=names, items=items), out, kind)))
    if as_json:
        write_json({"format": FORMAT, "task": task, "items": len(items), "skipped": left_out, "sheets": paths})
        return
    write_line("\n".join([f"{len(items):,} items on each sheet:", *paths]))
    write_counts("Skipped", left_out.items())
    note(f"Give each rater their sheet and {INSTRUCTIONS}, but not {KEY_FILE}. Then run: evenhand rate report {out}")


@rate.command()
def report(
    folder: Annotated[Path, typer.Argument(help="The folder that `rate sheets` made.")],
    files: Annotated[list[Path] | None, typer.Argument(help="The filled sheets. Unset: those in the folder.")] = None,
    disputed: Annotated[Path | None, typer.Option(help="Write the disputed rows as a sheet to settle.")] = None,
    consensus: Annotated[Path | None, typer.Option(help="That sheet, filled in. Its answers are final.")] = None,
    passed: Annotated[Path | None, typer.Option(help="Write the rows that passed, with all their columns.")] = None,
    encoding: Encoding = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    as_json: AsJson = False,
) -> None:
    """Read the filled sheets, and give means, agreement and the disputed rows."""
    from evenhand.cli.rate_table import show
    from evenhand.tables import check_format
    from evenhand.training.rate.exports import passed_paths, write_disputed, write_passed
    from evenhand.training.rate.key import KEY_FILE, Key
    from evenhand.training.rate.ratings import read_ratings, sheets_in
    from evenhand.training.rate.report import FORMAT, build_report
    from evenhand.training.rate.sheets import SHEETS

    key = Key.load(folder)
    settled = [consensus] if consensus else []
    filled = [path for path in files or sheets_in(folder) if not (consensus and path.samefile(consensus))]
    outputs = [*([disputed] if disputed else []), *(passed_paths(passed, key) if passed else [])]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise EvenhandError("--disputed and --passed name the same file. Name two.")
    for path in outputs:
        check_format(path)
        check_destination(path, force, [*filled, *settled, folder / KEY_FILE])
        if path.resolve().parent == (folder / SHEETS).resolve():
            raise EvenhandError(f"{path} would be taken for a rater's sheet. Write it outside {folder / SHEETS}.")
    result = build_report(key, read_ratings(filled, key, encoding), read_ratings(settled, key, encoding, "consensus"))
    if disputed:
        write_disputed(disputed, key, result)
    if passed:
        write_passed(passed, key, result)
    if as_json:
        write_json({"format": FORMAT, **asdict(result)})
    else:
        show(result)
    if outputs:
        note(f"Wrote {', '.join(map(str, outputs))}.")


def _neutralizer(settings: Settings) -> Callable[[str], str]:
    from evenhand.guard import Guard

    @cache
    def guard() -> Guard:
        note("No column of rewrites was found, so the guard neutralizes the prompts. Name one with --rewrite-column.")
        return Guard(settings=settings)

    return lambda prompt: guard().neutralize(prompt).text
