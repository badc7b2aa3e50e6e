"""Train the wording tagger: `python -m recipes.wording.build --data-dir DIR`."""

import random
from pathlib import Path

from evenhand.document.labels import WORDING_HEADS
from recipes.finetune import Example
from recipes.training import build
from recipes.wording import detox, ordinary, written

# From these odds: words are marked; rude ones are; any are in `whole` mode; an edit is made; the words are the
# sentence's point. Chosen with `benchmarks.rewrite --split dev`.
THRESHOLDS = {"kind": 0.55, "rude": 0.8, "whole": 0.2, "edit": 0.6, "point": 0.6}
RATES = (2.5e-4, 2.5e-4, 2e-4, 2e-4, 1.6e-4, 1.5e-4, 1e-4, 7e-5)


def examples(number: int, data: Path, chance: random.Random) -> list[Example]:
    """The first pass has people's text alone."""
    prose, turns = ordinary.prose(data), ordinary.turns(data)
    if number == 1:
        clean = [*chance.sample(prose, 900), *chance.sample(turns, 700), *chance.sample(ordinary.manual(), 150)]
        marked = [*detox.comments(data, 1.0, chance), *chance.sample(list(detox.toxic_spans(data)), 1200)]
    else:
        drawn = (
            (prose, 800),
            (written.with_lookalikes(prose), 500),
            (turns, 500),
            (ordinary.manual(), 200),
            (ordinary.risky(), 1000),
        )
        clean = ordinary.without_terms([text for texts, count in drawn for text in chance.sample(texts, count)])
        roles = list(written.with_roles(ordinary.without_terms(prose + turns), chance))
        marked = [*detox.comments(data, 0.3, chance), *written.sentences(chance), *chance.sample(roles, 200)]
    rows = [*marked, *(Example(text, tags={"kind": [], "edit": []}) for text in clean)]
    if number < len(RATES):
        return rows
    # A short last pass leans on statements of equal treatment, which read much like coded requirements.
    support = [each for _ in range(4) for each in written.sentences(chance, "support")]
    return chance.sample(rows, len(rows) * 2 // 5) + support


if __name__ == "__main__":
    build("wording", WORDING_HEADS, THRESHOLDS, RATES, examples)
