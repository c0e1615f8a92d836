"""What people wait for with the default starter: a contract resolved, a passage, and the next.

python benchmarks/waiting.py CORPORA [SAVES]

The contract is resolved in a new process. The pool is 257 contracts, and the saves come while the
service is still reading ahead in them. Each accepts the guesses. Halfway, three house rules are
previewed and added.
"""

import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

import corefloop
import team
from corefloop_pipelines.study.records import hardware
from live import next_passage

WORDS, CONTRACTS = 10_000, 257
RULES = (
    ("never", ["this Agreement"]),
    ("always", ["the Products"]),
    ("same", ["the Company", "the Seller"]),
)


def resolving(text: str) -> str:
    start = time.perf_counter()
    model = corefloop.load()
    model.predict("She left.")
    loaded = time.perf_counter()
    assert model.predict(text).resolved_text
    seconds = time.perf_counter() - loaded
    # `getrusage` would give the parent's peak, if that is higher.
    peak = 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return f"{loaded - start:.1f} s to load, {seconds:.1f} s to resolve, {peak / 1e9:.2f} GB"


def add_rules(client: httpx.Client) -> None:
    for kind, wordings in RULES:
        rule = {"kind": kind, "wordings": wordings, "annotator": "gold"}
        start = time.perf_counter()
        found = team.ok(client.post("/rules/preview", json=rule))
        previewed = time.perf_counter()
        team.ok(client.post("/rules", json=rule))
        print(
            f"{found['sentence']} {found['uses']:,} uses. Preview: {previewed - start:.2f} s; "
            f"adding: {time.perf_counter() - previewed:.2f} s"
        )


def annotating(pool: list[corefloop.Document], saves: int, scratch: Path) -> None:
    workspace, memory = team.workspace(scratch, pool), 0
    waits: dict[str, list[float]] = {"without rules": [], "with rules": []}
    start = time.perf_counter()
    with team.started_up(workspace) as client:
        query = team.eventually(lambda: next_passage(client))
        print(f"From `corefloop up` to the first passage: {time.perf_counter() - start:.0f} s")
        for number in range(saves):
            if number == saves // 2:
                add_rules(client)
            time.sleep(2)  # An annotator reads for far longer.
            review = {key: query[key] for key in ("document_id", "passage", "exempt")}
            review |= {"clusters": query["suggestions"], "anchored": True, "annotator": "gold"}
            start = time.perf_counter()
            team.ok(client.post("/review?clusters=none", json=review))
            query = next_passage(client)
            half = "without rules" if number < saves // 2 else "with rules"
            waits[half].append(1000 * (time.perf_counter() - start))
            processes = psutil.Process().children(recursive=True)
            memory = max(memory, *(process.memory_info().rss for process in processes))
        start = time.perf_counter()
        team.ok(client.get("/rules/suggestions"))
        print(f"Suggesting rules: {time.perf_counter() - start:.2f} s")
    for half, taken in waits.items():
        median, p95 = np.percentile(taken, [50, 95])
        print(f"From a save to the next passage, {half}: median {median:.0f} ms, p95 {p95:.0f} ms")
    print(f"The largest process: {memory / 1e9:.2f} GB")


def main(folder: Path, saves: int, scratch: Path) -> None:
    pool = corefloop.read(folder / "cuad/txt", folder / "cuad/more")[:CONTRACTS]
    long = (document.surface[0] for document in pool)
    text = min((text for text in long if len(text.split()) >= WORDS), key=len)
    print(hardware())
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        print(f"{len(text.split()):,} words: {fresh.submit(resolving, text).result()}", flush=True)
    annotating(pool, saves, scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100, Path(temporary))
