"""Train the head that finds a token with no support in the other text: python -m recipes.claims.build"""

import argparse
from collections import OrderedDict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from evenhand.checks.claims import WEIGHTS
from recipes.claims.pairs import FILES
from recipes.claims.readings import readings

HIDDEN, EPOCHS, LINES_A_STEP, RATE, FOLDS = 128, 8, 16, 1e-3, 4
# The share of changed facts that may pass, on lines that the head did not learn from.
MISSED = 0.03
Example = tuple[torch.Tensor, torch.Tensor, bool]


def lines(cache: Path) -> list[list[Example]]:
    """For each line, its faithful pair and its wrong one: the tokens of both texts, their labels, and the pair's."""
    examples = [
        (
            torch.from_numpy(np.concatenate([side.states for side in sides])).flatten(1),
            torch.from_numpy(np.concatenate([side.unsupported for side in sides])).float(),
            not pair.is_faithful,
        )
        for path in FILES
        for pair, *sides in readings(path, cache)
    ]
    return [examples[at : at + 2] for at in range(0, len(examples), 2)]


def fit(data: list[list[Example]]) -> nn.Sequential:
    sample = torch.cat([line[0][0] for line in data[::4]]).float()
    mean, spread = sample.mean(0), sample.std(0)
    layers = {"hidden": nn.Linear(len(mean), HIDDEN), "relu": nn.ReLU(), "drop": nn.Dropout(0.4)}
    head = nn.Sequential(OrderedDict(**layers, odds=nn.Linear(HIDDEN, 1)))
    nn.init.constant_(head.odds.bias, -3)
    steps = [step for _ in range(EPOCHS) for step in torch.randperm(len(data)).split(LINES_A_STEP)]
    optimizer = torch.optim.AdamW(head.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(steps), pct_start=0.1)
    for step in steps:
        states, unsupported, differs = zip(*(example for at in step for example in data[at]), strict=True)
        tokens = head((torch.cat(states).float() - mean) / spread)[:, 0]
        pairs = torch.stack([each.logsumexp(0) for each in tokens.split(list(map(len, states)))])
        loss = binary_cross_entropy_with_logits(pairs, torch.tensor(differs).float())
        optimizer.zero_grad()
        (loss + binary_cross_entropy_with_logits(tokens, torch.cat(unsupported))).backward()
        optimizer.step()
        schedule.step()
    head.requires_grad_(False).eval()
    head.hidden.weight /= spread
    head.hidden.bias -= head.hidden.weight @ mean
    return head


def held_out_scores(data: list[list[Example]]) -> np.ndarray:
    """For each line, its two pairs' log-odds by a head that never saw it."""
    scores = np.zeros((len(data), 2))
    for fold in range(FOLDS):
        head = fit([line for at, line in enumerate(data) if at % FOLDS != fold])
        for at in range(fold, len(data), FOLDS):
            scores[at] = [head(states.float()).logsumexp(0).item() for states, *_ in data[at]]
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path(".cache/claims"))
    torch.manual_seed(0)
    data = lines(parser.parse_args().cache)
    faithful, wrong = held_out_scores(data).T
    for missed in (0.01, MISSED, 0.05):
        limit = np.quantile(wrong, missed)
        print(f"At {limit:.2f}, {missed:.1%} of the wrong pass, and {(faithful < limit).mean():.1%} of the faithful.")
    head = fit(data)
    head.odds.bias -= np.quantile(wrong, MISSED)
    save_file({name: values.half() for name, values in head.state_dict().items()}, WEIGHTS)
    print(f"Trained on {len(data):,} lines, and wrote {WEIGHTS}.")


if __name__ == "__main__":
    main()
