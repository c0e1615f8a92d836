"""Running a saved model over many documents, here or on a cluster, a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.model.committee import Committee
from corefloop.scores import Scores
from corefloop_pipelines import fan_out
from corefloop_pipelines.parcels import Parcel, pack, unpack, unpacked

_TOKENS_A_JOB = 8_000


def scored(
    model: Path, documents: Iterable[Document], cache: Path | None
) -> Iterator[tuple[Document, Scores]]:
    """In the order given. Word vectors end up in `cache`, wherever they were computed."""
    if (cluster := fan_out.cluster()) is None:
        committee = Committee(model, cache)
        yield from ((document, committee.score(document)) for document in documents)
        return
    parcel = pack(model)
    sent, kept = tee(_batches(documents))
    results = cluster(score_batch, ((parcel, batch, cache is not None) for batch in sent))
    for batch, (scores, vectors) in zip(kept, results, strict=True):
        if cache:
            unpack({name: v for name, v in vectors.items() if not (cache / name).exists()}, cache)
        yield from zip(batch, scores, strict=True)


def score_batch(
    model: Parcel, documents: list[Document], cached: bool
) -> tuple[list[Scores], Parcel]:
    """A worker's job. It gives the scores, and the word vectors if they are to be `cached`."""
    with unpacked(model) as folder, unpacked({}) as cache:
        committee = Committee(folder, cache if cached else None)
        return list(map(committee.score, documents)), pack(cache)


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
