"""What fine-tuning changed in an encoder, as a LoRA adapter in PEFT's format."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load
from torch import nn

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
        """As PEFT would, which takes seconds to import."""
        config, weights = json.loads(self.config), load(self.weights)
        for name in (name.removesuffix(_DOWN) for name in weights if name.endswith(_DOWN)):
            weight = transformer.get_parameter(f"{name.removeprefix(_PREFIX)}.weight")
            up, down = weights[name + _UP].float(), weights[name + _DOWN].float()
            weight.addmm_(up, down, alpha=config["lora_alpha"] / config["r"])
