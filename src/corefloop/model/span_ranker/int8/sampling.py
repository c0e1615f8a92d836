"""One short text taken through the layers in full precision, to see how large their values are."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from torch import Tensor
from torch.nn import functional

TEXT = (
    'Norrel, Inc. (the "Seller") shall ship its presses within 30 days, unless they are lost. '
    "Mara said that she had never seen him before, and I believed her. Why would you ask us?"
)


class Sample(NamedTuple):
    """What a layer computes on its way, each [pieces, width]."""

    given: Tensor
    attended: Tensor
    middle: Tensor
    result: Tensor


def sampled(given: Tensor, weights: Mapping[str, Tensor], config: dict[str, Any]) -> Sample:
    def linear(values: Tensor, name: str) -> Tensor:
        return functional.linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def output(values: Tensor, skipped: Tensor, name: str) -> Tensor:
        norm = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(
            linear(values, f"{name}.dense") + skipped, given.shape[1:], *norm
        )

    shape = len(given), config["num_attention_heads"], -1
    query, key, value = (
        linear(given, f"attention.self.{part}").view(shape).transpose(0, 1)
        for part in ("query", "key", "value")
    )
    attended = functional.scaled_dot_product_attention(query, key, value).transpose(0, 1).flatten(1)
    middle = output(attended, given, "attention.output")
    result = output(functional.gelu(linear(middle, "intermediate.dense")), middle, "output")
    return Sample(given, attended, middle, result)
