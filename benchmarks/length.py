"""Time and peak memory to resolve one long text with the starter, each in a new process.

python benchmarks/length.py ONTOGUM [TOKENS ...]
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import corpora
from corefloop.annotation.decoding import decode
from corefloop.corpus.tokenising import tokenise
from corefloop.model.resolver import load_resolver
from corefloop.model.starter import STARTER
from corefloop_pipelines.study.records import hardware


def measure(text: str) -> str:
    resolver = load_resolver(STARTER, quantised=True)
    resolver.score(tokenise("warm-up", text[:2000]))
    start = time.perf_counter()
    document = tokenise("long", text)
    clusters = decode(resolver.score(document))
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    reach = max(cluster[-1].start - cluster[0].start for cluster in clusters)
    return f"| {len(document):,} | {seconds:.1f} | {peak:.2f} | {reach:,} |"


def main(folder: Path, lengths: list[int]) -> None:
    text = " ".join(corpora.joined(corpora.read("ontogum", folder).splits["train"]).tokens)
    whole = tokenise("all", " ".join([text] * (1 + max(lengths) // 150_000)))
    print(hardware())
    print("| Tokens | Seconds | Peak GB | Longest entity, in tokens |\n|---:|---:|---:|---:|")
    for length in lengths:
        part = whole.surface[0][: whole.surface[1][length][0]]
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            print(fresh.submit(measure, part).result(), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [10_000, 100_000])
