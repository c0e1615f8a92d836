"""Running a saved model over many documents, here or on a cluster, a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop.model.committee import Committee
from corefloop.model.interface import Resolver
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.cluster import fan_out
from corefloop_pipelines.workspace.packing import PackedFolder, pack, unpack, unpacked

_TOKENS_A_JOB = 8_000


def scored(
    model: Path, documents: Iterable[Document], cache: Path | None, *, quantised: bool = False
) -> Iterator[tuple[Document, Scores]]:
    """In the order given. Word vectors end up in `cache`, wherever they were computed."""
    if (cluster := fan_out.cluster()) is None:
        scorer = _scorer(model, cache, quantised)
        yield from ((document, scorer.score(document)) for document in documents)
        return
    packed = pack(model)
    sent, kept = tee(_batches(documents))
    results = cluster(score_batch, ((packed, batch, bool(cache), quantised) for batch in sent))
    for batch, (scores, vectors) in zip(kept, results, strict=True):
        if cache:
            unpack({name: v for name, v in vectors.items() if not (cache / name).exists()}, cache)
        yield from zip(batch, scores, strict=True)


def score_batch(
    model: PackedFolder, documents: list[Document], cached: bool, quantised: bool
) -> tuple[list[Scores], PackedFolder]:
    """A worker's job. It gives the scores, and the word vectors if they are to be `cached`."""
    with unpacked(model) as folder, unpacked({}) as cache:
        scorer = _scorer(folder, cache if cached else None, quantised)
        return list(map(scorer.score, documents)), pack(cache)


def _scorer(model: Path, cache: Path | None, quantised: bool) -> Committee | Resolver:
    """Only selection needs a committee's votes, and selection is never quantised."""
    return load_resolver(model, cache, quantised=True) if quantised else Committee(model, cache)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    tokens = 0
    for document in documents:
        batch.append(document)
        tokens += len(document)
        if tokens >= _TOKENS_A_JOB:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
