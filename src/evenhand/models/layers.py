"""A stack of BERT layers as an ONNX graph, built from plain weights.

Building the graph here lets one file serve as a frozen trunk under several fine-tuned tops.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from evenhand.models.cancellation import stop_if_abandoned

Floats = NDArray[np.float32]

WIDTH = 384
_HEADS = 12
_EPSILON = 1e-12
# ONNX Runtime keeps the memory of its largest batch, for each thread that runs one, and larger ones are no faster.
_BATCH_TOKENS = 256
_FUSED = "com.microsoft"
_STEP, _ZERO = np.array(1 / 127, np.float32), np.array(128, np.uint8)
# Seven bits: with eight, the sums overflow on processors that have AVX2 but no VNNI.
_LARGEST_WEIGHT = 63


class Layers:
    def __init__(self, weights: Mapping[str, Floats], numbers: range, threads: int = 0, rough: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it has seen
        # Each stack has its own pool. Idle ones must not spin on the cores that the next one needs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        graph = (_RoughGraph if rough else _Graph)(weights).build(numbers)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def __call__(self, inputs: Sequence[Floats]) -> list[Floats]:
        """Token states in, token states out: one array of (tokens, WIDTH) a text."""
        outputs = list(inputs)
        for batch in batches_of_equal_length([len(states) for states in inputs]):
            stop_if_abandoned()
            (states,) = self._session.run(None, {"states": np.stack([inputs[index] for index in batch])})
            for index, row in zip(batch, states, strict=True):
                outputs[index] = row.copy()
        return outputs


def batches_of_equal_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Only texts of one length go together. Padding costs more than it saves, and would move a score's last digits."""
    alike: defaultdict[int, list[int]] = defaultdict(list)
    for index, length in enumerate(lengths):
        alike[length].append(index)
    for length, indices in alike.items():
        size = max(1, _BATCH_TOKENS // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


class _Graph:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self, numbers: range) -> bytes:
        states = "states"
        for number in numbers:
            states = self._layer(states, f"encoder.layer.{number}")
        shape: list[str | int] = ["texts", "tokens", WIDTH]
        inputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, shape)]
        outputs = [helper.make_tensor_value_info(states, TensorProto.FLOAT, shape)]
        graph = helper.make_graph(self._nodes, "layers", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _layer(self, states: str, layer: str) -> str:
        attended = self._attend(states, [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")])
        states = self._project_and_add(attended, states, f"{layer}.attention.output")
        widened = self._project(states, f"{layer}.intermediate.dense")
        activated = self._node("BiasGelu", [widened, self._weights[f"{layer}.intermediate.dense.bias"]], _FUSED)
        return self._project_and_add(activated, states, f"{layer}.output")

    def _attend(self, states: str, parts: list[str]) -> str:
        weight, bias = (self._joined(parts, kind) for kind in ("weight", "bias"))
        return self._node("Attention", [states, weight.T, bias], _FUSED, num_heads=_HEADS)

    def _joined(self, parts: list[str], kind: str) -> Floats:
        return np.concatenate([self._weights[f"{part}.{kind}"] for part in parts])

    def _project(self, values: str, dense: str) -> str:
        return self._node("MatMul", [values, self._weights[f"{dense}.weight"].T])

    def _project_and_add(self, values: str, residual: str, block: str) -> str:
        projected = self._project(values, f"{block}.dense")
        rest = [self._weights[f"{block}.{name}"] for name in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias")]
        return self._node("SkipLayerNormalization", [projected, residual, *rest], _FUSED, epsilon=_EPSILON)

    def _node(self, operator: str, inputs: Sequence[str | NDArray[Any]], domain: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"weight{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values, order="C"), name))
        return name


class _RoughGraph(_Graph):
    """Multiplies in 8 bits. Each token has its own scale, so a text's states do not depend on the texts beside it."""

    def _attend(self, states: str, parts: list[str]) -> str:
        quantized = self._quantized(states)
        projected = [self._multiply(*quantized, part) for part in parts]
        return self._node("MultiHeadAttention", [*projected, self._joined(parts, "bias")], _FUSED, num_heads=_HEADS)

    def _project(self, values: str, dense: str) -> str:
        return self._multiply(*self._quantized(values), dense)

    def _quantized(self, values: str) -> tuple[str, str]:
        highest, lowest = (self._node(operator, [values], axes=[2]) for operator in ("ReduceMax", "ReduceMin"))
        scales = self._node("Max", [highest, self._node("Neg", [lowest])])
        return self._node("QuantizeLinear", [self._node("Div", [values, scales]), _STEP, _ZERO]), scales

    def _multiply(self, integers: str, scales: str, dense: str) -> str:
        weight = self._weights[f"{dense}.weight"]
        steps = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT
        rounded = np.round(weight.T / steps).astype(np.int8)
        product = self._node("MatMulIntegerToFloat", [integers, rounded, _STEP, steps, _ZERO], _FUSED)
        return self._node("Mul", [product, scales])
