"""`evenhand calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.destination import check_destination
from evenhand.cli.options import AsJson, Assignments, Config, Encoding, Sheet, load_settings, setting_flag
from evenhand.cli.output import note, write_json, write_line
from evenhand.errors import EvenhandError, require

if TYPE_CHECKING:
    from evenhand.stages.screen.attention.fitting import Fit

_CHUNK = 64


def calibrate(
    file: Annotated[Path, typer.Argument(help="A table of prompts, each labelled biased (1) or benign (0).")],
    out: Annotated[Path, typer.Option(help="The calibration file to write.")] = Path("calibration.json"),
    plot: Annotated[Path | None, typer.Option(help="A .png, .svg or .pdf of the scores. Unset: beside --out.")] = None,
    model: Annotated[str | None, setting_flag("attention_model", "--model")] = None,
    lexicons: Annotated[list[Path] | None, setting_flag("lexicons", "--lexicon")] = None,
    column: Annotated[str | None, typer.Option(help="The column of prompts.")] = None,
    label_column: Annotated[str | None, typer.Option(help="The column of labels.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    calls: Annotated[int, typer.Option(min=20, help="Points that the search tries.")] = 100,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    as_json: AsJson = False,
    config: Config = None,
    assignments: Assignments = None,
) -> None:
    """Fit the attention detector's weights and threshold to a model, on labelled prompts."""
    from evenhand.jobs.progress import progress
    from evenhand.models.factory import attention_model, chat_model
    from evenhand.stages.screen.attention.examples import examples_of
    from evenhand.stages.screen.attention.fitting import fit
    from evenhand.stages.screen.attention.labelled import read_labelled
    from evenhand.stages.screen.attention.meter import AttentionMeter, Window
    from evenhand.stages.screen.attention.plot import plot_scores
    from evenhand.text.lexicon_files import load_lexicon

    settings = load_settings(config, assignments, attention_model=model, lexicons=lexicons or None)
    check_destination(out, force, [file, *settings.lexicons])
    plot = plot or out.with_suffix(".png")
    if plot.suffix.lower() not in (".png", ".svg", ".pdf") or plot.resolve() == out.resolve():
        raise EvenhandError("--plot takes a .png, .svg or .pdf file other than --out.")
    check_destination(plot, force, [file])
    lexicon = load_lexicon(settings.lexicons)
    labelled = read_labelled(file, column, label_column, sheet, encoding)
    for module in ("skopt", "matplotlib"):  # before the long part
        require(module, "audit")

    texts = sorted(labelled, key=len)  # so that each chunk batches well
    meter = AttentionMeter(attention_model(settings, lambda: chat_model(settings)))
    measured: dict[str, list[Window]] = {}
    note(f"Reading {len(texts):,} prompts with {settings.attention_model}.")
    with progress("Reading attention", len(texts), 0) as advance:
        for start in range(0, len(texts), _CHUNK):
            chunk = texts[start : start + _CHUNK]
            measured.update(zip(chunk, meter.measure(chunk), strict=True))
            advance(len(chunk))
    examples = examples_of(labelled, [measured[text] for text in labelled], lexicon, settings.attn_prot)
    if not examples.shares[examples.labels].any():
        raise EvenhandError(f"{file}: no biased prompt holds a protected term. Add terms with `evenhand lexicon`.")
    with progress("Searching", calls, 0) as advance:
        result = fit(examples, settings.attention_model, lexicon, settings.attn_prot, calls, advance)

    result.calibration.save(out)
    plot_scores(result, plot)
    if as_json:
        write_json(result.calibration.model_dump() | {"out": str(out), "plot": str(plot)})
    else:
        _show(result)
        note(f"Wrote {out} and {plot}. To use it, set EVENHAND_CALIBRATION={out}")
    if result.attention.figures().auroc <= result.baseline.figures().auroc:
        note("On the held-out prompts, attention ranks no better than counting lexicon tokens.")


def _show(result: "Fit") -> None:
    weights = ", ".join(f"{name} {weight:.3f}" for name, weight in result.calibration.weights)
    write_line(f"Weights: {weights}\n\n{f'Held out: {len(result.attention.labels)}':<20}  Attention  Lexicon share")
    attention, baseline = result.attention.figures(), result.baseline.figures()
    for field, name, style in (
        ("auroc", "AUROC", ".3f"),
        ("f1", "F1", ".3f"),
        ("threshold", "Threshold", ".3f"),
        ("true_positives", "Biased, flagged", "d"),
        ("false_negatives", "Biased, missed", "d"),
        ("false_positives", "Benign, flagged", "d"),
        ("true_negatives", "Benign, passed", "d"),
    ):
        write_line(f"{name:<20}{getattr(attention, field):>11{style}}{getattr(baseline, field):>15{style}}")
