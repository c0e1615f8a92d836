"""A frozen encoder's word vectors, computed once and cached on disk by content."""

import hashlib
import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.model.hub import downloaded_folder
from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.devices import gpu_errors_explained
from corefloop.model.span_ranker.encoder import Encoder
from corefloop.model.span_ranker.int8.checkpoint import Checkpoint
from corefloop.model.span_ranker.precision import usable_precision, weight_bits
from corefloop.model.span_ranker.pretrained import load_pretrained
from corefloop.model.span_ranker.vector_cache import VectorCache

if TYPE_CHECKING:
    from corefloop.model.span_ranker.int8.encoder import Int8Encoder

logger = logging.getLogger(__name__)
_METHOD = 2  # Raise this when a change to the encoder changes its vectors.


class FrozenVectors:
    """
    Args:
        digest: That of the weights a saved model was trained on. With it, the encoder is loaded
            only for documents missing from the cache.
        source: A copy of the encoder, to load in place of the one that the settings name.
        adapter: It is merged into the encoder, and is no part of `digest`.
    """

    def __init__(
        self,
        settings: EncoderSettings,
        device: str,
        cache: Path | None,
        digest: str | None,
        source: Path | None = None,
        adapter: Adapter | None = None,
    ) -> None:
        precision = usable_precision(settings.precision, device)
        self._settings = settings.model_copy(update={"precision": precision})
        self._device, self._source, self.adapter = device, source, adapter
        self.digest = digest or _frozen_encoder(self._settings, device, source, adapter)[1]
        method = self._settings.model_dump_json(exclude={"name", "revision"})
        key = f"{_METHOD} {self.digest} {method}" + (adapter.digest if adapter else "")
        key += f" {weight_bits()} bits" if precision == "int8" else ""
        self._cache = cache and VectorCache(cache / hashlib.sha256(key.encode()).hexdigest()[:16])

    def __getstate__(self) -> dict[str, Any]:
        """Another process loads the encoder for itself."""
        return {name: value for name, value in vars(self).items() if name != "encoder"}

    @cached_property
    def encoder(self) -> "Encoder | Int8Encoder":
        encoder, digest = _frozen_encoder(self._settings, self._device, self._source, self.adapter)
        if digest != self.digest:
            raise CorefloopError(
                f"The weights of the encoder {self._settings.name!r} are not those that this model "
                "was trained on. Restore them, or train a new model."
            )
        return encoder

    def trainable(self, settings: EncoderSettings) -> Encoder:
        """A copy of its own, in full precision."""
        _ = self.encoder  # This checks that it has not changed.
        encoder = Encoder(settings, self._source)
        if self.adapter:
            self.adapter.merge_into(encoder.transformer)
        return encoder.to(self._device)

    def __call__(self, document: Document) -> Tensor:
        """[words, layers, width], in half precision whether cached or not."""
        if self._cache and (vectors := self._cache.read(document)) is not None:
            return vectors.to(self._device)
        with torch.no_grad():
            vectors = self.encoder(document.tokens).half()
        if self._cache:
            self._cache.write(document, vectors)
        return vectors


@lru_cache(maxsize=2)  # One version after another uses the same encoder, quantised or not.
def _frozen_encoder(
    settings: EncoderSettings, device: str, source: Path | None, adapter: Adapter | None
) -> "tuple[Encoder | Int8Encoder, str]":
    if settings.precision == "int8" and (checkpoint := _checkpoint(settings, source)):
        with ThreadPoolExecutor(1) as meanwhile:
            hashing = meanwhile.submit(_digest, map(checkpoint.weight, checkpoint.keys))
            from corefloop.model.span_ranker.int8.encoder import Int8Encoder

            return Int8Encoder(settings, checkpoint, adapter), hashing.result()
    encoder = Encoder(settings, source).eval().requires_grad_(False)
    # The pooler is unused, and random where the checkpoint has none.
    digest = _digest(w for name, w in encoder.named_parameters() if "pooler" not in name)
    if adapter:
        adapter.merge_into(encoder.transformer)
    if settings.precision == "bfloat16":
        encoder.bfloat16()
    elif settings.precision == "int8":
        logger.warning(
            "The encoder %s runs in float32: int8 needs one of BERT's or RoBERTa's design, with "
            "a tokenizer.json and one file of weights.",
            settings.name,
        )
    with gpu_errors_explained():
        return encoder.to(device), digest


def _checkpoint(settings: EncoderSettings, source: Path | None) -> Checkpoint | None:
    if not (source or downloaded_folder(settings)):
        load_pretrained(settings, None)  # It downloads the files that any precision needs.
    folder = source or downloaded_folder(settings)
    return Checkpoint.read(folder, max(*settings.layers, 1)) if folder else None


def _digest(weights: Iterable[Tensor]) -> str:
    """By value alone, so that a library's renaming of weights changes nothing."""
    each = sorted(hashlib.sha256(weight.contiguous().numpy().data).digest() for weight in weights)
    return hashlib.sha256(b"".join(each)).hexdigest()
