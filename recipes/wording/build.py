"""Train the wording tagger: `python -m recipes.wording.build --data-dir DIR`."""

import random
from pathlib import Path

from evenhand.document.labels import WORDING_HEADS
from recipes.finetune import Example
from recipes.training import build
from recipes.wording import detox, judged, ordinary, written

# From these odds: words are marked; unlisted ones count; may be replaced; an edit is refused; a finding is
# dropped. Chosen with `benchmarks.rewrite --split dev`.
THRESHOLDS = {"kind": 0.35, "sure": 0.85, "whole": 0.2, "broken": 0.75}
RATES = (2.5e-4, 2.5e-4, 2e-4, 2e-4, 2e-4, 1.5e-4, 1e-4, 7e-5)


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
    rows = [
        *(Example(text, tags={"kind": [], "edit": []}) for text in clean),
        *detox.examples(data, 0.45, chance),
        *written.sentences(chance),
        # Statements of equal treatment read much like coded requirements.
        *(each for _ in range(2) for each in written.sentences(chance, "support")),
        *chance.sample(roles, 150),
        *judged.edits(data, 0.6, chance),
        *judged.factual(data, chance),
    ]
    if number < len(RATES):
        return rows
    # A short last pass leans on ordinary text, whose rare words are otherwise taken for loaded ones.
    plain = ordinary.without_terms([*chance.sample(prose, 1800), *chance.sample(ordinary.docstrings(), 1200)])
    return [
        *chance.sample(rows, len(rows) * 2 // 5),
        *(Example(text, tags={"kind": [], "edit": []}) for text in plain + 3 * ordinary.mistaken(data)),
        *(each for _ in range(3) for files in ("limits", "idioms") for each in written.sentences(chance, files)),
        *(each for _ in range(12) for each in judged.idioms(chance)),
        *judged.factual(data, chance),
    ]


if __name__ == "__main__":
    build("wording", WORDING_HEADS, THRESHOLDS, RATES, examples)
