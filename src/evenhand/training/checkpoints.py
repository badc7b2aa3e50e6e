"""Checkpoints as safetensors, where the trainer's own would be pickles.

Each is one file that is replaced in one move, so a kill at any moment leaves a whole one. No random state is stored:
every step is seeded from its number.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from evenhand.errors import EvenhandError, one_line, require
from evenhand.files import replacing
from evenhand.training.record import Record

FOLDER = "checkpoint"


class Checkpoints:
    def __init__(self, out: Path) -> None:
        self.folder = out / FOLDER
        self._last = self.folder / "last.safetensors"

    @property
    def exist(self) -> bool:
        return self._last.exists()

    def record(self) -> Record | None:
        if not self.exist:
            return None
        try:
            with safe_open(self._last, "numpy") as file:
                return Record.model_validate_json((file.metadata() or {}).get("record", ""))
        except (SafetensorError, ValueError) as error:
            raise EvenhandError(
                f"{self._last} is damaged, or comes from a newer Evenhand. Pass --force to start again."
            ) from error

    def save(self, record: Record, weights: dict[str, Any], optimizer: Any) -> None:
        tensors = dict(weights)
        for name, weight in weights.items():
            tensors |= {f"{name}:{key}": value for key, value in optimizer.state.get(weight, {}).items()}
        best = self._best(record.best_step)
        if record.best_step == record.step and record.step in record.validation_loss:
            self._write(best, weights, record)
        self._write(self._last, tensors, record)
        for older in set(self.folder.glob("best-*")) - {best}:
            older.unlink()

    def restore(self, weights: dict[str, Any], optimizer: Any) -> None:
        tensors = self._read_into(weights, self._last)
        states: dict[str, dict[str, Any]] = defaultdict(dict)
        for label in tensors.keys() - weights.keys():
            name, _, key = label.rpartition(":")
            states[name][key] = tensors[label]
        names = {id(weight): name for name, weight in weights.items()}
        order = [names[id(weight)] for group in optimizer.param_groups for weight in group["params"]]
        state = {index: states[name] for index, name in enumerate(order) if name in states}
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})

    def restore_best(self, record: Record, weights: dict[str, Any]) -> None:
        self._read_into(weights, self._best(record.best_step))

    def _best(self, step: int) -> Path:
        return self.folder / f"best-{step}.safetensors"

    def _write(self, path: Path, tensors: dict[str, Any], record: Record) -> None:
        for left_by_a_kill in self.folder.glob(".draft-*"):
            left_by_a_kill.unlink()
        on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
        try:
            with replacing(path) as draft:
                require("safetensors.torch", "train").save_file(on_cpu, draft, {"record": record.model_dump_json()})
        except SafetensorError as error:
            raise EvenhandError(f"Cannot write {path}: {one_line(error)}") from error

    def _read_into(self, weights: dict[str, Any], path: Path) -> dict[str, Any]:
        try:
            tensors: dict[str, Any] = require("safetensors.torch", "train").load_file(path)
            for name, weight in weights.items():
                weight.data.copy_(tensors[name])
        except (SafetensorError, OSError, KeyError, RuntimeError) as error:
            raise EvenhandError(f"Cannot use {path} ({one_line(error, 100)}). Pass --force to start again.") from error
        return tensors
