"""The networks that ship in the package: loaded on first use, once a process."""

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.errors import LoadError, one_line

if TYPE_CHECKING:
    from evenhand.models.encoder import Encoder, Floats
    from evenhand.models.network import Network

ASSETS = Path(__file__).parents[1] / "assets"
_LOADING = threading.Lock()


def shipped_network(name: str, encoder_folder: str | None = None, threads: int = 0) -> "Network":
    with _LOADING:
        try:
            return _network(name, encoder_folder, threads)
        except LoadError:
            raise
        except Exception as error:  # a broken install fails in many ways
            raise LoadError(
                f"The model {name}.onnx cannot be loaded ({one_line(error, 150)}). "
                "Reinstall Evenhand and its dependencies in a new environment."
            ) from error


@cache
def _network(name: str, encoder_folder: str | None, threads: int) -> "Network":
    # Imported here: a command that judges no text never pays for ONNX Runtime.
    from evenhand.models.network import Network

    return Network(ASSETS / f"{name}.onnx", _encoder(encoder_folder), threads)


@cache
def _encoder(folder: str | None) -> "Encoder":
    from evenhand.models.encoder import Encoder, encoder_folder

    return Encoder(encoder_folder(folder))


@cache
def shipped_heads(path: Path) -> dict[str, "Floats"]:
    from safetensors.numpy import load_file

    return {name: values.astype("float32") for name, values in load_file(path).items()}
