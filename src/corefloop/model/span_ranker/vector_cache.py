"""Word vectors on disk: a folder for each encoder, a file for each text, and a bound on all."""

import logging
import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.corpus.document import Document

logger = logging.getLogger(__name__)
_BOUND, _GIGABYTES = "COREFLOOP_CACHE_GB", "5"
_SECONDS_IN_USE = 24 * 3600
_SHARE_UNCOUNTED = 1 / 64  # Of the bound. So much may be written before the files are counted anew.


class VectorCache:
    """Files that have gone unused longest make room, but none that was used since this began.

    Training reads its texts over and over. If they could displace each other, then with more of
    them than there is room for, each would be gone just before it was needed again.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._bound = folder, _bound()
        self._began, self._room = time.time(), 0.0

    def read(self, document: Document) -> Tensor | None:
        """None if it is missing or damaged, and so has to be computed."""
        path = self._path(document)
        try:
            with safe_open(path, "pt") as file:
                vectors, noted = file.get_tensor("vectors"), (file.metadata() or {}).get("crc32")
        except (SafetensorError, FileNotFoundError):
            return None
        _mark_as_used(path)
        return vectors if noted == _checksum(vectors) and len(vectors) == len(document) else None

    def write(self, document: Document, vectors: Tensor) -> None:
        path = self._path(document)
        try:
            if vectors.nbytes > self._room:
                self._room = self._make_room(vectors.nbytes)
            if vectors.nbytes <= self._room:
                content = save({"vectors": vectors}, {"crc32": _checksum(vectors)})
                write_atomically(path, content)
                _mark_as_used(path)
                self._room -= len(content)
        except OSError as error:  # A full disk must not stop annotators from reading.
            logger.warning("The vectors of %r are not cached: %s.", document.id, error.strerror)

    def _path(self, document: Document) -> Path:
        return self._folder / f"{document.fingerprint}.safetensors"

    def _make_room(self, size: int) -> float:
        """Gives the bytes that may be written now."""
        if size > self._bound:
            return 0
        files = []
        for path in self._folder.parent.glob("*/*.safetensors"):
            with suppress(FileNotFoundError):  # Other processes make room too.
                files.append(((status := path.stat()).st_mtime, status.st_size, path))
        wanted = min(size + self._bound * _SHARE_UNCOUNTED, self._bound)
        free = self._bound - sum(taken for _, taken, _ in files)
        in_use_since = max(self._began, time.time() - _SECONDS_IN_USE)
        for used, taken, path in sorted(files):
            if free >= wanted or used >= in_use_since:
                break
            path.unlink(missing_ok=True)
            free += taken
        return min(free, wanted)


def _bound() -> float:
    """In bytes."""
    given = os.environ.get(_BOUND) or _GIGABYTES
    with suppress(ValueError):
        if float(given) >= 0:
            return float(given) * 1e9
    raise CorefloopError(f"{_BOUND} is {given!r}. Set it to a number of gigabytes, such as 20.")


def _mark_as_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path, (time.time(),) * 2)


def _checksum(vectors: Tensor) -> str:
    return str(zlib.crc32(vectors.cpu().contiguous().view(torch.uint8).numpy().data))
