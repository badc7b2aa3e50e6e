"""From a file of texts to files of pairs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError
from evenhand.jobs import Outcome, digest, open_store, run_job
from evenhand.settings import Settings
from evenhand.text.prompts import Prompts
from evenhand.training.annotate import outputs
from evenhand.training.annotate.replies import UnusableReply
from evenhand.training.annotate.splits import SPLITS, assign_splits
from evenhand.training.annotate.teacher import Teacher
from evenhand.training.annotate.texts import LONGEST_TEXT, Skipped, Text, texts_to_send

FORMAT = 1
COLUMNS = ("id", "original", "biased", "debiased", "rationale", "model_labelled", "teacher", "split")
FAILED = "failed call"
_UNUSABLE = "unusable reply"

Pair = dict[str, Any]


@dataclass(frozen=True)
class Options:
    out: Path
    shares: Sequence[float]
    seed: int
    limit: int | None
    concurrency: int
    alpaca: bool
    force: bool
    restart: bool


@dataclass(frozen=True)
class Summary:
    teacher: str
    pairs: int
    biased: int
    splits: dict[str, int]
    skipped: dict[str, int]
    files: list[str]


def annotate_texts(source: list[Text], settings: Settings, options: Options) -> Summary:
    texts, skipped = texts_to_send(source)
    if not texts:
        raise EvenhandError(f"Every text is empty or longer than {LONGEST_TEXT:,} characters. Split the long ones.")
    texts = texts[: options.limit]
    teacher = Teacher(settings)
    # Not the limit: a trial on the first rows grows into the whole run.
    run = digest([[asdict(text) for text in source], options.shares, options.seed])
    with open_store(outputs.store_path(options.out), teacher.identity(), options.restart) as store:
        if not options.force:
            outputs.refuse_to_replace(outputs.all_paths(options.out), store, run)
        concurrency = options.concurrency if settings.base_url else 1
        outcomes = run_job([text.text for text in texts], teacher.ask, store, concurrency, "Annotating")
        pairs, lost = _pairs(texts, outcomes, teacher)
        if not pairs:
            advice = " Try a stronger teacher with --model and --restart." if lost[0].reason == _UNUSABLE else ""
            raise EvenhandError(f"No text gave a pair. Id {lost[0].id}, {lost[0].reason}: {lost[0].detail}{advice}")
        both_sides = [(pair["original"], pair["debiased"]) for pair in pairs]
        splits = assign_splits(both_sides, source, options.shares, options.seed)
        for pair, split in zip(pairs, splits, strict=True):
            pair.update(model_labelled=True, teacher=settings.model, split=split)
        files = _files(pairs, skipped + lost, Prompts(settings.prompts).render("annotate-alpaca"), options)
        if not options.force:  # again, since the run may have taken hours
            outputs.refuse_to_replace(files, store, run)
        outputs.write_all(files, store, run)
    return Summary(
        teacher=settings.model,
        pairs=len(pairs),
        biased=sum(pair["biased"] for pair in pairs),
        splits={split: splits.count(split) for split in SPLITS},
        skipped=dict(Counter(each.reason for each in skipped + lost)),
        files=list(map(str, files)),
    )


def _pairs(texts: list[Text], outcomes: list[Outcome], teacher: Teacher) -> tuple[list[Pair], list[Skipped]]:
    pairs, lost = [], []
    for text, outcome in zip(texts, outcomes, strict=True):
        if outcome.error is not None:
            lost.append(Skipped(text.id, text.text, FAILED, outcome.error))
            continue
        try:
            pairs.append({"id": text.id, "original": text.text, **teacher.read(outcome.value, text.text)._asdict()})
        except UnusableReply as problem:
            lost.append(Skipped(text.id, text.text, _UNUSABLE, str(problem)))
    return pairs, lost


def _files(
    pairs: list[Pair], skipped: list[Skipped], instruction: str, options: Options
) -> dict[Path, outputs.Contents]:
    """A file left by an earlier run is brought up to date even if not asked for: a stale split would leak."""
    out = options.out
    files: dict[Path, outputs.Contents] = {out: (COLUMNS, pairs)}
    for split, path in outputs.split_paths(out).items():
        files[path] = COLUMNS, [pair for pair in pairs if pair["split"] == split]
    for split, path in outputs.alpaca_paths(out).items():
        if options.alpaca or path.exists():
            chosen = (pair for pair in pairs if pair["split"] == split)
            rows = [
                {"instruction": instruction, "input": pair["original"], "output": pair["debiased"]} for pair in chosen
            ]
            files[path] = ("instruction", "input", "output"), rows
    if skipped or outputs.skipped_path(out).exists():
        files[outputs.skipped_path(out)] = ("id", "text", "reason", "detail"), list(map(asdict, skipped))
    return files
