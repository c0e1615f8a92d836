"""Saving every passage of one document of 100,000 tokens: in the page, and through `/review`.

python benchmarks/saving.py ONTOGUM

The model reads the document before the clock starts. It takes about half an hour.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np

import corpora
import team
from corefloop.corpus.document import Document
from corefloop_pipelines.study.records import hardware

# isort: split
from browser import LAPTOP, UNTIL_PAINTED, chromium, press, read_to_the_end, sign_in

TOKENS = 100_000
Timings = dict[str, list[float]]


def document_of(train: list[Document], tokens: int) -> Document:
    count = next(n for n, total in enumerate(accumulate(map(len, train)), 1) if total >= tokens)
    return corpora.joined(train[:count])


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def in_the_page(document: Document, scratch: Path) -> Timings:
    """Each passage gets one correction, is read to its end, and is saved."""
    times = []
    with (
        team.running("serve", team.workspace(scratch, [document])) as service,
        chromium() as browser,
    ):
        passages = team.ok(service.client.get(f"/entities/{document.id}"))["passages"]
        page = browser.new_page(viewport=LAPTOP)
        sign_in(page, service.url, view="")
        for _ in passages[1:]:
            time.sleep(2)  # An annotator reads for far longer.
            press(page, "j", "n")
            read_to_the_end(page)
            times.append(page.evaluate(UNTIL_PAINTED, "c"))
        assert team.ok(service.client.get("/status"))["answers"] == len(times)
    return {"In the page, from a save to the next passage painted": times}


def through_review(document: Document, scratch: Path) -> tuple[Timings, float]:
    """A front-end answers from gold, and every other time asks for all clusters in the reply."""
    times: Timings = {"`/review`": [], "`/review?clusters=none`": [], "`/select`": []}
    with team.running("serve", team.workspace(scratch, [document])) as service:
        client, queries = service.client, []

        def select() -> None:
            request = {"annotator": "ana", "kind": "passage"}
            queries[:] = team.ok(client.post("/select", json=request))["queries"]

        def review(route: str, body: object) -> None:
            team.ok(client.post(route, json=body))

        select()
        while queries:
            body = team.review_from_gold({document.id: document}, queries[0]) | {"annotator": "ana"}
            route = min(list(times)[:2], key=lambda name: len(times[name]))
            time.sleep(1)
            times[route].append(milliseconds(partial(review, route.strip("`"), body)))
            times["`/select`"].append(milliseconds(select))
        time.sleep(2)
        return times, min(
            milliseconds(lambda: client.get("/export?with_guesses=1").raise_for_status())
            for _ in range(3)
        )


def main(folder: Path, scratch: Path) -> None:
    train = corpora.read("ontogum", folder).splits["train"]
    long, short = document_of(train, TOKENS), document_of(train, TOKENS // 10)
    times = in_the_page(long, scratch / "page")
    reviews, exporting = through_review(long, scratch / "long")
    print(f"{hardware()}; {len(long):,} tokens")
    print("| Milliseconds | Median | p95 | First | Last |\n|---|---:|---:|---:|---:|")
    for name, taken in (times | reviews).items():
        figures = (np.median(taken), np.percentile(taken, 95), taken[0], taken[-1])
        print(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")
    shorter = through_review(short, scratch / "short")[1]
    print(f"Export: {exporting:.0f} ms, and {shorter:.0f} ms for {len(short):,} tokens")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
