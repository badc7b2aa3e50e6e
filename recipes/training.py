"""The command line that the recipes share, and training in passes that are saved as they go."""

import argparse
import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch

from evenhand.models.encoder import Encoder, encoder_folder
from evenhand.models.shipped import ASSETS
from recipes.finetune import Example, finetune
from recipes.network import Heads, Network, export


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument(
        "--checkpoints", type=Path, default=Path("build/checkpoints"), help="A stopped run resumes here."
    )
    parser.add_argument("--encoder", help="A folder with another BERT encoder.")
    parser.add_argument("--passes", type=int, help="Stop after this many passes.")
    parser.add_argument("--bf16", action="store_true", help="Quicker on a processor that has the instructions.")
    return parser.parse_args()


def build(
    name: str,
    heads: Heads,
    thresholds: Mapping[str, float],
    rates: Sequence[float],
    examples: Callable[[int, Path, random.Random], list[Example]],
) -> None:
    """One pass for each rate. `examples` draws fresh variations for the pass with that number."""
    given = options()
    folder = encoder_folder(given.encoder)
    encoder, network = Encoder(folder), Network(folder, heads)
    given.checkpoints.mkdir(parents=True, exist_ok=True)
    for number, rate in enumerate(rates[: given.passes], 1):
        saved = given.checkpoints / f"{name}-{number}.pt"
        if not saved.exists():
            # Uncached, or every step would use the weights of the first.
            with torch.autocast("cpu", torch.bfloat16, enabled=given.bf16, cache_enabled=False):
                finetune(network, examples(number, given.data_dir, random.Random(number)), encoder, rate)
            torch.save(network.state_dict(), saved)
        network.load_state_dict(torch.load(saved))
    export(network, ASSETS / f"{name}.onnx", encoder, thresholds)
