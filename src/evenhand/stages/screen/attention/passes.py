"""The two ways to get attention totals from a network, and the choice between them.

This module imports torch: import it where it is used.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch

from evenhand.stages.screen.attention import blockwise
from evenhand.stages.screen.attention.blockwise import Totals

Pass = Callable[[Any, Sequence[Sequence[int]]], Totals]


def blockwise_pass(network: Any, rows: Sequence[Sequence[int]]) -> Totals:
    totals = Totals([len(row) for row in rows], network.device)
    token = blockwise.running.set(totals)
    try:
        _forward(network, rows, blockwise.NAME)
    finally:
        blockwise.running.reset(token)
    return totals


def whole_pass(network: Any, rows: Sequence[Sequence[int]]) -> Totals:
    """For architectures with attention code of their own. It holds every layer's weights at once."""
    totals = Totals([len(row) for row in rows], network.device)
    layers = getattr(_forward(network, rows, "eager", output_attentions=True), "attentions", None) or ()
    for layer in layers:
        if layer is not None and layer.ndim == 4:  # hybrids have layers with no attention
            weights = layer.float().clone()
            weights[..., 0] = 0
            weights /= weights.sum(-1, keepdim=True).clamp(min=torch.finfo(torch.float32).tiny)
            totals.add(0, weights, torch.special.entr(weights).sum(-1))
    return totals


def choose_pass(network: Any, probe: Sequence[int]) -> Pass | None:
    """The blockwise pass where it reproduces the network's own attention. None for a network with no attention."""
    expected = whole_pass(network, [probe]).received
    if not expected.any():
        return None
    try:
        found = blockwise_pass(network, [probe]).received
    except Exception:  # an architecture outside the attention interface can fail in any way
        return whole_pass
    tolerance = 1e-4 if network.dtype == torch.float32 else 2e-2
    return blockwise_pass if (found - expected).abs().sum() <= tolerance * expected.sum() else whole_pass


def _forward(network: Any, rows: Sequence[Sequence[int]], implementation: str, **options: Any) -> Any:
    # No query sees padding on its right, so no padding mask is needed.
    longest = max(map(len, rows))
    ids = torch.tensor([[*row, *[row[-1]] * (longest - len(row))] for row in rows], device=network.device)
    with _attention_set_to(network, implementation), torch.no_grad():
        return network.base_model(input_ids=ids, use_cache=False, **options)


@contextmanager
def _attention_set_to(network: Any, implementation: str) -> Iterator[None]:
    """The same network may also chat. `set_attn_implementation` refuses the architectures that need the fallback."""
    config = network.config.get_text_config()
    before = config._attn_implementation
    config._attn_implementation = implementation
    try:
        yield
    finally:
        config._attn_implementation = before
