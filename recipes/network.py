"""The encoder with heads, in torch, and its export as the 8-bit ONNX graph that ships."""

import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from evenhand.models.encoder import CASES, FILES, NAME, Encoder

Heads = Mapping[str, Sequence[str]]
SCORES = "scores"
_HEADS = 12
_LONGEST = 256
_DROPOUT = 0.05
# Seven bits: with eight, the sums overflow on processors that have AVX2 but no VNNI.
_LARGEST_WEIGHT = 63


class Layer(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        parts = [f"attention.self.{part}" for part in ("query", "key", "value")]
        self.attend = _linear(weights, *parts)
        self.merge = _linear(weights, "attention.output.dense")
        self.widen = _linear(weights, "intermediate.dense")
        self.narrow = _linear(weights, "output.dense")
        self.first_norm = _norm(weights, "attention.output.LayerNorm")
        self.second_norm = _norm(weights, "output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = self.attend(states).unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
        states = self.first_norm(states + self.merge(attended))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    """The head named SCORES gives each label of a whole text a logit. Any other picks one label for each token."""

    def __init__(self, folder: Path, heads: Heads) -> None:
        super().__init__()
        weights = load_file(folder / FILES[0])
        self.labels = heads
        self.positions = nn.Parameter(weights["embeddings.position_embeddings.weight"][:_LONGEST].clone())
        kinds = weights["embeddings.token_type_embeddings.weight"].repeat_interleave(CASES, dim=0)
        self.kinds = nn.Embedding.from_pretrained(kinds, freeze=False)
        self.norm = _norm(weights, "embeddings.LayerNorm")
        depth = sum(name.endswith("intermediate.dense.bias") for name in weights)
        self.layers = nn.ModuleList(Layer(_under(f"encoder.layer.{number}.", weights)) for number in range(depth))
        self.heads = nn.ModuleDict({name: nn.Linear(kinds.shape[1], len(labels)) for name, labels in heads.items()})

    def forward(self, vectors: Tensor, kinds: Tensor, mask: Tensor | None = None) -> dict[str, Tensor]:
        states = self.norm(vectors + self.positions[: vectors.shape[1]] + self.kinds(kinds))
        states = functional.dropout(states, _DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, None if mask is None else mask[:, None, None, :])
        mean = states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return {name: head(mean if name == SCORES else states) for name, head in self.heads.items()} or {"mean": mean}


def _under(prefix: str, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in weights.items() if name.startswith(prefix)}


def _linear(weights: Mapping[str, Tensor], *names: str) -> nn.Linear:
    joined = {kind: torch.cat([weights[f"{name}.{kind}"] for name in names]) for kind in ("weight", "bias")}
    linear = nn.Linear(*reversed(joined["weight"].shape))
    linear.load_state_dict(joined)
    return linear


def _norm(weights: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.bias"]), eps=1e-12)
    norm.load_state_dict(_under(f"{name}.", weights))
    return norm


def _operator(name: str, inputs: Sequence[Tensor], shape: Sequence[Any], dtype: torch.dtype, **fields: Any) -> Tensor:
    return torch.onnx.ops.symbolic(name, inputs, fields, dtype=dtype, shape=shape, version=1 if "::" in name else None)


class _Int8Linear(nn.Module):
    """Each token has its own scale, so that a text's result does not depend on the texts beside it."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.steps = nn.Buffer(weight.abs().amax(1) / _LARGEST_WEIGHT)
        self.weight = nn.Buffer((weight.T / self.steps).round().to(torch.int8).contiguous())
        self.bias = linear.bias
        self.step, self.zero = nn.Buffer(torch.tensor(1 / 127)), nn.Buffer(torch.tensor(128, dtype=torch.uint8))

    def forward(self, values: Tensor) -> Tensor:
        scales = torch.maximum(values.amax(2, keepdim=True), -values.amin(2, keepdim=True))
        integers = _operator("QuantizeLinear", [values / scales, self.step, self.zero], values.shape, torch.uint8)
        inputs = [integers, self.weight, self.step, self.steps, self.zero]
        shape = [*values.shape[:2], len(self.steps)]
        return _operator("com.microsoft::MatMulIntegerToFloat", inputs, shape, torch.float32) * scales + self.bias


class _Int8Layer(nn.Module):
    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.layer = layer
        for name in ("attend", "merge", "widen", "narrow"):
            setattr(layer, name, _Int8Linear(getattr(layer, name)))

    def forward(self, states: Tensor, mask: None) -> Tensor:
        layer = self.layer
        parts = layer.attend(states).chunk(3, dim=2)
        attended = _operator("com.microsoft::MultiHeadAttention", parts, states.shape, torch.float32, num_heads=_HEADS)
        states = layer.first_norm(states + layer.merge(attended))
        return layer.second_norm(states + layer.narrow(functional.gelu(layer.widen(states))))


def export(network: Network, path: Path, encoder: Encoder, thresholds: Mapping[str, float]) -> None:
    network = deepcopy(network).eval()
    network.layers = nn.ModuleList(map(_Int8Layer, network.layers))
    rows, tokens = torch.export.Dim("rows"), torch.export.Dim("tokens", max=_LONGEST - 1)
    example = (torch.zeros(2, 8, network.positions.shape[1]), torch.zeros(2, 8, dtype=torch.long))
    torch.onnx.export(
        network,
        example,
        path,
        output_names=list(network.heads) or ["mean"],
        dynamic_shapes=[{0: rows, 1: tokens}] * 2,
        opset_version=18,
        external_data=False,
        verbose=False,
    )
    describe(path, encoder, network.labels, thresholds)


def describe(path: Path, encoder: Encoder, labels: Heads, thresholds: Mapping[str, float]) -> None:
    """Stores in the graph what `evenhand.models.network` needs to run it."""
    model = onnx.load(path)
    # The exporter's own notes hold paths of the machine that ran it.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    about = {"encoder": NAME, "encoder_sha256": encoder.fingerprint, "labels": labels, "thresholds": thresholds}
    onnx.helper.set_model_props(model, {"evenhand": json.dumps(about)})
    model.ir_version = 10  # the newest that the oldest supported ONNX Runtime reads
    onnx.save(model, path)
