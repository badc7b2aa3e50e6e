"""Attention kept on disk. It does not depend on the lexicon, so a refit after a change to that needs no model."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from evenhand.models.local import LocalModel
from evenhand.stages.screen.attention.meter import AttentionMeter, Window

FOLDER = Path(__file__).parents[2] / ".cache" / "attention"
_SAVE_EVERY = 256


def measured(model: LocalModel, texts: Sequence[str]) -> list[list[Window]]:
    path = FOLDER / (re.sub(r"\W+", "-", model.name) + ".jsonl")
    FOLDER.mkdir(parents=True, exist_ok=True)
    path.touch()
    known = dict(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    missing = sorted(set(texts) - known.keys(), key=len)
    meter = AttentionMeter(model)
    for start in range(0, len(missing), _SAVE_EVERY):
        chunk = missing[start : start + _SAVE_EVERY]
        new = {text: list(map(asdict, windows)) for text, windows in zip(chunk, meter.measure(chunk), strict=True)}
        with path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(item) + "\n" for item in new.items())
        known |= new
    return [[Window(**window) for window in known[text]] for text in texts]
