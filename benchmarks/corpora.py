"""What the benchmarks share: the corpora, and a line on the hardware."""

import os
import platform
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from corefloop.corpus import published
from corefloop.corpus.document import Document, sorted_clusters
from corefloop.corpus.splits import Corpus


def read(name: str, folder: Path) -> Corpus:
    return published.read_corpus(published.SOURCES[name], folder)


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


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    threads = os.environ.get("OMP_NUM_THREADS", "unset")
    name = found[1] if found else platform.processor()
    return f"{name}, {os.cpu_count()} cores, OMP_NUM_THREADS {threads}"
