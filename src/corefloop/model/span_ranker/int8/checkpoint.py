"""An encoder's files, read without transformers."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from corefloop.model.span_ranker.adapter import Adapter

_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
_WEIGHTS = "model.safetensors"
_EMBEDDINGS = (
    "embeddings.word_embeddings.weight",
    "embeddings.position_embeddings.weight",
    "embeddings.token_type_embeddings.weight",
    "embeddings.LayerNorm.weight",
    "embeddings.LayerNorm.bias",
)
_MODULES = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)
_LAYER = tuple(f"{module}.{part}" for module in _MODULES for part in ("weight", "bias"))


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    depth: int  # The number of layers that are used.
    config: dict[str, Any]
    tokenizer: Tokenizer
    keys: dict[str, str]  # For each weight that is used, its name in the file.

    @classmethod
    def read(cls, folder: Path, depth: int) -> Self | None:
        """Nothing if it has another design, or lacks anything. transformers can say what."""
        with suppress(Exception):  # tokenizers has no narrower type for a damaged file.
            config = json.loads((folder / "config.json").read_bytes())
            if _is_like_bert(config):
                with safe_open(folder / _WEIGHTS, "pt") as file:
                    stored = {_own_name(key): key for key in file.keys()}  # noqa: SIM118
                layers = (f"encoder.layer.{n}.{part}" for n in range(depth) for part in _LAYER)
                keys = {name: stored[name] for name in (*_EMBEDDINGS, *layers)}
                tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
                return cls(folder, depth, config, tokenizer, keys)
        return None

    def embeddings(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Those of the pieces and of the positions, and the weight and bias that normalise them."""
        words, positions, types, weight, bias = (self.weight(name).clone() for name in _EMBEDDINGS)
        first = 0 if self.config["model_type"] == "bert" else self.config.get("pad_token_id", 1) + 1
        return words, positions[first:] + types[0], weight, bias

    def layer(self, number: int, adapter: Adapter | None) -> dict[str, Tensor]:
        names = {part: f"encoder.layer.{number}.{part}" for part in _LAYER}
        return {
            part: adapter.merged(name, self.weight(name)) if adapter else self.weight(name)
            for part, name in names.items()
        }

    def weight(self, name: str) -> Tensor:
        """The file is mapped anew for each, so that those already read do not stay in memory."""
        with safe_open(self.folder / _WEIGHTS, "pt") as file:
            return file.get_tensor(self.keys[name]).float()


def _is_like_bert(config: dict[str, Any]) -> bool:
    return (
        config["model_type"] in _FAMILIES
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and "layer_norm_eps" in config
        and not config.get("is_decoder")
    )


def _own_name(key: str) -> str:
    """Files differ in a prefix, and old ones in what they call a normalisation's weights."""
    key = re.sub(r"^(bert|roberta)\.", "", key)
    return key.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
