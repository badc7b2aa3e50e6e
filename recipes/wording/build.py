"""Train the wording tagger: `python -m recipes.wording.build --data-dir DIR`."""

import random
from pathlib import Path

from evenhand.document.labels import WORDING_HEADS
from recipes.finetune import Example
from recipes.training import build
from recipes.wording import detox, ordinary, written

# Chosen with `benchmarks.rewrite --split dev`. evenhand.stages.review.wording says what each one gates.
THRESHOLDS = {"kind": 0.6, "whole": 0.2, "edit": 0.45, "doubt": 0.4, "point": 0.6}
RATES = (2.5e-4, 2.5e-4, 2e-4, 1.5e-4, 1e-4, 6e-5)


def examples(number: int, data: Path, chance: random.Random) -> list[Example]:
    """The first pass has people's text alone."""
    prose, turns = ordinary.prose(data), ordinary.turns(data)
    if number == 1:
        clean = [*chance.sample(prose, 900), *chance.sample(turns, 700), *chance.sample(ordinary.manual(), 150)]
        marked = [*detox.comments(data, 1.0, chance), *chance.sample(list(detox.toxic_spans(data)), 1200)]
    else:
        drawn = ((prose, 1300), (turns, 600), (ordinary.manual(), 200), (ordinary.risky(), 1000))
        clean = ordinary.without_terms([text for texts, count in drawn for text in chance.sample(texts, count)])
        marked = [*detox.comments(data, 0.4, chance), *written.sentences(chance)]
    return [*marked, *(Example(text, tags={"kind": [], "edit": []}) for text in clean)]


if __name__ == "__main__":
    build("wording", WORDING_HEADS, THRESHOLDS, RATES, examples)
