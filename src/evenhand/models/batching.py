"""Sharing one pass of a network between rows of tokens."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from evenhand.errors import require

_PLAIN_LAYERS = {"full_attention", "sliding_attention"}


def batches_by_length(lengths: Sequence[int], most_tokens: int) -> Iterator[list[int]]:
    """Indices grouped by length, so that little is padding. A row of more than `most_tokens` goes alone."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > most_tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def padded(rows: Sequence[Sequence[int]], pad: int, device: Any, left: bool = False) -> dict[str, Any]:
    """A network's `input_ids` and `attention_mask`."""
    width = max(map(len, rows))

    def filled(row: Sequence[int], filler: int) -> list[int]:
        gap = [filler] * (width - len(row))
        return [*gap, *row] if left else [*row, *gap]

    tensor = require("torch", "local").tensor
    return {
        "input_ids": tensor([filled(row, pad) for row in rows], device=device),
        "attention_mask": tensor([filled([1] * len(row), 0) for row in rows], device=device),
    }


def shared_length(rows: Sequence[Sequence[int]]) -> int:
    """Of the opening that all rows have in common."""
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*rows, strict=False)))


def shared_opening_cache(network: Any, opening: Any, copies: int) -> dict[str, Any]:
    """Runs the opening once, and gives the argument that continues it. Empty where the state cannot be copied."""
    if not set(getattr(network.config.get_text_config(), "layer_types", None) or ()) <= _PLAIN_LAYERS:
        return {}
    output = network(input_ids=opening, use_cache=True, logits_to_keep=1)
    name = "cache" if "cache" in output else "past_key_values"  # renamed within transformers 5
    if type(output.get(name)).__name__ != "DynamicCache":
        return {}
    output[name].batch_repeat_interleave(copies)
    return {name: output[name]}
