"""Putting a trained model into the package."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from corefloop.common.files import drafted_folder
from corefloop.corpus.document import Document
from corefloop.model.calibrating import calibrate
from corefloop.model.starter import STARTERS, TRAINING_TEXTS
from starter.excerpts import whole_sources
from starter.labelled import training_and_dev, written
from starter.unlabelled import novels


def ship(name: str, model: Path, corpora: Path) -> None:
    train, dev = training_and_dev(corpora)
    seen = (*train, *written("short"), *whole_sources(corpora, "train"), *novels(corpora))
    package(model, seen, dev, STARTERS[name])


def package(model: Path, seen: Sequence[Document], dev: Sequence[Document], out: Path) -> None:
    """With a list of the texts that the build has `seen`, and a calibration on the dev texts."""
    texts = {document.text_hash: document.id for document in seen}
    with drafted_folder(out) as folder:
        shutil.copytree(model, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        lines = (f"{text_hash} {own}\n" for text_hash, own in texts.items())
        (folder / TRAINING_TEXTS).write_text("".join(lines), encoding="utf-8")
        calibrate(folder, [document for document in dev if not document.id.startswith("GUM_")])
