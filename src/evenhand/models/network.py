"""A shipped network: an ONNX graph over the shared encoder's word vectors. recipes/network.py exports them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from evenhand.errors import LoadError
from evenhand.models.cancellation import stop_if_abandoned
from evenhand.models.encoder import NAME, Encoder, Floats, Input

# ONNX Runtime keeps the memory of its largest batch, for each thread that runs one, and larger ones are no faster.
_BATCH_TOKENS = 256


class Network:
    """`labels` are by head. `thresholds` were chosen when it was trained."""

    def __init__(self, path: Path, encoder: Encoder, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it has seen
        # Each network has its own pool. Idle ones must not spin on the cores that the next one needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # That fused operator takes a fifth of a pass, and its parts next to nothing.
        self._session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._heads = [output.name for output in self._session.get_outputs()]
        about = json.loads(self._session.get_modelmeta().custom_metadata_map["evenhand"])
        if about["encoder_sha256"] != encoder.fingerprint:
            raise LoadError(f"{path.name} was trained on another encoder file. Use an exact copy of {NAME}.")
        self.encoder = encoder
        self.labels: Mapping[str, list[str]] = about["labels"]
        self.thresholds: Mapping[str, float] = about["thresholds"]

    def __call__(self, rows: Sequence[Input]) -> list[dict[str, Floats]]:
        """Each row's outputs, by head."""
        outputs: list[dict[str, Floats]] = [{} for _ in rows]
        for batch in batches_of_equal_length([len(row.ids) for row in rows]):
            stop_if_abandoned()
            ids = np.array([rows[index].ids for index in batch])
            kinds = np.array([rows[index].kinds for index in batch], np.int64)
            results = self._session.run(None, {"vectors": self.encoder.vectors[ids], "kinds": kinds})
            for place, index in enumerate(batch):
                outputs[index] = {head: result[place] for head, result in zip(self._heads, results, strict=True)}
        return outputs

    def by_window(self, texts: Sequence[str], head: str) -> list[Floats]:
        """For a head that reads a whole text: one row for each window that the text fills."""
        windows = [self.encoder.tokens(text).windows() for text in texts]
        outputs = iter(self([self.encoder.input(window) for each in windows for window in each]))
        return [np.stack([next(outputs)[head] for _ in each]) for each in windows]


def batches_of_equal_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Padding costs more than it saves, and would move a score's last digits."""
    alike: defaultdict[int, list[int]] = defaultdict(list)
    for index, length in enumerate(lengths):
        alike[length].append(index)
    for length, indices in alike.items():
        size = max(1, _BATCH_TOKENS // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


def sigmoid(logits: NDArray[Any]) -> Floats:
    return np.asarray(1 / (1 + np.exp(-logits)), np.float32)


def softmax(logits: NDArray[Any]) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True), np.float32)
