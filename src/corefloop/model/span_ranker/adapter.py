"""What fine-tuning changed in an encoder, as a LoRA adapter in PEFT's format."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load
from torch import Tensor, nn

_CONFIG, _WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
_PREFIX, _DOWN, _UP = "base_model.model.", ".lora_A.weight", ".lora_B.weight"


@dataclass(frozen=True)
class Adapter:
    """Each model keeps a copy, so that it outlasts the starter that it came from."""

    digest: str
    config: bytes = field(compare=False, repr=False)
    weights: bytes = field(compare=False, repr=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        config, weights = ((folder / name).read_bytes() for name in (_CONFIG, _WEIGHTS))
        return cls(hashlib.sha256(weights).hexdigest(), config, weights)

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / _CONFIG).write_bytes(self.config)
        (folder / _WEIGHTS).write_bytes(self.weights)

    @torch.no_grad()
    def merge_into(self, transformer: nn.Module) -> None:
        for name, weight in transformer.named_parameters():
            weight.data = self.merged(name, weight.data)

    def merged(self, name: str, weight: Tensor) -> Tensor:
        """The encoder's weight of that name, as PEFT would change it. PEFT is slow to import."""
        if name not in self._factors:
            return weight
        (up, down), config = self._factors[name], json.loads(self.config)
        return weight.addmm(up.float(), down.float(), alpha=config["lora_alpha"] / config["r"])

    @cached_property
    def _factors(self) -> dict[str, tuple[Tensor, Tensor]]:
        weights = load(self.weights)
        modules = (name.removesuffix(_DOWN) for name in weights if name.endswith(_DOWN))
        return {
            f"{name.removeprefix(_PREFIX)}.weight": (weights[name + _UP], weights[name + _DOWN])
            for name in modules
        }
