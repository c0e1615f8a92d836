"""Seed models, kept in the cache: experiments with one seed and schedule train the same one."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

import corefloop
from corefloop.files import drafted_folder, source_digest, write_atomically
from corefloop.model.training import Epoch
from corefloop_pipelines.parcels import Parcel, pack, unpack
from corefloop_pipelines.session.draft import Draft

Fit = Callable[[Draft, Path], tuple[list[Epoch], str]]
_TRAINING_CODE = [
    Path(corefloop.__file__).parent / name
    for name in ("model", "annotation/decoding.py", "evaluation/metrics.py")
]


class _Note(BaseModel):
    epochs: list[Epoch]
    device: str
    digest: str


def fit_once(draft: Draft, folder: Path, fit: Fit) -> tuple[list[Epoch], str]:
    """As `fit`, unless the cache holds its result, undamaged."""
    kept = draft.workspace.cache / "seed-models" / _key(draft)
    kept.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(kept.with_suffix(".lock")):
        with suppress(OSError, ValidationError):
            note = _Note.model_validate_json(kept.with_suffix(".json").read_bytes())
            if _digest(parcel := pack(kept)) == note.digest:
                unpack(parcel, folder)
                return note.epochs, note.device
        epochs, device = fit(draft, folder)
        with drafted_folder(kept) as copy:
            unpack(parcel := pack(folder), copy)
        note = _Note(epochs=epochs, device=device, digest=_digest(parcel))
        write_atomically(kept.with_suffix(".json"), note.model_dump_json())
        return epochs, device


def _key(draft: Draft) -> str:
    run, settings = draft.run, draft.run.settings
    dev = [(d.fingerprint, d.clusters) for d in run.plan.dev_documents(draft.workspace)]
    inputs = [
        settings.model_dump(mode="json", include={"model", "stopping"}),
        (
            settings.has_committee,
            draft.workspace.singletons,
            draft.session.data_hash,
            run.seed,
            dev,
        ),
        (source_digest(*_TRAINING_CODE), version("torch")),
    ]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:24]


def _digest(parcel: Parcel) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in parcel.items()}
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()
