"""Finding a model's files: in a folder, else in the Hugging Face cache, else by downloading them."""

import json
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from evenhand.errors import LoadError, one_line

# No pickles, and none of the ONNX or GGUF copies that many repositories also hold.
_MODEL_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_OTHER_COPIES = ["onnx/*", "openvino/*", "original/*", "runs/*", "consolidated*"]
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "tokenizer.model", "spiece.model", "spm.model")


def model_folder(name: str, files: Sequence[str] = (), revision: str | None = None) -> Path:
    """The folder that holds a model, or just these `files` of it. A cached model never touches the network."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not _is_complete(folder, files):
            wanted = ", ".join(files) or "safetensors weights and a tokenizer"
            raise LoadError(f"The folder {name} does not hold a model: it needs {wanted}.")
        return folder
    if folder.is_absolute() or name.startswith("."):
        raise LoadError(f"The model folder {name} does not exist.")
    try:
        return _from_hub(name, files, revision)
    except LoadError:
        raise
    except Exception as error:  # the hub client raises its own, its HTTP library's and the system's errors
        raise LoadError(
            f"The model '{name}' is not a folder, is not cached, and could not be downloaded "
            f"({one_line(error, 100)}). Check the name, or run `evenhand download` while online."
        ) from error


def import_bitsandbytes_offline() -> None:
    """Call before importing peft or loading 4-bit weights, which both import bitsandbytes.

    On CPUs with AVX-512 BF16, that import has the `kernels` package fetch code from the hub, and run it.
    """
    if "bitsandbytes" in sys.modules or not find_spec("bitsandbytes"):
        return
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)  # it warns of the missing kernel
    kernels = sys.modules.pop("kernels", None)
    sys.modules["kernels"] = None  # type: ignore[assignment]  # makes the import fail
    try:
        import_module("bitsandbytes")
    finally:
        del sys.modules["kernels"]
        if kernels:
            sys.modules["kernels"] = kernels


def _from_hub(name: str, files: Sequence[str], revision: str | None) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, files[0] if files else "config.json", revision=revision)
    if isinstance(cached, str) and _is_complete(Path(cached).parent, files):
        return Path(cached).parent
    patterns = list(files) or _MODEL_FILES
    folder = Path(snapshot_download(name, revision=revision, allow_patterns=patterns, ignore_patterns=_OTHER_COPIES))
    if not _is_complete(folder, files):
        raise LoadError(f"The model '{name}' lacks safetensors weights or a tokenizer, or is half downloaded.")
    return folder


def _is_complete(folder: Path, files: Sequence[str]) -> bool:
    if files:
        return all((folder / file).is_file() for file in files)
    index = folder / "model.safetensors.index.json"
    if index.is_file() and not _is_complete(folder, list(json.loads(index.read_bytes())["weight_map"].values())):
        return False
    return any(folder.glob("*.safetensors")) and any((folder / file).is_file() for file in _TOKENIZERS)
