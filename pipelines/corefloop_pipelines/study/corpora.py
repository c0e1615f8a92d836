"""A study's corpora, under `data/`."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from random import Random

from corefloop.common.errors import CorefloopError
from corefloop.corpus import cuad, ontonotes, published
from corefloop.corpus.splits import Corpus
from corefloop_pipelines.admin.creation import load_corpus
from corefloop_pipelines.study.grid import Subset

_STUDIED = ("ontogum", "litbank")


def fetch(data: Path, copies: Path | None) -> None:
    """Download the public corpora, or take them from the folders of their names in `copies`."""
    for name in _STUDIED:
        source = published.SOURCES[name]
        if copies:
            published.copy(source, copies / name, data / name)
        else:
            published.download(source, data / name)


def is_yet_to_be_supplied(data: Path, name: str) -> bool:
    """These cannot be fetched, and the other studies must not wait for them."""
    return name in (cuad.NAME, ontonotes.NAME) and not (data / name).exists()


def read(data: Path, name: str) -> Corpus:
    """A public corpus must be the pinned one."""
    if name in published.SOURCES and (
        wrong := published.unpinned(published.SOURCES[name], data / name)
    ):
        raise CorefloopError(f"{wrong[0]} is missing or is not the pinned file. Run `make data`.")
    return load_corpus(name, None if name == "sample" else data / name)


def subset_of(corpus: Corpus, subset: Subset | None) -> Corpus:
    if subset is None:
        return corpus
    splits = {}
    for split, every in corpus.splits.items():
        documents = [d for d in every if not subset.ids or any(part in d.id for part in subset.ids)]
        if every and not documents:
            raise CorefloopError(
                f"No {split} document of {corpus.name} has {' or '.join(subset.ids)} in its id. "
                "Correct `subset.ids`."
            )
        count = min(getattr(subset, split) or len(documents), len(documents))
        splits[split] = Random(0).sample(documents, count)
    return replace(corpus, splits=splits)


def digest(corpus: Corpus) -> str:
    content = {
        split: [(d.id, d.fingerprint, d.speakers, d.clusters) for d in documents]
        for split, documents in corpus.splits.items()
    }
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
