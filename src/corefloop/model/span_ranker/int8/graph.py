"""BERT's layers as an ONNX graph over one window, with their matrix products in integers.

A few tokens, and a few of RoBERTa's dimensions, are dozens of times as large as the rest, which
one scale for all would blur. So each token has a scale of its own, and each dimension is centred
and has part of its size moved into the weights, after SmoothQuant (Xiao et al., 2023).
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor

from corefloop.model.span_ranker.int8.sampling import Sample, sampled

INPUT = "embedded"
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators, which each do several steps at once.
_LEAST_GELU = -0.17
_GELU_ZERO = 32  # GELU is never far below zero, so most of a byte's steps can go above it.


class _Rounded(NamedTuple):
    """The values are `(bytes - zero) * scales * sizes + centre`."""

    bytes: str
    scales: str  # [1, pieces, 1]
    zero: int
    centre: Tensor | None = None  # [width]
    sizes: Tensor | None = None  # [width]


def bert_graph(
    layers: Iterable[Mapping[str, Tensor]],
    kept: Sequence[int],
    sample: Tensor,
    config: dict[str, Any],
    bits: int,
) -> bytes:
    """From embeddings like `sample` to the states after the `kept` layers: [1, pieces, width]."""
    graph, states = _Graph(config, bits), [INPUT]
    for weights in layers:
        seen = sampled(sample, weights, config)
        states.append(graph.layer(states[-1], weights, seen))
        sample = seen.result
    return graph.finished([states[layer] for layer in kept])


class _Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, config: dict[str, Any], bits: int) -> None:
        self._config, self._largest_weight = config, 2 ** (bits - 1) - 1
        self._model = ModelProto(ir_version=10)
        self._names = map(str, count())

    def layer(self, states: str, weights: Mapping[str, Tensor], sample: Sample) -> str:
        def linear(values: _Rounded, name: str) -> tuple[str, Tensor]:
            return self._linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])

        def output(values: _Rounded, skipped: str, name: str) -> str:
            product, bias = linear(values, f"{name}.dense")
            norm = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
            summed = self._node("Add", self._node("Add", product, bias), skipped)
            epsilon = self._config["layer_norm_eps"]
            return self._node("LayerNormalization", summed, *norm, epsilon=epsilon)

        given = self._smoothed(states, sample.given)
        parts = [linear(given, f"attention.self.{part}") for part in ("query", "key", "value")]
        products, biases = zip(*parts, strict=True)
        heads = self._config["num_attention_heads"]
        attended = self._node(
            "MultiHeadAttention", *products, torch.cat(biases), num_heads=heads, domain=_RUNTIME
        )
        middle = output(self._smoothed(attended, sample.attended), states, "attention.output")
        wide = linear(self._smoothed(middle, sample.middle), "intermediate.dense")
        gelu = self._node("BiasGelu", *wide, domain=_RUNTIME)
        return output(self._rounded(gelu, gelu, _GELU_ZERO, _LEAST_GELU), middle, "output")

    def finished(self, outputs: list[str]) -> bytes:
        model, shape = self._model, (1, "pieces", self._config["hidden_size"])
        model.opset_import.extend([helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)])
        model.graph.name = "encoder"
        model.graph.input.append(helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, shape))
        for name in [self._node("Identity", output) for output in outputs]:
            model.graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return model.SerializeToString()

    def _smoothed(self, values: str, sample: Tensor) -> _Rounded:
        centre = sample.mean(dim=0)
        spread = sample.std(dim=0) + 1e-6
        sizes = (spread / spread.median()).clamp(min=1).sqrt()
        values = self._node("Mul", self._node("Sub", values, centre), 1 / sizes)
        rounded = self._rounded(values, self._node("Abs", values), 128, -1e-6)
        return rounded._replace(centre=centre, sizes=sizes)

    def _rounded(self, values: str, sizes: str, zero: int, least: float) -> _Rounded:
        """Each token's bytes reach from `least` or lower up to the largest of its `sizes`."""
        largest = self._node("ReduceMax", sizes, np.array([2]))
        scales = self._node("Div", largest, np.float32(255 - zero))
        scales = self._node("Max", scales, np.float32(-least / zero))
        flat = self._node("Reshape", scales, np.array([-1]))
        zeros = self._node("Expand", np.uint8(zero), self._node("Shape", flat))
        return _Rounded(self._node("QuantizeLinear", values, flat, zeros, axis=1), scales, zero)

    def _linear(self, values: _Rounded, weight: Tensor, bias: Tensor) -> tuple[str, Tensor]:
        """The product, and the bias that is still to be added. `weight` is [outputs, inputs]."""
        if values.centre is not None and values.sizes is not None:
            weight, bias = weight * values.sizes, bias + weight @ values.centre
        steps = weight.abs().amax(dim=1).clamp(min=1e-8) / self._largest_weight
        weight = (weight / steps[:, None]).round_().to(torch.int8).T.contiguous()
        inputs = values.bytes, weight, np.float32(1), steps, np.uint8(values.zero)
        product = self._node("MatMulIntegerToFloat", *inputs, domain=_RUNTIME)
        return self._node("Mul", product, values.scales), bias

    def _node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = next(self._names)
        self._model.graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = next(self._names)
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name
