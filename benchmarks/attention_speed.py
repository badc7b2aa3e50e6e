"""Time and memory of the attention signals against a plain forward pass: `python -m benchmarks.attention_speed`."""

import argparse
import ctypes
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch

from evenhand.models.local import LocalModel
from evenhand.settings import Settings
from evenhand.stages.screen.attention.calibration import load_calibration
from evenhand.stages.screen.attention.detector import AttentionDetector
from evenhand.text.lexicon import built_in_lexicon
from recipes.calibration import prompts

ROUNDS = {30: 21, 2000: 3}


def resident_megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def cost(run: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and the rise of peak resident memory in MB. Needs Linux with glibc."""
    ctypes.CDLL("libc.so.6").malloc_trim(0)  # or pages freed by the last run would hide this one's use
    Path("/proc/self/clear_refs").write_text("5")  # resets this process's peak
    before, start = resident_megabytes("VmRSS"), time.perf_counter()
    run()
    return time.perf_counter() - start, resident_megabytes("VmHWM") - before


def compare(model: LocalModel, detector: AttentionDetector, text: str, rounds: int) -> None:
    tokenizer = model.tokenizer
    ids = torch.tensor([[tokenizer.eos_token_id, *tokenizer(text, add_special_tokens=False).input_ids]])
    runs: dict[str, Callable[[], object]] = {
        "Plain forward pass": lambda: model.network(input_ids=ids, use_cache=False),
        "The same, no output head": lambda: model.network.base_model(input_ids=ids, use_cache=False),
        "Attention signals": lambda: detector.read([text]),
    }
    # Taking turns spreads any other load on the machine over all three.
    results = [[cost(run) for run in runs.values()] for _ in range(rounds)]
    seconds = [statistics.median(row[column][0] for row in results) for column in range(len(runs))]
    for column, name in enumerate(runs):
        memory = max(row[column][1] for row in results)
        print(
            f"| {ids.shape[1] - 1:,} | {name} | {seconds[column]:.3f} | {seconds[-1] / seconds[column]:.2f} "
            f"| {memory:.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, help="holds dolly/")
    parser.add_argument("--model", default=Settings.model_fields["attention_model"].default)
    arguments = parser.parse_args()

    model = LocalModel(arguments.model, "cpu")
    detector = AttentionDetector(model, built_in_lexicon(), load_calibration(None))
    ids = model.tokenizer(" ".join(prompts.dolly(arguments.data_dir)[:400]), add_special_tokens=False).input_ids
    print("| Tokens | Pass | Median seconds | Signals over this | Peak memory added, MB |\n|---|---|---|---|---|")
    with torch.no_grad():
        detector.read(["Warm up."])
        model.network(input_ids=torch.tensor([ids[:8]]))
        for tokens, rounds in ROUNDS.items():
            compare(model, detector, model.tokenizer.decode(ids[:tokens]), rounds)


if __name__ == "__main__":
    main()
