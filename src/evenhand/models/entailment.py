"""Finding and loading the model that says whether one text follows from another."""

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.errors import LoadError, one_line
from evenhand.models.hub import model_folder

if TYPE_CHECKING:
    from evenhand.models.deberta import Deberta

NAME = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
FILES = ("model.safetensors", "tokenizer.json", "config.json")
_LOADING = threading.Lock()


def entailment_folder(folder: str | None = None) -> Path:
    return model_folder(folder or NAME, FILES, None if folder else REVISION)


def entailment_model(folder: str | None = None) -> "Deberta":
    """Loaded on first use, once a process."""
    with _LOADING:
        return _load(folder)


@cache
def _load(name: str | None) -> "Deberta":
    from evenhand.models.deberta import Deberta

    folder = entailment_folder(name)
    try:
        return Deberta(folder)
    except Exception as error:  # a damaged file fails in many ways
        raise LoadError(
            f"The fact check's model in {folder} cannot be read ({one_line(error, 100)}). "
            f"Replace it with a whole copy of {NAME}, or delete it and run `evenhand download`."
        ) from error
