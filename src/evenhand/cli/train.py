"""`evenhand train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.options import AsJson, Encoding, Sheet, assigned
from evenhand.cli.output import note, write_json, write_line
from evenhand.errors import require
from evenhand.models.hub import import_bitsandbytes_offline
from evenhand.training.plan import Method, Preset

if TYPE_CHECKING:
    from evenhand.training.job import Job
    from evenhand.training.record import Record

_SMALL_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"


def train(
    pairs: Annotated[Path, typer.Argument(help="A table of texts and their rewrites.")],
    out: Annotated[Path, typer.Option(help="The folder for the result and its checkpoint.")],
    base: Annotated[str, typer.Option(help="The model to tune: a hub id or a folder.")] = _SMALL_BASE,
    method: Annotated[Method | None, typer.Option(help="Unset: qlora in the paper's preset, else lora.")] = None,
    preset: Annotated[Preset | None, typer.Option(help="Unset: paper on a CUDA GPU, else cpu.")] = None,
    max_steps: Annotated[int | None, typer.Option(help="The length of the run in steps, in place of epochs.")] = None,
    epochs: Annotated[float | None, typer.Option(help="Passes over the pairs.")] = None,
    batch_size: Annotated[int | None, typer.Option(help="Pairs in a batch, for each process.")] = None,
    learning_rate: Annotated[float | None, typer.Option(help="The peak learning rate.")] = None,
    max_length: Annotated[int | None, typer.Option(help="Pairs of more tokens are skipped and counted.")] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any training option, such as rank=16.")
    ] = None,
    validation: Annotated[Path | None, typer.Option(help="Pairs to validate on. Unset: a share of PAIRS.")] = None,
    source_column: Annotated[str | None, typer.Option(help="The column of texts.")] = None,
    target_column: Annotated[str | None, typer.Option(help="The column of rewrites.")] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    max_minutes: Annotated[float | None, typer.Option(min=0, help="Pause after this long, ready to resume.")] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Also write a whole model, to OUT/merged.")] = False,
    country: Annotated[str | None, typer.Option(help="For the CO2 estimate, as in CAN. Unset: the world.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in --out, if there is one.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the run in --out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Fine-tune a rewriter on pairs of texts, with QLoRA, LoRA, a prefix or all its weights."""
    from evenhand.training.job import Job
    from evenhand.training.pair_files import Layout

    flags = {"method": method, "max_steps": max_steps, "epochs": epochs, "batch_size": batch_size}
    flags |= {"learning_rate": learning_rate, "max_length": max_length}
    choices = assigned(assignments, "rank=16") | {name: value for name, value in flags.items() if value is not None}
    job = Job(
        pairs=pairs,
        base=base,
        out=out.expanduser(),
        validation=validation,
        layout=Layout(source_column, target_column, sheet, encoding),
        preset=preset,
        choices=choices,
        resume=resume,
        force=force,
        merge=merge,
        minutes=max_minutes,
        country=country,
    )
    _carry_out(job, as_json)


def _carry_out(job: "Job", as_json: bool) -> None:
    from evenhand.cli.train_progress import Display
    from evenhand.training.folder import check_folder
    from evenhand.training.pair_files import read_for_training
    from evenhand.training.pause import Pause

    # Everything that can be refused without torch, whose import takes seconds.
    pause = Pause(job.minutes)
    check_folder(job.out, job.resume, job.force, filter(None, (job.pairs, job.validation, Path(job.base))))
    job.plan(None, "cpu")
    files = read_for_training(job.pairs, job.validation, job.layout)
    for module in ("codecarbon", "matplotlib", "torch", "transformers", "accelerate"):
        require(module, "train")
    import_bitsandbytes_offline()
    require("peft", "train")

    from evenhand.training.processes import Processes
    from evenhand.training.run import Run

    processes = Processes()
    display = Display(quiet=not processes.is_main)
    with display.bar:
        record = Run(job, processes, pause, display.say, display.report)(*files)
    if processes.is_main:
        _show(record, job.out, as_json)
    if pause.signal and record.status == "paused":
        raise typer.Exit(128 + pause.signal)


def _show(record: "Record", out: Path, as_json: bool) -> None:
    from evenhand.training.card import figures_of

    if as_json:
        write_json(record.model_dump(mode="json") | {"out": str(out)})
    else:
        for name, value in figures_of(record).items():
            write_line(f"{name:<17}{value}")
    losses = record.validation_loss
    if record.kept_step in losses and losses[record.kept_step] >= losses[0]:
        note("The validation loss did not fall. Try more steps, or another --learning-rate.")
    if record.status == "paused":
        note("Paused. To continue, run the command again with --resume.")
    note(f"Wrote {out}. To use it: evenhand rewrite --rewriter {out}")
