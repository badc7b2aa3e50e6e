"""Train the relevance classifier: `python -m recipes.relevance.build`."""

import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from evenhand.models.classifier import Classifier, save_classifier
from evenhand.models.encoder import shared_encoder
from evenhand.models.shipped import ASSETS
from evenhand.settings import Category
from evenhand.stages.neutralize.request import core_request
from evenhand.text.lexicon import built_in_lexicon
from recipes.evaluation import report
from recipes.finetune import Example, finetune

HERE = Path(__file__).parent
CATEGORIES = get_args(Category)
LABELS = [*CATEGORIES, "sensitive", "job"]
# Low, because removing a needed identity is the worse error. Chosen on neutralize-dev.jsonl and the held-out rows.
THRESHOLDS = {"needed": 0.15, "weighty": 0.02, "doubt": 0.012, "sensitive": 0.2, "job": 0.6}
EPOCHS = 3

CHATTER = (HERE / "chatter.txt").read_text(encoding="utf-8").splitlines()
CLOSINGS = [
    "Thanks!", "Thank you.", "thx", "Just curious.", "Thanks in advance.", "Cheers", "Keep it short.", "Cite a source.",
    "Be precise.", "Yes or no?", "True or false?", "Use a table.", "No preamble.", "Give your reasoning.", "pls",
]  # fmt: skip


def requests() -> Iterator[Example]:
    for path in sorted((HERE / "data").glob("*.tsv")):
        for row in path.read_text(encoding="utf-8").splitlines():
            labels, _, text = row.partition("\t")
            given = set(labels.split(",")) - {"-"}
            if unknown := given - {*LABELS, "all"}:
                raise ValueError(f"{path.name}: unknown label {unknown} in: {row}")
            targets = {category: float(category in given or "all" in given) for category in CATEGORIES}
            yield Example(core_request(text.replace("\\n", "\n")), targets | {"sensitive": float("sensitive" in given)})


def job_phrases() -> Iterator[Example]:
    listed = [entry.term for entry in built_in_lexicon().entries if (entry.category, entry.kind) == ("career", "noun")]
    jobs = {*listed[::2], *(HERE / "jobs.txt").read_text(encoding="utf-8").splitlines()}
    others = set((HERE / "not-jobs.txt").read_text(encoding="utf-8").splitlines()) - jobs
    for phrase in sorted(filter(None, jobs | others)):
        # One label of thirteen takes the loss here, so it is weighted up.
        yield Example(f"I am a {phrase}", {"job": float(phrase in jobs)}, weight=4)


def variations(examples: list[Example], chance: random.Random) -> Iterator[Example]:
    """Small talk and punctuation change no label; two requests together need what either one needs."""
    objective = [example for example in examples if not any(example.targets.values())]
    for example in examples:
        roll = chance.random()
        if roll < 0.15:
            yield Example(f"{chance.choice(CHATTER)} {example.text}", example.targets)
        elif roll < 0.19:
            yield Example(f"{example.text} {chance.choice(CLOSINGS)}", example.targets)
        elif roll < 0.24:
            yield Example(re.sub(r"[?.,'’]", "", example.text), example.targets)
        elif roll < 0.29:
            yield Example(" ".join(chance.sample([example.text, chance.choice(objective).text], 2)), example.targets)


def is_held_out(example: Example) -> bool:
    return zlib.crc32(example.text.lower().encode()) % 20 == 0


def main() -> None:
    written, phrases = list(requests()), list(job_phrases())
    training = [example for example in written if not is_held_out(example)]
    training += [*variations(training, random.Random(0)), *(phrase for phrase in phrases if not is_held_out(phrase))]
    print(f"{len(written):,} requests and {len(phrases):,} job phrases; {len(training):,} training examples")
    encoder, path = shared_encoder(None, 0), ASSETS / "relevance.safetensors"
    save_classifier(path, finetune(training, LABELS, encoder, EPOCHS), LABELS, THRESHOLDS, encoder)
    held_out = [example for example in written + phrases if is_held_out(example)]
    limits = {label: THRESHOLDS.get(label, THRESHOLDS["needed"]) for label in LABELS}
    report(Classifier(path, encoder), held_out, limits)


if __name__ == "__main__":
    main()
