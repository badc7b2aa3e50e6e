"""Sentence vectors from the shared encoder, with the layers that it was published with."""

from collections.abc import Sequence

import numpy as np

from evenhand.models.encoder import Floats
from evenhand.models.network import Network
from evenhand.models.shipped import shipped_network


class Embedder:
    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, texts: Sequence[str]) -> Floats:
        """One unit vector a text: the mean over all its tokens, however many windows they fill."""
        vectors = np.stack([windows.mean(axis=0) for windows in self._network.by_window(texts, "mean")])
        units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units


def shared_embedder(folder: str | None = None, threads: int = 0) -> Embedder:
    return Embedder(shipped_network("embedder", folder, threads))
