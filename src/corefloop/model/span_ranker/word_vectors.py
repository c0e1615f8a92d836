"""A frozen encoder's word vectors, computed once and cached on disk by content."""

import hashlib
import logging
import zlib
from functools import cached_property, lru_cache
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.corpus.document import Document
from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.encoder import Encoder
from corefloop.model.span_ranker.precision import lower_precision, usable_precision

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
        self._folder = cache and cache / hashlib.sha256(key.encode()).hexdigest()[:16]

    @cached_property
    def encoder(self) -> Encoder:
        encoder, digest = _frozen_encoder(self._settings, self._device, self._source, self.adapter)
        if digest != self.digest:
            raise CorefloopError(
                f"The weights of the encoder {self._settings.name!r} are not those that this model "
                "was trained on. Restore them, or train a new model."
            )
        return encoder

    def trainable(self, settings: EncoderSettings) -> Encoder:
        """A copy of its own, in full precision. `self.encoder` checks that it has not changed."""
        encoder = Encoder(settings, self._source)
        if self.adapter:
            self.adapter.merge_into(encoder.transformer)
        return encoder.to(self.encoder.transformer.device)

    def __call__(self, document: Document) -> Tensor:
        """[words, layers, width], in half precision whether cached or not."""
        path = self._folder and self._folder / f"{document.fingerprint}.safetensors"
        if path and (vectors := _read(path)) is not None and len(vectors) == len(document):
            return vectors.to(self._device)
        with torch.no_grad():
            vectors = self.encoder(document.tokens).half()
        if path:
            try:
                write_atomically(path, save({"vectors": vectors}, {"crc32": _checksum(vectors)}))
            except OSError as error:  # A full disk must not stop annotators from reading.
                logger.warning("The vectors of %r are not cached: %s.", document.id, error.strerror)
        return vectors


def _read(path: Path) -> Tensor | None:
    """None if it is missing or damaged, and so has to be computed."""
    try:
        with safe_open(path, "pt") as file:
            vectors, noted = file.get_tensor("vectors"), (file.metadata() or {}).get("crc32")
    except (SafetensorError, FileNotFoundError):
        return None
    return vectors if noted == _checksum(vectors) else None


def _checksum(vectors: Tensor) -> str:
    return str(zlib.crc32(vectors.cpu().contiguous().view(torch.uint8).numpy().data))


@lru_cache(maxsize=2)  # One version after another uses the same encoder, quantised or not.
def _frozen_encoder(
    settings: EncoderSettings, device: str, source: Path | None, adapter: Adapter | None
) -> tuple[Encoder, str]:
    encoder = Encoder(settings, source).eval().requires_grad_(False)
    digest = hashlib.sha256()
    # By value alone, so that a library's renaming of weights changes nothing. The pooler is
    # unused, and random where the checkpoint has none.
    weights = (w for name, w in encoder.named_parameters() if "pooler" not in name)
    digest.update(
        b"".join(sorted(hashlib.sha256(w.contiguous().numpy().data).digest() for w in weights))
    )
    if adapter:
        adapter.merge_into(encoder.transformer)
    lower_precision(encoder, settings.precision)
    return encoder.to(device), digest.hexdigest()
