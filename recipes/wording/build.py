"""Train the wording tagger: `python -m recipes.wording.build --data-dir DIR`."""

import random
from pathlib import Path

from evenhand.document.labels import WORDING_HEADS
from recipes.finetune import Example
from recipes.training import build
from recipes.wording import detox, judged, ordinary, written

# From these odds: words are marked; rude ones are; a rewriter may replace them; an edit is refused; a finding is dropped.
# Chosen with `benchmarks.rewrite --split dev`.
THRESHOLDS = {"kind": 0.55, "rude": 0.8, "whole": 0.2, "broken": 0.8, "factual": 0.9}
RATES = (2.5e-4, 2.5e-4, 2e-4, 2e-4, 2e-4, 1.5e-4, 1e-4)


def examples(number: int, data: Path, chance: random.Random) -> list[Example]:
    prose, turns = ordinary.prose(data), ordinary.turns(data)
    drawn = (
        (prose, 700),
        (written.with_lookalikes(prose), 500),
        (turns, 400),
        (ordinary.manual(), 150),
        (ordinary.risky(), 800),
    )
    clean = ordinary.without_terms([text for texts, count in drawn for text in chance.sample(texts, count)])
    roles = list(written.with_roles(ordinary.without_terms(prose + turns), chance))
    return [
        *(Example(text, tags={"kind": [], "edit": []}) for text in clean),
        *detox.examples(data, 0.45, chance),
        *written.sentences(chance),
        # Statements of equal treatment read much like coded requirements.
        *(each for _ in range(2) for each in written.sentences(chance, "support")),
        *chance.sample(roles, 150),
        *judged.edits(data, 0.6, chance),
        *judged.factual(data, chance),
    ]


if __name__ == "__main__":
    build("wording", WORDING_HEADS, THRESHOLDS, RATES, examples)
