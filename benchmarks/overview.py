"""The lead's pages on a large project: 10,000 documents, and 20 annotators with a passage in each.

python benchmarks/overview.py

An annotator saves before each request, so that nothing is simply repeated from memory.
"""

import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

import team
from corefloop.annotation.answers import Review
from corefloop.corpus.document import Span
from corefloop.corpus.sample import read_sample
from corefloop_pipelines.study.records import hardware

DOCUMENTS, ANNOTATORS, REPEATS = 10_000, 20, 20
ROUTES = ("/status", "/progress", "/annotators", "/documents?show=unfinished", "/disputes?limit=30")


def main(scratch: Path) -> None:
    texts = cycle(read_sample().splits["train"])
    documents = [replace(next(texts), id=f"document-{n}") for n in range(DOCUMENTS)]
    workspace = team.workspace(scratch, documents)
    firsts = [
        Review(
            d.id,
            Span(0, len(d)),
            d.clusters or (),
            False,
            f"annotator-{n % ANNOTATORS}",
            60,
            based_on=0,
        )
        for n, d in enumerate(documents)
    ]
    seconds = [  # One in ten is read again, by someone who misses an entity.
        replace(first, annotator=f"annotator-{(n + 1) % ANNOTATORS}", clusters=first.clusters[:-1])
        for n, first in enumerate(firsts[: DOCUMENTS // 10])
    ]
    later = iter(firsts[-REPEATS * len(ROUTES) :])
    workspace.answers.append("live", firsts[: -REPEATS * len(ROUTES)] + seconds)
    print(f"{hardware()}\n| Milliseconds | Median | p95 |\n|---|---:|---:|")
    with team.running("serve", workspace) as service:
        start = time.perf_counter()
        team.ok(service.client.get("/status"))
        waited = time.perf_counter() - start
        for route in ROUTES:
            taken = []
            for _ in range(REPEATS):
                workspace.answers.append("live", [next(later)])
                start = time.perf_counter()
                team.ok(service.client.get(route))
                taken.append(1000 * (time.perf_counter() - start))
            print(f"| `{route}` | {np.median(taken):.0f} | {np.percentile(taken, 95):.0f} |")
    print(f"The first request after start-up took {waited:.0f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
