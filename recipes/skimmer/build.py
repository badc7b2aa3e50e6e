"""Train the skimmer: `python -m recipes.skimmer.build --data-dir DIR`."""

import random
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from evenhand.document.skimming import END, KINDS, WORD, skimmer_input
from evenhand.models.encoder import Encoder, encoder_folder
from evenhand.models.shipped import ASSETS
from recipes.network import SCORES, describe
from recipes.skimmer.examples import LABELS, Row, examples, judged
from recipes.training import options

THRESHOLDS = {"self": 0.012, "prejudice": 0.04, "abuse": 0.04}
PASSES = 7
_WIDTH, _DEPTH, _BATCH_ROWS = 96, 3, 128


class Skimmer(nn.Module):
    """Reads many sentences in one row, each closed by END. Row `n` of the output belongs to sentence `n`."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, _WIDTH)
        self.kinds = nn.Embedding(KINDS, _WIDTH)
        nn.init.normal_(self.kinds.weight, std=0.3)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(_DEPTH))
        self.head = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, len(LABELS))
        )

    def logits(self, vectors: Tensor, kinds: Tensor) -> Tensor:
        words = self.project(vectors)
        is_inside, is_word = (each.to(words.dtype)[:, None] for each in (kinds != END, kinds == WORD))
        states = (words * (16 * is_word) + self.kinds(kinds).to(words.dtype)) * is_inside
        for layer in self.layers:
            # END stays zero, so nothing passes from one sentence to the next.
            padded = functional.pad(states, (0, 0, 1, 1))
            states = (states + layer(torch.cat([padded[:-2], states, padded[2:]], dim=1)).relu()) * is_inside
        ends = (kinds == END).long()
        sentence = (ends.cumsum(0) - ends)[:, None].expand_as(states)
        # Each unit answers to its strongest phrase, so harmless words beside it dilute nothing.
        strongest = states.new_zeros(ends.sum().item(), _WIDTH).scatter_reduce(0, sentence, states, "amax")
        return self.head(strongest)

    def forward(self, vectors: Tensor, kinds: Tensor) -> Tensor:
        return self.logits(vectors[0], kinds[0]).sigmoid()[None]


def batches(rows: list[Row], encoder: Encoder) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
    for batch in torch.randperm(len(rows)).split(_BATCH_ROWS):
        chosen = [rows[number] for number in batch.tolist()]
        inputs = [skimmer_input(text, encoder) for text, _ in chosen]
        padding = [END] * (-sum(len(row.ids) for row in inputs) % 64)  # each new shape costs torch a new kernel
        yield (
            torch.tensor([each for row in inputs for each in row.ids] + padding),
            torch.tensor([each for row in inputs for each in row.kinds] + padding),
            torch.tensor([[labels.get(label, -1.0) for label in LABELS] for _, labels in chosen]),
        )


def main() -> None:
    given, chance = options(), random.Random(0)
    torch.manual_seed(0)
    given.checkpoints.mkdir(parents=True, exist_ok=True)
    encoder, passes = Encoder(encoder_folder(given.encoder)), given.passes or PASSES
    vectors, verdicts = torch.from_numpy(encoder.vectors), judged(given.data_dir, given.checkpoints / "verdicts.json")
    network, vectors = Skimmer(vectors.shape[1]), vectors.bfloat16() if given.bf16 else vectors
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    for number in range(passes):
        steps, total = list(batches(examples(verdicts, given.data_dir, chance), encoder)), 0.0
        for step, (ids, kinds, labels) in enumerate(steps):
            done = (number + step / len(steps)) / passes
            optimizer.param_groups[0]["lr"] = 2.5e-3 * min(0.1 + 50 * done, 1 - done)
            # Dropped words teach it to lean on no single one.
            with torch.autocast("cpu", torch.bfloat16, enabled=given.bf16):
                logits = network.logits(vectors[ids * (torch.rand(len(ids)) > 0.03)], kinds)[: len(labels)].float()
            loss = functional.binary_cross_entropy_with_logits(logits, labels.clamp(min=0), (labels >= 0).float())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item()
        print(f"pass {number + 1} of {passes}: loss {total / len(steps):.4f}", flush=True)
    torch.save(network.state_dict(), given.checkpoints / "skimmer.pt")
    export(network, encoder)


def export(network: Skimmer, encoder: Encoder) -> None:
    path, tokens = ASSETS / "skimmer.onnx", torch.export.Dim("tokens")
    example = (torch.zeros(1, 4, encoder.vectors.shape[1]), torch.tensor([[WORD, END, WORD, END]]))
    shape = {"output_names": [SCORES], "dynamic_shapes": [{1: tokens}] * 2, "opset_version": 18}
    torch.onnx.export(network.eval(), example, path, external_data=False, verbose=False, **shape)
    describe(path, encoder, {SCORES: LABELS}, THRESHOLDS)


if __name__ == "__main__":
    main()
