"""Folders as values, so that a worker needs no disk in common with whoever sends it work."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corefloop.files import write_atomically

Parcel = dict[str, bytes]  # By relative path.


def pack(folder: Path) -> Parcel:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack(parcel: Parcel, folder: Path) -> None:
    for name, content in parcel.items():
        write_atomically(folder / name, content)


def digest(parcel: Parcel) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in parcel.items()}
    return hashlib.sha256(json.dumps(hashes, sort_keys=True).encode()).hexdigest()


@contextmanager
def unpacked(parcel: Parcel) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="corefloop-") as scratch:
        unpack(parcel, Path(scratch))
        yield Path(scratch)
