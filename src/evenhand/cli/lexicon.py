"""`evenhand lexicon`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.destination import check_destination
from evenhand.cli.options import AsJson, Encoding, Sheet
from evenhand.cli.output import note, write_json, write_line
from evenhand.errors import EvenhandError


def lexicon(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Word lists, contrastive pairs, StereoSet or BBQ files. None: count the built-in entries."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The lexicon file to write. Unset: only list the new terms.")] = None,
    column: Annotated[str | None, typer.Option(help="The column of terms in a word list.")] = None,
    category: Annotated[str, typer.Option(help="The category of terms that come with none.")] = "other",
    kind: Annotated[str, typer.Option(help="The kind of terms that come with none, such as noun or name.")] = "topic",
    min_pairs: Annotated[int, typer.Option(min=1, help="Pairs that must swap a word for it to count.")] = 2,
    sheet: Sheet = None,
    encoding: Encoding = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make a lexicon file of the identity terms in word lists or corpora that the built-in lexicon lacks."""
    from evenhand.stages.screen.attention.extraction import extract, new_entries
    from evenhand.text.lexicon import built_in_lexicon
    from evenhand.text.lexicon_files import write_entries

    if not files:
        if out:
            raise EvenhandError("--out needs a word list or a corpus to read.")
        _show_built_in(as_json)
        return
    if out:
        check_destination(out, force, files)
    found, sources = [], []
    for file in files:
        layout, entries = extract(
            file, column=column, category=category, kind=kind, least_pairs=min_pairs, sheet=sheet, encoding=encoding
        )
        found += entries
        sources.append({"file": str(file), "layout": layout, "terms": len(entries)})
        note(f"{file}: {len(entries):,} terms, read as {layout}.")
    added = sorted(new_entries(found, built_in_lexicon()))
    if out:
        write_entries(out, added)
        note(f"Wrote {len(added):,} new terms to {out}. Read them over, then set EVENHAND_LEXICONS={out}")
    else:
        note(f"{len(added):,} are new. Pass --out FILE to save them.")
    if as_json:
        write_json({"sources": sources, "added": [entry._asdict() for entry in added], "out": out and str(out)})
    elif not out:
        for entry in added:
            write_line("\t".join(entry[:3]))


def _show_built_in(as_json: bool) -> None:
    from evenhand.text.lexicon import built_in_lexicon
    from evenhand.text.lexicon_files import fingerprint

    built_in = built_in_lexicon()
    counts = dict(sorted(Counter(entry.category for entry in built_in.entries).items()))
    if as_json:
        write_json({"entries": len(built_in.entries), "fingerprint": fingerprint(built_in), "categories": counts})
    else:
        for name, count in [*counts.items(), ("total", len(built_in.entries))]:
            write_line(f"{name:<12}{count:>7,}")
