"""Folders in the cache. One that is missing or damaged is made again."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from corefloop.common.files import drafted_folder, write_atomically
from corefloop_pipelines.workspace.packing import digest, pack


def cached_folder(folder: Path, fill: Callable[[Path], None]) -> Path:
    note = folder.with_name(f"{folder.name}.sha256")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if not note.exists() or note.read_bytes() != digest(pack(folder)).encode():
            with drafted_folder(folder) as draft:
                fill(draft)
            if packed := pack(folder):
                write_atomically(note, digest(packed))
    return folder
