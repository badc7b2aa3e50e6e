"""Export the encoder as it was published, for sentence vectors: `python -m recipes.embedder`."""

from evenhand.models.encoder import Encoder, encoder_folder
from evenhand.models.shipped import ASSETS
from recipes.network import Network, export

if __name__ == "__main__":
    export(Network(encoder_folder(), {}), ASSETS / "embedder.onnx", Encoder(encoder_folder()), {})
