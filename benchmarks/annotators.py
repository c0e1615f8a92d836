"""Latency and memory of the service: 20 annotators, a pool of 2,000 documents, and a session.

python benchmarks/annotators.py ONTOGUM

Each annotator takes 2 to 8 seconds over an answer, several times the paper's pace, so that a short
run sees them finish documents and open new ones.
"""

import sys
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random

import httpx
import numpy as np

import corpora
import team
from corefloop.corpus.document import Document
from corefloop_pipelines.study.records import hardware
from team import from_gold, ok

ANNOTATORS, POOL, QUIET_SECONDS = 20, 2000, 150


class Load:
    def __init__(self, url: str, gold: dict[str, Document]) -> None:
        self.url, self.gold = url, gold
        self.phase: str | None = "No training"
        self.milliseconds: dict[str, list[float]] = defaultdict(list)

    def annotate(self, name: str) -> None:
        rng = Random(name)
        with httpx.Client(base_url=self.url, timeout=300, trust_env=False) as client:
            time.sleep(rng.uniform(0, 20))
            [query] = ok(client.post("/select", json={"annotator": name}))["queries"]
            while True:
                time.sleep(rng.uniform(2, 8))
                if not (phase := self.phase):
                    return
                body, start = (
                    from_gold(self.gold[query["document_id"]], query, name),
                    time.perf_counter(),
                )
                ok(client.post("/answer", json=body))
                [query] = ok(client.post("/select", json={"annotator": name}))["queries"]
                self.milliseconds[phase].append(1000 * (time.perf_counter() - start))


def copies(documents: list[Document]) -> list[Document]:
    """Each ends in a word of its own, so that none finds another's vectors in the cache."""
    return [
        replace(
            d,
            id=f"{d.id}-{n}",
            sentences=(*d.sentences, (f"copy{n}",)),
            speakers=d.speakers and (*d.speakers, ""),
            text=None,
            offsets=None,
        )
        for n, d in zip(range(POOL), cycle(documents))
    ]


def main(folder: Path, scratch: Path) -> None:
    train = corpora.read("ontogum", folder).splits["train"]
    pool, words = copies(train), corpora.joined(train).tokens
    workspace = team.workspace(scratch, pool)
    live = workspace.experiments / "live.yaml"  # A session that self-trains would only last longer.
    live.write_text(live.read_text() + "self_training: {epochs: 0}\n")
    with team.running("up", workspace, *team.ports()) as service:
        client, load = service.client, Load(service.url, {d.id: d for d in pool})
        [bento] = [
            p
            for p in service.family()
            if "bentoml" in p.cmdline() and "tether" not in str(p.cmdline())
        ]
        people = [
            threading.Thread(target=load.annotate, args=(f"person {n}",)) for n in range(ANNOTATORS)
        ]
        peak = 0

        def watch() -> None:
            nonlocal peak
            peak = max(peak, sum(p.memory_info().rss for p in [bento, *bento.children(True)]))
            time.sleep(1)

        for person in people:
            person.start()
        for _ in range(QUIET_SECONDS):
            watch()
        ok(client.post("/retrain"))
        load.phase = "While a session trains"
        while (status := ok(client.get("/status")))["retraining"] == "running":
            watch()
        assert len(status["sessions"]) == 2, status["problems"]
        load.phase = "Taking up the new version"
        for _ in range(30):
            watch()
        load.phase = None
        for person in people:
            person.join()
        for start in range(0, 20_000, 1000):
            reply = client.post("/predict", json={"text": " ".join(words[start : start + 1000])})
            load.milliseconds["`/predict` on 1,000 tokens, alone"].append(
                1000 * reply.raise_for_status().elapsed.total_seconds()
            )
    print(f"{hardware()}\n| Milliseconds | Requests | Median | p95 |\n|---|---:|---:|---:|")
    for phase, times in load.milliseconds.items():
        print(
            f"| {phase} | {len(times)} | {np.median(times):.0f} | {np.percentile(times, 95):.0f} |"
        )
    print(f"Peak memory of the service: {peak / 2**30:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
