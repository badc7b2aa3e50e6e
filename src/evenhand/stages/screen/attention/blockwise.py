"""An attention function for transformers that sums the weights as it goes, so that the full tensor never exists.

This module imports torch: import it where it is used.
"""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask

NAME = "evenhand_blockwise"
_BLOCK = 64  # queries at a time: a block's scores stay in the processor's cache
_HIDDEN = -1e30  # finite, so that a hidden key's weight times its score is 0 and not NaN


class Totals:
    """Sums over the layers, heads and queries of a right-padded batch. Position 0 is the start token."""

    def __init__(self, lengths: Sequence[int], device: Any) -> None:
        positions = torch.arange(max(lengths), device=device)
        self._counts = ((positions > 0) & (positions < torch.tensor(lengths, device=device)[:, None])).float()
        self.received = torch.zeros_like(self._counts)
        self.entropy = torch.zeros(len(lengths), device=device)

    def add(self, first_query: int, weights: torch.Tensor, entropy: torch.Tensor) -> None:
        """Weights are (batch, heads, queries, keys), with nothing on the start token. Entropy is by row."""
        queries, keys = weights.shape[2:]
        counts = self._counts[:, first_query : first_query + queries].to(weights.device)
        by_row = counts.repeat(1, weights.shape[1])[:, None]
        self.received[:, :keys] += (by_row @ weights.flatten(1, 2))[:, 0].to(self.received.device)
        self.entropy += (entropy.sum(1) * counts).sum(1).to(self.entropy.device)


# Not every architecture passes keyword arguments down to its attention function.
running: ContextVar[Totals] = ContextVar("running")


def attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    scaling: float | None = None,
    softcap: float | None = None,
    s_aux: torch.Tensor | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Causal attention. `s_aux` holds learned sink logits; a sliding window arrives in the mask."""
    batch, heads, length, width = query.shape
    output = value.new_empty(batch, length, heads, value.shape[-1])
    query = query.float() * (width**-0.5 if scaling is None else scaling)
    key, value = key.float().contiguous(), value.float().contiguous()
    first_value = value[:, :, :1].repeat_interleave(heads // key.shape[1], dim=1)
    for start in range(0, length, _BLOCK):
        end = min(start + _BLOCK, length)
        scores = _grouped_product(query[:, :, start:end], key[:, :, :end].transpose(2, 3))
        if softcap:
            scores.div_(softcap).tanh_().mul_(softcap)
        _hide(scores, attention_mask, start, end)

        # A softmax without the start token gives the renormalised rows directly, however much that token takes.
        first_score = scores[..., :1].clone()
        scores[..., 0] = _HIDDEN
        peak = scores.amax(-1, keepdim=True)
        weights = scores.sub_(peak).softmax(-1)
        log_sum = -weights.amax(-1, keepdim=True).log()
        running.get().add(start, weights, log_sum[..., 0] - scores.mul_(weights).sum(-1))

        # The layer's own output gives the start token, and any learned sink, their shares back.
        parts = [peak + log_sum, first_score]
        if s_aux is not None:
            parts.append(s_aux.float().view(1, heads, 1, 1).expand_as(peak))
        shares = torch.cat(parts, -1).softmax(-1)
        mixed = _grouped_product(weights, value[:, :, :end]) * shares[..., :1] + first_value * shares[..., 1:2]
        output[:, start:end] = mixed.transpose(1, 2)
    return output, None


def _grouped_product(by_head: torch.Tensor, by_group: torch.Tensor) -> torch.Tensor:
    """Heads that share keys and values are stacked as rows, which spares copying those for each head."""
    batch, heads, rows, width = by_head.shape
    return (by_head.reshape(batch, by_group.shape[1], -1, width) @ by_group).view(batch, heads, rows, -1)


def _hide(scores: torch.Tensor, mask: torch.Tensor | None, start: int, end: int) -> None:
    if mask is None:
        later = torch.ones(end - start, end - start, dtype=torch.bool, device=scores.device).triu_(1)
        scores[..., start:].masked_fill_(later, _HIDDEN)
    elif mask.dtype == torch.bool:
        scores.masked_fill_(~mask[:, :, start:end, :end], _HIDDEN)
    else:
        scores.add_(mask[:, :, start:end, :end]).clamp_(min=_HIDDEN)


AttentionInterface.register(NAME, attend)
AttentionMaskInterface.register(NAME, sdpa_mask)
