"""A pretrained transformer that gives each word a vector, in torch, where it can be trained."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.pretrained import load_pretrained
from corefloop.model.span_ranker.windows import WindowedEncoder

_PIECES_A_BATCH = {"cpu": 1024, "cuda": 8192}
_PIECES_WITHOUT_RECOMPUTING = 4096
_LAYER_NUMBER = re.compile(r"\.(\d+)\.")  # In the name of a weight.


class Encoder(WindowedEncoder, nn.Module):
    def __init__(self, settings: EncoderSettings, source: Path | None = None) -> None:
        """Load `settings.name`, or the fine-tuned copy of it in `source`."""
        super().__init__(settings)
        self.tokenizer, self.transformer = load_pretrained(settings, source)
        self.width = self.transformer.config.hidden_size
        framed = self.tokenizer("a", return_special_tokens_mask=True)
        positions = getattr(self.transformer.config, "max_position_embeddings", 1 << 20)
        unknown = self.tokenizer.unk_token_id or 0
        self._frame(framed["input_ids"], framed["special_tokens_mask"], positions, unknown)

    def forward(self, words: Sequence[str]) -> Tensor:
        return self.vectors(words, self.transformer.device)

    def freeze(self, layers: int) -> None:
        """Keep the lowest `layers` as they are in training, and with them the embeddings."""
        for name, weight in self.transformer.named_parameters():
            number = _LAYER_NUMBER.search(name)
            weight.requires_grad_((int(number[1]) if number else 0) >= layers)

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _read(self, rows: list[list[int]], pieces: int) -> Iterator[Tensor]:
        device = self.transformer.device
        size = max(1, _PIECES_A_BATCH[device.type] // self._room)
        # Recomputing in the backward pass keeps a long document's fine-tuning in memory.
        recompute = torch.is_grad_enabled() and pieces > _PIECES_WITHOUT_RECOMPUTING
        for first in range(0, len(rows), size):
            ids = torch.tensor(rows[first : first + size], device=device)
            yield from (
                checkpoint(self._layers, ids, use_reentrant=False)
                if recompute
                else self._layers(ids)
            )

    def _layers(self, ids: Tensor) -> Tensor:
        states = self.transformer(input_ids=ids, output_hidden_states=True).hidden_states
        return torch.stack([states[layer] for layer in self.settings.layers], dim=2)

    def _split(self, words: list[str]) -> list[list[int]]:
        return self.tokenizer(words, add_special_tokens=False, split_special_tokens=True).input_ids

    def _spelling(self, piece: int) -> str:
        return self.tokenizer.convert_ids_to_tokens(piece)

    def _piece(self, spelling: str) -> int | None:
        return self.tokenizer.convert_tokens_to_ids(spelling)
