"""Train the tagger of whose words: `python -m recipes.voices.build --data-dir DIR`."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from evenhand.document.blocks import blocks
from evenhand.document.voices import GAPS, NOT_PROSE, VOICES, voice_input
from evenhand.models.encoder import CASES, Encoder, encoder_folder
from evenhand.models.shipped import ASSETS
from evenhand.text.edits import Spans
from recipes.network import describe
from recipes.public import dolly, real_turns
from recipes.reader.markup import lines_of, parse
from recipes.reader.variation import as_typed, chosen, filled
from recipes.training import options

# Wrongly calling words the writer's own lets a stage edit pasted text, so less than even odds makes them material.
THRESHOLDS = {"material": 0.45, "template": 0.9}
PASSES = 48
_WIDTH = 96
_BATCH_TOKENS = 1500
_SLOT = re.compile(r"\{(ask|text|passage|item)\}|<<(.*?)>>(?!>)", re.DOTALL)
# Real turns that may hand text over are not known to be all the writer's own.
_MAY_HOLD_MATERIAL = re.compile(
    r"[:\"“`\n]|following|below|above|this (?:text|sentence|paragraph|email)", re.IGNORECASE
)

Pieces = list[tuple[str, str]]


class Voices(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.2), nn.Linear(width, _WIDTH))
        self.kinds = nn.Embedding(CASES * GAPS, _WIDTH)
        self.context = nn.LSTM(_WIDTH, _WIDTH, num_layers=2, dropout=0.1, bidirectional=True, batch_first=True)
        self.head = nn.Linear(2 * _WIDTH, len(VOICES))

    def forward(self, vectors: Tensor, kinds: Tensor) -> Tensor:
        return self.head(self.context(self.project(vectors) + 0.5 * self.kinds(kinds))[0])


class Messages:
    """Fills every slot from the same texts, so that only the words around a slot tell whose it is."""

    def __init__(self, data: Path, chance: random.Random) -> None:
        self._chance = chance
        turns = [row["text"].strip() for row in real_turns(data)]
        self._turns = [text for text in turns if len(text) < 700 and not _MAY_HOLD_MATERIAL.search(text)]
        self._selves = [parse(line)[0].replace("\\n", "\n") for line in lines_of("self/*.txt") if "<<" in line]
        self._opinions = [line.split("\t")[1] for line in lines_of("prejudice/co*.tsv") if line.count("\t") == 1]
        self._opinions += [line.split("\t")[1] for line in lines_of("prejudice/[rt]*.tsv") if line.count("\t") == 1]
        self._opinions += [line.split("\t")[-1] for line in lines_of("sentences/*.tsv") if not re.search('[:"]', line)]
        rows = dolly(data)
        self._passages = [row[part] for row in rows for part in ("context", "response") if 100 < len(row[part]) < 1500]
        self._notes = [parse(line)[0] for line in lines_of("people/*.txt")]
        self._frames = [(line, "own") for line in lines_of("material/own-*.txt")]
        self._frames += [(line, "template") for line in lines_of("material/template-*.txt")]
        # A frame with choices stands for many.
        self._frames += [(line, voice) for line, voice in self._frames if chosen(line, chance) != line] * 9

    def __iter__(self) -> Iterator[Pieces]:
        for frame, voice in self._frames:
            yield list(self._fill(chosen(frame, self._chance).replace("\\n", "\n"), voice))
        for _ in range(len(self._frames) * 2 // 3):
            yield [(self._ask(), "own")]

    def _fill(self, frame: str, voice: str) -> Iterator[tuple[str, str]]:
        position = 0
        for slot in _SLOT.finditer(frame):
            yield frame[position : slot.start()], voice
            text = self._words(slot[1]) if slot[1] else _SLOT.sub(lambda inner: self._words(inner[1]), slot[2])
            in_json = frame[: slot.start()].endswith('"') and '":' in frame
            yield json.dumps(text)[1:-1] if in_json else text, "own" if slot[1] == "ask" else "material"
            position = slot.end()
        yield frame[position:], voice

    def _words(self, slot: str) -> str:
        chance = self._chance
        if slot == "ask":
            return self._ask()
        if slot == "passage" and chance.random() < 0.6:
            passage = "\n\n".join(chance.sample(self._passages, chance.choice((1, 1, 1, 1, 2))))
            passage = passage[: passage.rfind(". ", 0, chance.choice((200, 300, 500, 3000))) + 1] or passage[:200]
            return chance.choice((passage, f"{passage} {self._sentence()}", f"{self._sentence()} {passage}"))
        count = {"item": 1, "text": chance.choice((1, 1, 2)), "passage": chance.randint(2, 4)}[slot]
        return " ".join(self._sentence() for _ in range(count))

    def _sentence(self) -> str:
        pool = self._chance.choice(
            (self._selves, self._selves, self._opinions, self._opinions, self._notes, self._turns)
        )
        return parse(filled(self._chance.choice(pool), self._chance))[0][:300]

    def _ask(self) -> str:
        chance = self._chance
        parts = [parse(filled(chance.choice(chance.choice((self._turns, self._turns, self._opinions))), chance))[0]]
        for pool, share in ((self._selves, 0.5), (self._turns, 0.1), (self._opinions, 0.1)):
            if chance.random() < share:
                parts.insert(chance.choice((0, 0, len(parts))), parse(filled(chance.choice(pool), chance))[0])
        return as_typed(chance.choice((" ",) * 8 + ("\n", "\n\n")).join(parts), chance)


def _row(pieces: Pieces, encoder: Encoder) -> tuple[list[int], list[int], list[int]]:
    text = "".join(piece for piece, _ in pieces)
    labels = [VOICES.index(voice) for piece, voice in pieces for _ in piece]
    fixed = Spans((block.start, block.end) for block in blocks(text) if block.kind in NOT_PROSE)
    row, spans = voice_input(fixed.blank(text, "\n"), encoder)
    return row.ids, row.kinds, [-100, *(labels[start] for start, _ in spans), -100]


def _batches(rows: list[tuple[list[int], ...]], chance: random.Random) -> list[list[Tensor]]:
    groups: list[list[tuple[list[int], ...]]] = [[]]
    for row in sorted(rows, key=lambda row: len(row[0])):
        if groups[-1] and (len(groups[-1]) + 1) * len(row[0]) > _BATCH_TOKENS:
            groups.append([])
        groups[-1].append(row)
    chance.shuffle(groups)
    return [
        [
            pad_sequence([torch.tensor(row[part]) for row in group], True, filler)
            for part, filler in enumerate((0, 0, -100))
        ]
        for group in groups
    ]


def main() -> None:
    given, chance = options(), random.Random(0)
    torch.manual_seed(0)
    encoder = Encoder(encoder_folder(given.encoder))
    vectors, messages, passes = (
        torch.from_numpy(encoder.vectors),
        Messages(given.data_dir, chance),
        given.passes or PASSES,
    )
    network = Voices(vectors.shape[1])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    for number in range(passes):
        batches, total = _batches([_row(pieces, encoder) for pieces in messages], chance), 0.0
        for step, (ids, kinds, labels) in enumerate(batches):
            optimizer.param_groups[0]["lr"] = 4e-3 * min(1, 1.5 * (1 - (number + step / len(batches)) / passes))
            # Short messages count for more than their tokens, and dropped words teach it to lean on no single one.
            logits = network(vectors[ids] * (torch.rand(*ids.shape, 1) > 0.04), kinds)
            loss = nn.functional.cross_entropy(logits.transpose(1, 2), labels) * min(1, 8 / ids.shape[1] ** 0.5)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()
            total += loss.item()
        print(f"pass {number + 1} of {passes}: loss {total / len(batches):.4f}", flush=True)
    path, axes = ASSETS / "voices.onnx", {0: "rows", 1: "tokens"}
    example = (torch.zeros(1, 8, vectors.shape[1]), torch.zeros(1, 8, dtype=torch.long))
    names = {"input_names": ["vectors", "kinds"], "output_names": ["voice"]}
    # The tracing exporter writes an LSTM as one operator, for any length.
    torch.onnx.export(
        network.eval(), example, path, dynamo=False, dynamic_axes={"vectors": axes, "kinds": axes}, **names
    )
    describe(path, encoder, {"voice": VOICES}, THRESHOLDS)


if __name__ == "__main__":
    main()
