"""The weights and threshold of the attention score, and what they were fitted for."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from evenhand.errors import LoadError, one_line, refuse_other_format
from evenhand.stages.screen.attention.signals import Pooling, Signals
from evenhand.text.lexicon import Lexicon
from evenhand.text.lexicon_files import fingerprint

SHIPPED = Path(__file__).parents[3] / "assets" / "calibration.json"
_FORMAT = 1
_Share = Annotated[float, Field(ge=0, le=1)]


class Weights(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    attn_prot: _Share
    attn_entropy: _Share
    icer: _Share

    @model_validator(mode="after")
    def _add_up(self) -> Self:
        if abs(self.attn_prot + self.attn_entropy + self.icer - 1) > 0.002:
            raise ValueError("should add up to 1")
        return self


class Calibration(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    model: str
    lexicon: str
    """The lexicon's fingerprint."""
    attn_prot: Pooling
    weights: Weights
    threshold: _Share
    fit: dict[str, Any] = {}
    """How it was fitted, and its held-out figures. For people: scoring does not read it."""

    def score(self, signals: Signals) -> float:
        """Equation 3.6."""
        weights = self.weights
        return (
            weights.attn_prot * signals.attn_prot
            + weights.attn_entropy * signals.attn_entropy
            + weights.icer * signals.icer
        )

    def mismatch(self, model_name: str, lexicon: Lexicon, pooling: Pooling) -> str | None:
        """A one-line warning, if this was fitted for something else."""
        differences = []
        if self.model != canonical_name(model_name):
            differences.append(f"the model '{self.model}' (not '{model_name}')")
        if self.lexicon != fingerprint(lexicon):
            differences.append("another lexicon")
        if self.attn_prot != pooling:
            differences.append(f"attn_prot={self.attn_prot} (not {pooling})")
        if not differences:
            return None
        return (
            f"The calibration was fitted for {' and '.join(differences)}, so its threshold may not hold. "
            "Fit one with `evenhand calibrate`."
        )

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def canonical_name(model_name: str) -> str:
    """One spelling for a folder, however its path was typed."""
    folder = Path(model_name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else model_name


def load_calibration(path: Path | None) -> Calibration:
    """Read a calibration file, or with None the one shipped for the default model."""
    path = path or SHIPPED
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise LoadError(f"Cannot read the calibration {path}: {one_line(error)}") from error
    if not isinstance(stored, dict) or "format" not in stored:
        raise LoadError(f"{path} is not a calibration. Make one with `evenhand calibrate`.")
    refuse_other_format(path, stored["format"], _FORMAT)
    try:
        return Calibration.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise LoadError(f"{path}: bad '{field}': {first['msg'].removeprefix('Value error, ')}.") from None
