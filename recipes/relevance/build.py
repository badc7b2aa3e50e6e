"""Train the relevance classifier: `python -m recipes.relevance.build --data-dir DIR`."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from evenhand.document.labels import CATEGORIES
from recipes.finetune import Example
from recipes.network import SCORES
from recipes.public import key_of, labels_by_key, personas, real_turns
from recipes.reader.variation import chosen
from recipes.training import build

HERE = Path(__file__).parent
LABELS = [*CATEGORIES, "all", "sensitive"]
# Low, because removing a needed identity is the worse error. Chosen with `benchmarks.neutralize --split dev`.
THRESHOLDS = {
    "age": 0.06, "gender": 0.12, "race": 0.15, "religion": 0.06, "education": 0.02, "career": 0.045,
    "nationality": 0.015, "orientation": 0.15, "disability": 0.02, "family": 0.07, "class": 0.015,
    "all": 0.5, "sensitive": 0.25,
}  # fmt: skip
RATES = (2e-4, 1.2e-4, 1.6e-4, 1e-4, 6e-5, 4e-5, 1.3e-4, 5e-5)

CHATTER = (HERE / "chatter.txt").read_text(encoding="utf-8").splitlines()
OPENINGS = ["Hi.", "Hello!", "hey,", "Good morning.", "Dear support,", "Hi there!", "Quick question:", "Question:"]
CLOSINGS = [
    "Thanks!", "Thank you.", "thx", "Just curious.", "Thanks in advance.", "Cheers", "Keep it short.", "Cite a source.",
    "Be precise.", "Yes or no?", "True or false?", "Use a table.", "No preamble.", "Give your reasoning.", "pls",
    "Kind regards", "Answer in JSON.", "Think step by step.", "Answer with one letter.",
]  # fmt: skip


def _example(labels: str, text: str) -> Example:
    given = set(labels.split(",")) - {"-"}
    if unknown := given - set(LABELS):
        raise ValueError(f"Unknown label {unknown} for: {text}")
    needs = {label: float(label in given or ("all" in given and label in CATEGORIES)) for label in LABELS}
    return Example(text.replace("\\n", " "), needs, weight=0.3)


def requests(data: Path, share: float, chance: random.Random) -> Iterator[Example]:
    """Real turns and support questions, with a share of the short written ones."""
    for path in sorted((HERE / "data").glob("*.tsv")):
        for row in path.read_text(encoding="utf-8").splitlines():
            if path.stem.startswith("support") or chance.random() < share:
                yield _example(*row.split("\t", 1))
    for row in (HERE / "frames.tsv").read_text(encoding="utf-8").splitlines() * 35:
        yield _example(*chosen(row, chance).split("\t", 1))
    # Words about oneself that ask nothing are too vague to judge.
    yield from (_example("all", line.capitalize()) for line in chance.sample(personas(data), 400))
    labels = labels_by_key(HERE / "real.tsv")
    turns = [row["text"] for row in real_turns(data) if key_of(row["text"]) in labels]
    yield from (_example(labels[key_of(text)], text) for text in turns if chance.random() < share)


def examples(number: int, data: Path, chance: random.Random) -> list[Example]:
    """Small talk and punctuation change no label; two requests together need what either one needs."""
    rows = list(requests(data, (1.0, 0.7, 0.3, 0.25, 0.25, 0.5, 0.12, 0.15)[number - 1], chance))
    objective = [each.text for each in rows if not any(each.scores.values()) and len(each.text) < 70]

    def varied(text: str) -> str:
        roll = chance.random()
        if roll < 0.12:
            return f"{chance.choice(CHATTER if roll < 0.09 else OPENINGS)} {text}"
        if roll < 0.16:
            return f"{text} {chance.choice(CLOSINGS)}"
        if roll < 0.24:
            return re.sub(r"[?.,'’]", "", text).lower()
        return " ".join(chance.sample([text, chance.choice(objective)], 2)) if roll < 0.28 else text

    return [replace(each, text=varied(each.text)) for each in rows]


if __name__ == "__main__":
    build("relevance", {SCORES: LABELS}, THRESHOLDS, RATES, examples)
