"""Folders in the cache. One that is missing or damaged is made again."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from corefloop.files import drafted_folder, write_atomically
from corefloop_pipelines.parcels import digest, pack


def cached_folder(folder: Path, fill: Callable[[Path], None]) -> Path:
    note = folder.with_name(f"{folder.name}.sha256")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not note.exists() or note.read_bytes() != digest(pack(folder)).encode():
            with drafted_folder(folder) as draft:
                fill(draft)
            if parcel := pack(folder):
                write_atomically(note, digest(parcel))
    return folder
