"""Training a network together with a LoRA adapter of its encoder."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load, load_file, save_file

from corefloop.common.settings import merged
from corefloop.model.interface import describe
from corefloop.model.resolver import read_description
from corefloop.model.settings import ModelSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.encoder import Encoder
from corefloop.model.span_ranker.ranker import ADAPTER, WEIGHTS, SpanRanker

_RANK = 48
_TUNING = {"fine_tune": "always", "mixed_precision": "always", "restart_average": True}


class AdapterTrainer(SpanRanker):
    """Goes on from the model in `start`, and is saved as one whose adapted encoder is frozen."""

    _encoder: Encoder

    def __init__(self, start: Path, optimiser: dict[str, Any]) -> None:
        torch.manual_seed(0)
        self._shipped, description = read_description(start)
        values = merged(description["settings"], {"optimiser": _TUNING | optimiser})
        super().__init__(ModelSettings.model_validate(values), singletons=False, cache=None)
        self.network.restore(load_file(start / WEIGHTS))
        self.steps, self._digest = description["steps"], description["frozen_encoder"]
        self._peft = get_peft_model(self._encoder.transformer, self._config())
        if (start / ADAPTER).exists():
            set_peft_model_state_dict(self._peft, load(Adapter.read(start / ADAPTER).weights))
        if self.device == "cpu":
            _make_cheaper(self._encoder.transformer)

    def save(self, folder: Path) -> None:
        """The weights in half precision, so that a starter stays under 25 MB."""
        self._peft.save_pretrained(str(folder / ADAPTER), save_embedding_layers=False)
        (folder / ADAPTER / "README.md").unlink()
        save_file(self.network.state_dict(), folder / WEIGHTS)
        for file in list(folder.rglob("*.safetensors")):
            weights = load(file.read_bytes())
            save_file({n: w.half() if "." in n else w for n, w in weights.items()}, file)
        training, self.settings = self.settings, self._shipped
        adapter = Adapter.read(folder / ADAPTER)
        describe(self, folder, frozen_encoder=self._digest, adapter=adapter.digest)
        self.settings = training

    def _config(self) -> LoraConfig:
        layers = range(self.settings.optimiser.frozen_layers, max(self.settings.encoder.layers))
        targets = rf"encoder\.layer\.({'|'.join(map(str, layers))})\..*(query|key|value|dense)"
        return LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=targets)

    def _encoder_to_tune(self) -> Encoder:
        return self._encoder


def _make_cheaper(transformer: Any) -> None:
    """On a CPU, dropout, fused attention and casting weights take a third of a step."""
    transformer.set_attn_implementation("eager")
    for module in transformer.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
        elif isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()
        elif hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False
