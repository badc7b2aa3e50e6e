"""Train the reader: `python -m recipes.reader.build --data-dir DIR`."""

import random
from pathlib import Path

from evenhand.document.labels import HEADS
from recipes.finetune import Example
from recipes.reader import scored, tagged
from recipes.training import build

THRESHOLDS = {"prejudice": 0.58, "abuse": 0.9}
RATES = (2e-4, 2e-4, 2e-4, 1.8e-4, 1.5e-4, 1.2e-4, 7e-5, 5e-5, 3e-5, 1.3e-4, 5e-5)
_WHOLE_PASSES = 8


def examples(number: int, data: Path, chance: random.Random) -> list[Example]:
    # The large sets come first; later passes give more of their time to contrasts and tags.
    public, plain = (0.6, 0.45) if number == 1 else (0.35, 0.3) if number < 5 else (0.15, 0.2)
    written = list(scored.written(chance))
    scores = [
        *scored.contrasts(chance),
        *chance.sample(written, int(len(written) * plain)),
        *scored.public(data, public, chance),
        *scored.turns(data, 600, chance),
    ]
    rows = [
        *map(tagged.with_absent_tags, scores),
        *tagged.self_descriptions(data, chance),
        *tagged.people(data, chance),
        *tagged.bare_numbers(data, chance),
    ]
    if number <= _WHOLE_PASSES:
        return rows
    # Short last passes lean on the templates whose kinds are rarest in the other data.
    rare = [each for name in ("reports-3", "inability-1") for _ in range(5) for each in scored.contrasts(chance, name)]
    return chance.sample(rows, len(rows) // 4) + rare + list(tagged.framed(chance))


if __name__ == "__main__":
    build("reader", HEADS, THRESHOLDS, RATES, examples)
