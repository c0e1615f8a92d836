"""Which kinds of number this machine is quick with."""

import platform

import torch

from corefloop.model.span_ranker.devices import has_bfloat16_gpu


def usable_precision(wanted: str, device: str) -> str:
    """`auto` is bfloat16 where the processor has instructions for it: elsewhere it is slower."""
    if wanted in ("float32", "bfloat16") or (wanted == "int8" and device == "cpu"):
        return wanted
    native = has_bfloat16_gpu() if device == "cuda" else _cpu_has("avx512_bf16")
    return "bfloat16" if native else "float32"


def weight_bits() -> int:
    """For int8. An x86 processor without VNNI adds products in 16 bits, which 8 would overflow."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return 7 if is_x86 and not (_cpu_has("avx512_vnni") or _cpu_has("avx_vnni")) else 8


def _cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))
