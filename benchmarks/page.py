"""The annotation page on one document of 50,000 tokens, in Chromium.

python benchmarks/page.py ONTOGUM

The service reads the documents that come next before anyone asks, and the clock starts after that.
"""

import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

import numpy as np

import corpora
import team
from corefloop_pipelines.study.records import hardware

# isort: split
from browser import LAPTOP, UNTIL_PAINTED, chromium, settled, sign_in

TOKENS, QUESTIONS = 50_000, 40


def main(folder: Path, scratch: Path) -> None:
    train = corpora.read("ontogum", folder).splits["train"]
    count = next(n for n, total in enumerate(accumulate(map(len, train)), 1) if total >= TOKENS)
    document = corpora.joined(train[:count])
    workspace = team.workspace(scratch, [document])
    team.corefloop("run", "live", "-w", workspace.root)
    with team.running("serve", workspace) as service, chromium() as browser:
        start = time.perf_counter()
        team.ok(service.client.get(f"/documents/{document.id}"))
        reading = time.perf_counter() - start
        page = browser.new_page(viewport=LAPTOP)
        sign_in(page, service.url)
        opening, answering = [], []
        for _ in range(5):
            page.reload(wait_until="commit")
            opening.append(page.evaluate(UNTIL_PAINTED, None))
        for number in range(QUESTIONS):
            time.sleep(0.6)  # Any sooner is a double tap.
            for key in "ya" if number % 2 else "n":
                page.keyboard.press(key)
            settled(page)
            time.sleep(2)  # An annotator thinks for far longer.
            answering.append(page.evaluate(UNTIL_PAINTED, "Enter"))
        assert len(workspace.answers.in_force("live")) == QUESTIONS
    print(f"{hardware()}; {len(document):,} tokens, read by the model in {reading:.0f} s")
    print("| Milliseconds | Median | p95 |\n|---|---:|---:|")
    for name, times in (("Opening the page", opening), ("The next question", answering)):
        print(f"| {name} | {np.median(times):.0f} | {np.percentile(times, 95):.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
