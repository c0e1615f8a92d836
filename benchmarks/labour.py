"""The actions that bring the starter's guesses to gold on the page.

python benchmarks/labour.py CORPORA [dev|test]

An action is a key press, a click or a drag, with or without Shift held. Scrolling is none.
The simulated annotator is in labour_annotator/, and needs Node. Each document is one passage.
Its actions on a sample are then played in Chromium, and what is saved must be the gold.
The estimate is the count that simulated runs use in its place, which needs no Node.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from playwright.sync_api import Page

import corpora
import team
from corefloop.annotation.decoding import decode
from corefloop.corpus.document import Document, sorted_clusters
from corefloop.evaluation.actions import page_actions
from corefloop.model.resolver import load_resolver
from corefloop.model.starter import STARTER

# isort: split
from browser import (
    LAPTOP,
    chromium,
    confirm,
    drag_mention,
    open_document,
    remove,
    select,
    shift,
    sign_in,
    tag,
)

ANNOTATOR = Path(__file__).with_name("labour_annotator") / "annotate.js"
PLAYED = 2  # Documents of each corpus.


def play(page: Page, action: dict[str, Any]) -> None:
    with shift(page, action.get("shift", False)):
        match action:
            case {"do": "press", "key": key}:
                page.keyboard.press(key)
            case {"do": "click", "span": span}:
                tag(page, span).click()
            case {"do": "select", "span": span}:
                select(page, span)
            case {"do": "remove", "span": span}:
                remove(page, span)
            case {"do": "drag", "span": span, "into": entity}:
                drag_mention(page, span, page.locator(f"[data-id='{entity}']"))
            case {"do": "toggle", "row": row}:
                page.locator(".rows button").nth(row).click()
    said = page.locator(".message").text_content() or ""
    assert action.get("says", "") in said, f"{action} gave: {said}"


def measure(name: str, gold: Sequence[Document], scratch: Path) -> str:
    gold = [replace(document, id=f"{number:03}") for number, document in enumerate(gold)]
    workspace = team.workspace(scratch, gold)
    live = workspace.experiments / "live.yaml"
    live.write_text(re.sub(r"tokens: \d+", "tokens: null", live.read_text()))
    with team.running("serve", workspace) as service, chromium() as browser:
        get = service.client.get
        sent = [
            {
                "stored": team.ok(get(f"/documents/{document.id}?clusters=none")),
                "view": team.ok(get(f"/entities/{document.id}")),
                "gold": document.clusters,
            }
            for document in gold
        ]
        run = subprocess.run(
            ["node", ANNOTATOR],
            input=json.dumps(sent),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        scripts, played = json.loads(run.stdout), 0
        page = browser.new_page(viewport=LAPTOP)
        sign_in(page, service.url, view="")
        for document, script in Random(0).sample(list(zip(gold, scripts, strict=True)), PLAYED):
            open_document(page, document.id)
            for action in script:
                play(page, action)
            confirm(page)
            entities = team.ok(get(f"/documents/{document.id}"))["entities"]
            saved = ([(m["token_start"], m["token_end"]) for m in e["mentions"]] for e in entities)
            assert sorted_clusters(saved) == document.clusters, f"{document.id} is not at its gold"
            played += len(script)
    mentions = sum(len(cluster) for document in gold for cluster in document.clusters or ())
    starter = load_resolver(STARTER, workspace.cache, quantised=False)
    guessed = (decode(starter.score(document.unlabelled())) for document in gold)
    estimate = sum(
        page_actions(d.tokens, g, d.clusters or ()) for d, g in zip(gold, guessed, strict=True)
    )
    figures = f"{100 * sum(map(len, scripts)) / mentions:.1f} | {100 * estimate / mentions:.1f}"
    return f"| {name} | {mentions:,} | {figures} | {played:,} |"


def main(folder: Path, split: str, scratch: Path) -> None:
    print("| Corpus | Mentions | Actions | Estimate | Played |\n|---|" + "---:|" * 4)
    for name in ("ontogum", "litbank"):
        gold = corpora.read(name, folder / name).splits[split]
        print(measure(name, gold, scratch / name), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "dev", Path(temporary))
