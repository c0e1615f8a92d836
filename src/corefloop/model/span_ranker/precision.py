"""Running a frozen encoder in fewer bits."""

import warnings

import torch
from torch import Tensor, nn

from corefloop.model.span_ranker.devices import has_bfloat16_gpu


def usable_precision(wanted: str, device: str) -> str:
    """`auto` is bfloat16 where the processor has instructions for it: elsewhere it is slower."""
    if wanted == "int8" and device == "cpu" and torch.backends.quantized.engine != "none":
        return wanted
    if wanted in ("float32", "bfloat16"):
        return wanted
    native = has_bfloat16_gpu() if device == "cuda" else _cpu_has("avx512_bf16")
    return "bfloat16" if native else "float32"


def lower_precision(module: nn.Module, precision: str) -> None:
    if precision == "bfloat16":
        module.bfloat16()
    elif precision == "int8":
        for parent in list(module.modules()):
            for name, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, name, _Int8Linear(child))


def _cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))


class _Int8Linear(nn.Module):
    """Scales each token by itself. With one scale for all, a few large tokens blur the rest.

    It calls torch's undocumented operators, as torch's own layer always drops to seven bits.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scales = weight.abs().amax(dim=1).clamp(min=1e-8).double() / 127
        zeros = torch.zeros(len(weight), dtype=torch.int64)
        with warnings.catch_warnings(action="ignore"):
            rounded = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()
        self._seven_bits = not _cpu_has("avx512_vnni")  # Else its sums can overflow.

    def forward(self, values: Tensor) -> Tensor:
        scales = values.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-6)
        scaled = torch.ops.quantized.linear_dynamic(values / scales, self._packed, self._seven_bits)
        return torch.addcmul(self._bias, scaled, scales)
