"""The actions that correct whole model-labelled contracts on the page, from the default starter.

python benchmarks/labour.py CORPORA [dev|test]

An action is a key press, a click or a drag, with or without Shift held, and each screen takes one.
The simulated annotator is in labour_annotator/, and needs Node. It takes the passages that a real
service gives it, and edits them with the page's own code. What is saved must be the gold.
One contract's actions are then played in Chromium, whose own count of them must agree.
The estimate is the count that simulated runs use in its place, which needs no Node.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import httpx
from playwright.sync_api import Page

import team
from corefloop.annotation.answers import PassageQuery
from corefloop.corpus.document import Clusters, Document, Span, sorted_clusters
from corefloop.evaluation.actions import page_actions
from team import Always, ok, span_of

# isort: split
from browser import LAPTOP, chromium, confirm, drag_mention, remove, select, shift, sign_in, tag

sys.path.append(str(Path(__file__).parents[1] / "infra"))
from starter.excerpts import labelled_excerpts

ANNOTATOR = Path(__file__).with_name("labour_annotator") / "annotate.js"
Script = list[dict[str, Any]]
Rule = team.Never  # The other kinds derive from it.


class Never(team.Never):
    """The tests' rule misses the words where they are defined, as in `this "Agreement"`."""

    def spans(self, document: Document) -> set[Span]:
        def plain(words: str) -> str:
            return "".join(filter(str.isalpha, words.lower()))

        meant, mentions = set(map(plain, self.wordings)), chain(*document.clusters or ())
        return super().spans(document) | {s for s in mentions if plain(document.words(s)) in meant}


class Same(team.Same):
    """The tests' rule would find "the Term" in "the term of this Agreement"."""

    def spans(self, document: Document) -> set[Span]:
        after = [token.lower() for token in (*document.tokens, "")]
        return {span for span in super().spans(document) if after[span.end] != "of"}


# One set cannot both forbid "this Agreement" and join it to "the Term".
GUIDELINES = {
    "A": (Never(("this Agreement",)), Never(("the Parties",)), Always(("hereunder",))),
    "B": (Never(("the Parties",)), Always(("hereunder",)), Same(("this Agreement", "the Term"))),
}


class Run(NamedTuple):
    scripts: dict[str, Script]
    mentions: int
    for_rules: int

    @property
    def actions(self) -> Counter[str]:
        purposes = (action["purpose"] for script in self.scripts.values() for action in script)
        return Counter(purposes) + Counter(rules=self.for_rules)


def to_make(rule: Rule) -> int:
    """A click, `*` and Enter. A second wording takes two clicks for the kind, Tab, and typing."""
    return 3 + sum(3 + len(words) for words in rule.wordings[1:])


def clusters_in(client: httpx.Client, name: str) -> Clusters:
    entities = ok(client.get(f"/documents/{name}"))["entities"]
    return sorted_clusters(map(span_of, entity["mentions"]) for entity in entities)


@contextmanager
def newcomer(client: httpx.Client, rules: Sequence[Rule] = ()) -> Iterator[str]:
    """Someone's name. Their rules and their work count until the block ends."""
    name = uuid4().hex
    sent = ({"kind": type(rule).__name__.lower(), "wordings": rule.wordings} for rule in rules)
    made = [ok(client.post("/rules", json=rule | {"annotator": name})) for rule in sent]
    yield name
    for rule in made:
        ok(client.delete(f"/rules/{rule['id']}"))
    ok(client.patch("/annotators", json={"name": name, "excluded": True}))


def annotate(
    client: httpx.Client, gold: Sequence[Document], rules: Sequence[Rule] = (), **options: bool
) -> Run:
    with newcomer(client, rules) as name:
        task = {"url": str(client.base_url).rstrip("/"), "annotator": name, **options}
        sent = json.dumps(task | {"gold": {document.id: document.clusters for document in gold}})
        scripts = json.loads(subprocess.check_output(["node", ANNOTATOR], input=sent, text=True))
        for document in gold:
            assert clusters_in(client, document.id) == document.clusters, f"{document.id} differs"
    mentions = sum(len(cluster) for document in gold for cluster in document.clusters or ())
    return Run(scripts, mentions, sum(map(to_make, rules)))


def play(page: Page, action: dict[str, Any]) -> None:
    def row(entity: str) -> Any:
        """An id that the page makes up ends with the document's version."""
        start, dot, _ = entity.partition(".")
        return page.locator(f"[data-id{'^' * bool(dot)}='{start}{dot}']").first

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
                drag_mention(page, span, row(entity))
            case {"do": "row", "words": words}:
                page.locator(".doubts .mark").get_by_text(words, exact=True).first.click()
            case {"do": "pick", "into": entity}:
                row(entity).click()
            case {"do": "confirm"}:
                confirm(page)
    said = page.locator(".message").text_content() or ""
    assert action.get("says", "") in said, f"{action} gave: {said}"


def play_in_chromium(client: httpx.Client, document: Document, script: Script) -> None:
    with newcomer(client) as name, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        sign_in(page, str(client.base_url).rstrip("/"), name, view="")
        for action in script:
            play(page, action)
        assert clusters_in(client, document.id) == document.clusters, f"{document.id} differs"
        assert ok(client.get("/progress"))["labels"]["actions"] == len(script)


def estimate(document: Document, script: Script) -> int:
    """From what each passage showed when it came up."""
    actions = 0
    for last in (action for action in script if "shown" in action):
        query = PassageQuery(document.id, Span(*last["passage"]))
        shown, right = map(query.part_of, (sorted_clusters(last["shown"]), document.clusters or ()))
        actions += 1 + page_actions(document.tokens, shown, right)
    return actions


def report(client: httpx.Client, gold: Sequence[Document]) -> None:
    ok(client.patch("/documents", json={"ids": [d.id for d in gold], "prioritised": True}))
    usual = annotate(client, gold)
    estimated = sum(estimate(document, usual.scripts[document.id]) for document in gold)

    def show(name: str, run: Run) -> None:
        total = run.actions.total()
        figures = f"{100 * total / run.mentions:.1f} | {total / usual.actions.total() - 1:+.1%}"
        parts = ", ".join(f"{purpose} {count}" for purpose, count in run.actions.most_common())
        print(f"| {name} | {run.mentions:,} | {total:,} | {figures} | {parts} |", flush=True)

    print("| Guidelines | Mentions | Actions | For 100 | Added | Of which |")
    print("|---|---:|---:|---:|---:|---|")
    show("The starter's", usual)
    show("The starter's, with the former screens", annotate(client, gold, former=True))
    for name, rules in GUIDELINES.items():
        theirs = [reduce(lambda d, rule: rule.applied(d), rules, document) for document in gold]
        show(f"{name}, with rules", annotate(client, theirs, rules))
        show(f"{name}, without", annotate(client, theirs))
    print(f"The estimate for the first row is {100 * estimated / usual.mentions:.1f}.", flush=True)
    first, script = next(iter(usual.scripts.items()))
    play_in_chromium(client, next(d for d in gold if d.id == first), script)
    print(f"Chromium played {len(script)} actions.")


if __name__ == "__main__":
    split = sys.argv[2] if sys.argv[2:] else "dev"
    contracts = labelled_excerpts(Path(sys.argv[1]), "whole-*", f"whole-{split}")
    with (
        tempfile.TemporaryDirectory() as scratch,
        team.running("serve", team.workspace(Path(scratch), contracts)) as service,
    ):
        report(service.client, contracts)
