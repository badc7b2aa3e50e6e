"""A transformers sequence classifier, as the classifier and NLI judges use it."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evenhand.errors import EvenhandError, LoadError, one_line, require
from evenhand.models.batching import batches_by_length
from evenhand.models.hub import model_folder
from evenhand.models.local import LOADING, pick_device
from evenhand.models.once import once
from evenhand.text.sentences import encodable

Probabilities = list[float]

_TOKENS_AT_ONCE = 4096
_LONGEST_WINDOW = 1024
_ALTERNATIVES = "Or use another judge: llm:MODEL@URL, nli:facebook/bart-large-mnli, or a safetensors copy in a folder."


class SequenceClassifier:
    """Loads on first use, and may be called from several threads."""

    def __init__(self, name: str, revision: str | None, device: str) -> None:
        self.name = name
        self._revision = revision
        self._device = device
        self._lock = threading.Lock()  # a tokenizer keeps its truncation settings as state

    @property
    def labels(self) -> list[str]:
        names = self._loaded[1].config.id2label
        return [str(names[index]) for index in range(len(names))]

    @property
    def multi_label(self) -> bool:
        config = self._loaded[1].config
        return bool(config.problem_type == "multi_label_classification" or config.num_labels == 1)

    def read_windows(self, texts: Sequence[str], second: str | None = None) -> list[list[Probabilities]]:
        """For each text, the label probabilities of each of its overlapping windows, so that no part goes unread."""
        with self._lock:
            room = self._window - self._length("", second)
            if room < self._window // 4:
                raise EvenhandError(f"The judge's prompt leaves '{self.name}' too little room for a text. Shorten it.")
            pieces = [self._pieces(encodable(text), room) for text in texts]
            results = iter(self._read([(piece, second) for each in pieces for piece in each]))
        return [[next(results) for _ in each] for each in pieces]

    def read_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Probabilities | None]:
        """None for a pair that does not fit, since half of a pair says nothing about the whole."""
        with self._lock:
            clean = [(encodable(first), encodable(second)) for first, second in pairs]
            fitting = [pair for pair in clean if self._length(*pair) <= self._window]
            results = dict(zip(fitting, self._read(fitting), strict=True))
        return [results.get(pair) for pair in clean]

    def _pieces(self, text: str, room: int) -> list[str]:
        offsets = self._loaded[0](text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        spans = offsets["offset_mapping"]
        if len(spans) <= room:
            return [text]
        size = room - 8  # a piece that starts inside a word may tokenize a little longer
        overlap = size // 4
        starts = range(0, len(spans) - overlap, size - overlap)
        return [text[spans[start][0] : spans[min(start + size, len(spans)) - 1][1]] for start in starts]

    def _length(self, first: str, second: str | None) -> int:
        return len(self._loaded[0](first, second, verbose=False).input_ids)

    def _read(self, inputs: Sequence[tuple[str, str | None]]) -> list[Probabilities]:
        tokenizer, model = self._loaded
        encoded = {each: tokenizer(*each, truncation=True, max_length=self._window) for each in dict.fromkeys(inputs)}
        distinct = list(encoded)
        lengths = [len(encoded[each].input_ids) for each in distinct]
        can_pad = tokenizer.pad_token is not None and getattr(model.config, "pad_token_id", None) is not None
        results: dict[tuple[str, str | None], Probabilities] = {}
        for indices in batches_by_length(lengths, _TOKENS_AT_ONCE if can_pad else 0):
            batch = [distinct[index] for index in indices]
            tensors = tokenizer.pad([encoded[each] for each in batch], padding=can_pad, return_tensors="pt")
            try:
                with require("torch", "local").inference_mode():
                    logits = model(**tensors.to(model.device)).logits.float()
            except (RuntimeError, ValueError, IndexError) as error:
                raise EvenhandError(f"The judge '{self.name}' failed: {one_line(error)}") from error
            probabilities = logits.sigmoid() if self.multi_label else logits.softmax(-1)
            results.update(zip(batch, probabilities.tolist(), strict=True))
        return [results[each] for each in inputs]

    @property
    def _window(self) -> int:
        tokenizer, model = self._loaded
        # RoBERTa spends two of its positions on padding.
        positions = getattr(model.config, "max_position_embeddings", _LONGEST_WINDOW) - 2
        return int(min(tokenizer.model_max_length, positions, _LONGEST_WINDOW))

    @once
    def _loaded(self) -> tuple[Any, Any]:
        folder = self._folder()
        torch, transformers = require("torch", "local"), require("transformers", "local")
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            with LOADING:
                model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                    folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, output_loading_info=True
                )
            model.to(pick_device(self._device)).eval()
        except Exception as error:  # a bad checkpoint or device fails in many ways
            raise LoadError(f"Cannot load the judge '{self.name}': {one_line(error)}") from error
        if loading["missing_keys"]:  # transformers fills them at random
            raise LoadError(f"'{self.name}' is not a trained classifier: it has no classification head.")
        return tokenizer, model

    def _folder(self) -> Path:
        try:
            return model_folder(self.name, revision=self._revision)
        except LoadError as error:
            raise LoadError(f"{error} {_ALTERNATIVES}") from error
