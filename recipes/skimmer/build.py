"""Train the skimmer: `python -m recipes.skimmer.build --data-dir DIR`."""

import random
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from evenhand.document.skimming import WEIGHTS
from evenhand.models.encoder import Encoder, encoder_folder
from recipes.reader import scored, tagged
from recipes.training import options

UNITS, PASSES, BATCH, HELD_OUT = 64, 5, 128, 1500
RECALL = 0.985


def labelled(data: Path, chance: random.Random) -> list[tuple[str, bool]]:
    """The reader's offending rows against ordinary prose. What merely looks offensive is the reader's to clear."""
    rows = [*scored.contrasts(chance), *scored.written(chance), *scored.public(data, 1, chance)]
    offending = sorted({each.text for each in rows if any(each.scores.values()) and not each.before})
    prose = chance.sample([each for each in tagged.dolly_sentences(data) if 20 < len(each) < 250], 20_000)
    plain = [each.text for each in rows if not any(each.scores.values()) and not scored.names_group(each.text)]
    # Formal words beside a prejudice must not excuse it.
    mixed = [f"{chance.choice(prose)[:90]} {each}" if chance.random() < 0.3 else each for each in offending]
    examples = [*((each, True) for each in mixed), *((each, False) for each in prose + plain[::2])]
    return chance.sample(examples, len(examples))


def main() -> None:
    given, chance = options(), random.Random(0)
    torch.manual_seed(0)
    encoder = Encoder(encoder_folder(given.encoder))
    vectors, examples = torch.from_numpy(encoder.vectors), labelled(given.data_dir, chance)
    ids = [torch.tensor(encoder.input(encoder.tokens(text)).ids) for text, _ in examples]
    labels = torch.tensor([float(label) for _, label in examples])
    words, score = nn.Linear(vectors.shape[1], UNITS), nn.Linear(UNITS, 1)

    def logits(rows: list[int]) -> Tensor:
        padded = pad_sequence([ids[row] for row in rows], batch_first=True, padding_value=int(ids[0][-1]))
        known, places = padded.unique(return_inverse=True)
        return score(words(vectors[known])[places].max(dim=1).values.relu())[:, 0]

    optimizer = torch.optim.AdamW([*words.parameters(), *score.parameters()], lr=6e-3)
    for _ in range(PASSES):
        for batch in (torch.randperm(len(ids) - HELD_OUT) + HELD_OUT).split(BATCH):
            optimizer.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits(batch.tolist()), labels[batch]).backward()
            optimizer.step()
    with torch.no_grad():
        held_out = logits(list(range(HELD_OUT))) - score.bias
        threshold = held_out[labels[:HELD_OUT] == 1].quantile(1 - RECALL)
        weights = {"words": words.weight.T, "words.bias": words.bias, "score": score.weight[0], "threshold": threshold}
        save_file({name: values.half().contiguous() for name, values in weights.items()}, WEIGHTS)
    print(f"Of held-out harmless rows, {(held_out[labels[:HELD_OUT] == 0] >= threshold).float().mean():.0%} pass.")


if __name__ == "__main__":
    main()
