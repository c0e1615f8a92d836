"""The corpora, as the benchmarks read them."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from corefloop.corpus import published
from corefloop.corpus.document import Document, sorted_clusters
from corefloop.corpus.formats import read_documents
from corefloop.corpus.splits import Corpus


def read(name: str, folder: Path) -> Corpus:
    return published.read_corpus(published.SOURCES[name], folder)


def contracts(corpora: Path) -> list[Document]:
    """CUAD's hundred, by name."""
    return list(read_documents([corpora / "cuad/txt"]).documents)


def unseen_genres(ontogum: Sequence[Document]) -> list[Document]:
    """Those of the five genres that the starter never saw."""
    genres = ("essay", "fiction", "letter", "podcast", "whow")
    return [document for document in ontogum if document.id.split("_")[1] in genres]


def joined(corpus: Sequence[Document], name: str = "all") -> Document:
    """One long document, with the entities of each part."""
    starts = accumulate(map(len, corpus), initial=0)
    clusters = (
        [(base + start, base + end) for start, end in cluster]
        for base, document in zip(starts, corpus, strict=False)
        for cluster in document.clusters or ()
    )
    sentences = tuple(sentence for document in corpus for sentence in document.sentences)
    return Document(name, sentences, clusters=sorted_clusters(clusters))
