"""Fine-tuning the encoder under several heads at once. A row trains only the heads that it has labels for."""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from evenhand.models.encoder import MAX_TOKENS, Encoder, Input
from recipes.network import SCORES, Network

Marks = list[tuple[int, int, str]]
_BATCH_TOKENS = 640
_UNKNOWN = -100
_CONTEXT_TOKENS = 48
# A text has one score and many tags, most of them plain.
_TAG_WEIGHT = 0.3


@dataclass(frozen=True)
class Example:
    """`tags` are labelled spans by head; the rest of the text has that head's first label."""

    text: str
    scores: dict[str, float] = field(default_factory=dict)
    tags: dict[str, Marks] = field(default_factory=dict)
    before: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class _Row:
    example: Example
    input: Input
    tags: dict[str, list[int]]


def finetune(network: Network, examples: Sequence[Example], encoder: Encoder, rate: float) -> None:
    """One pass over the examples."""
    torch.manual_seed(0)
    vectors = torch.from_numpy(encoder.vectors)
    batches = _batches([_row(example, network, encoder) for example in examples])
    print(f"{len(examples):,} rows, {sum(len(row.input.ids) for rows in batches for row in rows):,} tokens", flush=True)
    network.norm.requires_grad_(False)
    network.positions.requires_grad_(False)
    body = [
        {"params": layer.parameters(), "lr": rate * 0.85**depth} for depth, layer in enumerate(network.layers[::-1])
    ]
    groups = [*body, {"params": network.kinds.parameters()}, {"params": network.heads.parameters(), "lr": 10 * rate}]
    optimizer = torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 60, 1, 1.5 * (1 - step / len(batches)))
    )
    network.train()
    recent: dict[str, list[float]] = {}
    for step, rows in enumerate(batches, 1):
        losses = dict(_losses(network, vectors, rows))
        sum(losses.values()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        for name, loss in losses.items():
            recent.setdefault(name, []).append(loss.item())
        if step % 100 == 0:
            means = ", ".join(f"{name} {sum(values) / len(values):.3f}" for name, values in recent.items())
            print(f"step {step} of {len(batches)}: {means}", file=sys.stderr, flush=True)
            recent = {}
    network.eval()


def _row(example: Example, network: Network, encoder: Encoder) -> _Row:
    tokens = encoder.tokens(example.text)[:MAX_TOKENS]
    row = encoder.input(tokens, encoder.tokens(example.before)[-_CONTEXT_TOKENS:])
    tags = {}
    for head, marks in example.tags.items():
        labels = network.labels[head]
        found = (next((label for a, b, label in marks if a < end and start < b), "") for start, end in tokens.spans)
        tags[head] = [*[_UNKNOWN] * row.first, *(labels.index(label) for label in found), _UNKNOWN]
    return _Row(example, row, tags)


def _batches(rows: list[_Row]) -> list[list[_Row]]:
    """By length, to waste little on padding."""
    chance = random.Random(0)
    rows.sort(key=lambda row: len(row.input.ids) + chance.random())
    batches: list[list[_Row]] = [[]]
    for row in rows:
        if (len(batches[-1]) + 1) * len(row.input.ids) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(row)
    chance.shuffle(batches)
    return batches


def _padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def _losses(network: Network, vectors: Tensor, rows: list[_Row]) -> Iterator[tuple[str, Tensor]]:
    ids, kinds = _padded([row.input.ids for row in rows]), _padded([row.input.kinds for row in rows])
    weights = torch.tensor([row.example.weight for row in rows])[:, None] / 32
    for head, logits in network(vectors[ids], kinds, ids != 0).items():
        if head == SCORES:
            targets = torch.tensor(
                [[row.example.scores.get(name, -1.0) for name in network.labels[head]] for row in rows]
            )
            each = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
            yield head, (each * weights * (targets >= 0)).sum()
        else:
            targets = _padded([row.tags.get(head, [_UNKNOWN] * len(row.input.ids)) for row in rows], _UNKNOWN)
            each = functional.cross_entropy(logits.transpose(1, 2), targets, reduction="none")
            yield head, (each * weights).sum() * _TAG_WEIGHT
