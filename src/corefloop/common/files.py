"""Writing files and folders so that a reader sees all of one or none of it."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content` (text is UTF-8), making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_beside(path)
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafted_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` if the block succeeds, and vanishes if not."""
    draft = _draft_beside(path)
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.is_dir() and not any(path.iterdir()):  # Kept: it may be someone's current folder.
            for entry in draft.iterdir():
                entry.rename(path / entry.name)
        else:
            shutil.rmtree(path, ignore_errors=True)
            draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_drafts(folder: Path) -> None:
    """What a killed process left. Nothing else may be writing in `folder`."""
    for draft in folder.glob(".*.draft"):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}.draft")
