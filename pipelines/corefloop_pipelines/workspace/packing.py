"""Folders as values, so that a worker needs no disk in common with whoever sends it work."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corefloop.common.files import write_atomically

PackedFolder = dict[str, bytes]  # By relative path.


def pack(folder: Path) -> PackedFolder:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack(packed: PackedFolder, folder: Path) -> None:
    for name, content in packed.items():
        write_atomically(folder / name, content)


def digest(packed: PackedFolder) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in packed.items()}
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()


@contextmanager
def unpacked(packed: PackedFolder) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="corefloop-") as scratch:
        unpack(packed, Path(scratch))
        yield Path(scratch)
