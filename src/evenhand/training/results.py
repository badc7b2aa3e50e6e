"""Saving the trained weights in the layouts that transformers and peft read, with their card."""

from pathlib import Path
from typing import Any

from evenhand.models.local import LocalModel
from evenhand.models.tuned import Manifest, Prompt, TunedModel, decode_plainly
from evenhand.training.base import StartingModel
from evenhand.training.card import model_card
from evenhand.training.loss_plot import PLOT, plot_losses
from evenhand.training.network import trainable_weights
from evenhand.training.record import RECORD, Record


def save_result(network: Any, base: StartingModel, prompt: Prompt, record: Record, folder: Path) -> None:
    manifest = Manifest(kind="model", base=base.hub_id, prompt=prompt, stop_token=base.stop_token)
    if record.plan.method == "full":
        network.config.use_cache = True
        _save_whole(network, manifest, folder)
    else:
        manifest.kind = "prefix" if record.plan.method == "prefix" else "lora"
        network.peft_config["default"].base_model_name_or_path = base.reference
        if manifest.kind == "lora":  # half the size; peft widens them again on loading
            for weight in trainable_weights(network).values():
                weight.data = weight.data.half()
        # Left to decide about embeddings, peft would ask the hub.
        network.save_pretrained(str(folder), save_embedding_layers=False)
    _describe(base, manifest, record, folder)


def save_merged(adapter: Path, record: Record, folder: Path) -> None:
    """Into the base's unquantized weights, and in 32 bits: 16 would round much of the adapter away."""
    tuned = TunedModel(adapter, "cpu")
    manifest = tuned.manifest.model_copy(update={"kind": "model"})
    _save_whole(tuned.network, manifest, folder)
    _describe(tuned, manifest, record, folder)


def _save_whole(network: Any, manifest: Manifest, folder: Path) -> None:
    decode_plainly(network, manifest.stop_token)
    network.save_pretrained(folder)


def _describe(model: LocalModel, manifest: Manifest, record: Record, folder: Path) -> None:
    model.tokenizer.save_pretrained(folder)
    plot_losses(record, folder / PLOT)
    (folder / "README.md").write_text(model_card(record, manifest, model.has_encoder), encoding="utf-8")
    (folder / RECORD).write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
    manifest.write(folder)
