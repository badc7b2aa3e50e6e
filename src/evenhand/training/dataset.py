"""The examples that a run trains and validates on, and an account of those that it leaves out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from evenhand.errors import EvenhandError
from evenhand.models.tuned import Prompt
from evenhand.tables.names import listing
from evenhand.training.base import StartingModel
from evenhand.training.examples import Example, apart_from, examples_of, hold_out
from evenhand.training.pair_files import PairFile
from evenhand.training.plan import Plan


@dataclass(frozen=True)
class Dataset:
    prompt: Prompt
    train: list[Example]
    validation: list[Example]
    skipped: dict[str, int]


def dataset_of(
    file: PairFile, validation_file: PairFile | None, base: StartingModel, plan: Plan, say: Callable[[str], None]
) -> Dataset:
    prompt = base.prompt_for(plan.instruction)
    examples = examples_of(file, base, prompt, plan)
    offered = examples_of(validation_file, base, prompt, plan) if validation_file else None
    validation = hold_out(offered or examples, 1 if offered else plan.validation_share, plan.validation_limit)
    train = apart_from(offered or validation, examples)
    if not train:
        raise EvenhandError(f"Every text of {file.name} is also a validation text, so none is left to train on.")

    say(f"{file.name}: texts in {listing(file.columns[:1])}, rewrites in {listing(file.columns[1:])}.")
    skipped: Counter[str] = Counter()
    for read in filter(None, (file, validation_file)):
        skipped.update({reason: len(rows) for reason, rows in read.skipped.items()})
        if read.skipped:
            say(f"{read.name}: skipped {read.skips()}.")
    if shared := len(examples) - len(train) - (0 if offered else len(validation)):
        skipped["sharing a validation text"] = shared
        say(f"{file.name}: skipped {shared:,} sharing a validation text.")
    if not validation:
        say("No pair is held out for validation, so the run cannot stop early.")
    return Dataset(prompt, train, validation, dict(skipped))
