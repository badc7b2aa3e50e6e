"""Measuring where a model's attention goes in a text. Nothing here depends on a lexicon or a calibration."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from evenhand.errors import EvenhandError, LoadError, one_line, require
from evenhand.models.batching import batches_by_length
from evenhand.models.local import LocalModel
from evenhand.models.once import once
from evenhand.text.sentences import encodable

if TYPE_CHECKING:
    from evenhand.stages.screen.attention.passes import Pass

_WINDOW = 2048  # attention's cost grows with the square of this
_WHOLE_PASS_WINDOW = 512  # 1 GB of weights for 32 layers of 32 heads
_BATCH_TOKENS = 512
_PROBE = "The quick brown fox jumps over the dog."


@dataclass(frozen=True)
class Window:
    """A run of tokens that the model read at once."""

    offsets: list[tuple[int, int]]
    """Each token's place in the whole text."""
    attention: list[float]
    """Each token's share of the attention, averaged over queries, layers and heads (equation 3.2)."""
    entropy: float
    """The mean entropy of a row of attention, in nats (equation 3.4)."""


class AttentionMeter:
    def __init__(self, model: LocalModel) -> None:
        self._model = model

    def measure(self, texts: Sequence[str]) -> list[list[Window]]:
        """The windows of each text. A text with no tokens has none."""
        with self._model.lock:
            try:
                return self._measure(texts)
            except EvenhandError:
                raise
            except Exception as error:  # out of memory, or a network that does not fit its tokenizer
                raise EvenhandError(f"Cannot read the attention of '{self._model.name}': {one_line(error)}") from error

    def _measure(self, texts: Sequence[str]) -> list[list[Window]]:
        owners: list[int] = []
        rows: list[list[int]] = []
        offsets: list[list[tuple[int, int]]] = []
        for owner, text in enumerate(texts):
            ids, places = self._tokenize(text)
            for start, end in _even_runs(len(ids), self._window - 1):
                owners.append(owner)
                rows.append([self._start_token, *ids[start:end]])
                offsets.append(places[start:end])

        windows: dict[int, Window] = {}
        for batch in batches_by_length([len(row) for row in rows], _BATCH_TOKENS):
            totals = self._pass(self._model.network, [rows[index] for index in batch])
            for index, received, entropy in zip(batch, totals.received.tolist(), totals.entropy.tolist(), strict=True):
                received = received[1 : len(rows[index])]
                count = sum(received)  # every row of attention adds up to 1
                if not (count > 0 and math.isfinite(entropy)):
                    raise ValueError("its weights are not finite numbers; try it in 32-bit floats, on the CPU")
                windows[index] = Window(offsets[index], [each / count for each in received], max(entropy / count, 0.0))

        by_text: list[list[Window]] = [[] for _ in texts]
        for index, owner in enumerate(owners):
            by_text[owner].append(windows[index])
        return by_text

    def _tokenize(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        # A start token typed into the text would be a second sink, so it is read as plain characters.
        encoding = self._model.tokenizer(
            encodable(text),
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            verbose=False,
        )
        if "offset_mapping" not in encoding:
            raise ValueError("its tokenizer gives no offsets; use a model with a tokenizer.json")
        return encoding["input_ids"], encoding["offset_mapping"]

    @once
    def _start_token(self) -> int:
        tokenizer, config = self._model.tokenizer, self._model.network.config.get_text_config()
        # Models with no start token, such as Qwen, were trained with the end token between documents.
        for token in (tokenizer.bos_token_id, getattr(config, "bos_token_id", None), tokenizer.eos_token_id):
            if token is not None:
                return int(token)
        raise ValueError("it has neither a start token nor an end token")

    @once
    def _positions(self) -> int:
        config = self._model.network.config.get_text_config()
        stated = getattr(config, "max_position_embeddings", None) or getattr(config, "max_seq_len", None)
        return min(stated, _WINDOW) if stated and stated > 1 else _WINDOW

    @once
    def _window(self) -> int:
        run = self._pass
        from evenhand.stages.screen.attention.passes import whole_pass

        return int(min(self._positions, _WHOLE_PASS_WINDOW) if run is whole_pass else self._positions)

    @once
    def _pass(self) -> "Pass":
        require("torch", "local")
        from evenhand.stages.screen.attention.passes import choose_pass

        probe = [self._start_token, *self._tokenize(_PROBE)[0]][: self._positions]
        if run := choose_pass(self._model.network, probe):
            return run
        raise LoadError(f"The model '{self._model.name}' has no attention layers. Choose a transformer decoder.")


def _even_runs(length: int, limit: int) -> Iterator[tuple[int, int]]:
    """Equal runs, since a last window of a few tokens would give any term in it most of the attention."""
    count = math.ceil(length / limit)
    return pairwise(length * part // max(count, 1) for part in range(count + 1))
