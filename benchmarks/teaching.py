"""Does a retraining learn what a team teaches? All through the commands, with default settings.

python benchmarks/teaching.py CORPORA dev|test [rules] [seeds] [time]

`rules`: an annotator corrects 25 passages of six contracts under a house rule, and accepts the
starter's other guesses. The exported model is then tried on other contracts.
`seeds`: labelled documents are added as seed, in three random draws.
`time`: `corefloop run live` is timed on 25 passages, from 6 contracts and from 25 long ones.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import mean

import corpora
import team
from corefloop import write
from corefloop.corpus.document import Document
from corefloop.selection.passages import fixed_passages
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.study.records import hardware
from corefloop_pipelines.workspace.folder import Workspace
from starter_checks import parties, unseen_contracts
from starter_scores import f1, labelled_excerpts, resolved
from team import Always, Never, Same, as_range, corefloop, ok, review_under, span_of

PASSAGES = 25
RULES = {
    "None: the annotator only confirms": None,
    'Never "this Agreement" or "the Parties"': Never(("this Agreement", "the Parties")),
    'Always "hereunder"': Always(("hereunder",)),
    '"The Term" is "this Agreement"': Same(("the Term", "this Agreement")),
}


@contextmanager
def new_workspace(documents: Sequence[Document], role: str) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as scratch:
        root, file = Path(scratch, "team"), Path(scratch, "documents.jsonl")
        write(documents, file)
        corefloop("init", root)
        corefloop("add", file, "--as", role, "-w", root)
        yield Workspace.open(root)


def annotate(workspace: Workspace, contracts: Sequence[Document], rule: Never | None) -> None:
    """The passages that the service offers."""
    guessed = {document.id: document for document in resolved(None, contracts)}
    with team.running("serve", workspace) as service:
        for _ in range(PASSAGES):
            asking = {"annotator": "ana", "kind": "passage"}
            [query] = ok(service.client.post("/select", json=asking))["queries"]
            document, exempt = guessed[query["document_id"]], map(span_of, query["exempt"])
            review = review_under(rule, document, span_of(query["passage"]), exempt)
            body = {
                "document_id": document.id,
                "annotator": "ana",
                "passage": query["passage"],
                "anchored": True,
                "exempt": [as_range(document, span) for span in review.exempt],
                "clusters": [[as_range(document, s) for s in c] for c in review.clusters],
            }
            ok(service.client.post("/review", json=body))


def retrained(workspace: Workspace, seed: int = 0) -> Path:
    corefloop("run", "live", "--seed", seed, "-w", workspace.root)
    corefloop(
        "model", "export", "-o", model := workspace.root.parent / "model", "-w", workspace.root
    )
    last = chosen_run(workspace, "live").sessions[-1]
    print(last.trial, last.outcome, *last.differences, sep="\n  ", file=sys.stderr)
    return model


def house_rules(folder: Path, split: str) -> None:
    """The team's six contracts are those of the rest in which the rule comes up most densely."""
    contracts, unseen = corpora.contracts(folder), unseen_contracts(folder, "test")
    tried, others = (
        (unseen, contracts[30:]) if split == "test" else (contracts[30:45], contracts[45:])
    )
    excerpts, before = labelled_excerpts(folder, "contracts-*", split), resolved(None, tried)
    print(f"Tried on {len(tried)} contracts. Before: parties {parties(folder, before)}, ", end="")
    print(f"F1 on {len(excerpts)} model-labelled excerpts {f1(None, excerpts):.1f}.")
    print("| House rule | Cases | Broken before | Broken after | Parties check | F1 |")
    print("|---|---:|---:|---:|---:|---:|")
    for name, rule in RULES.items():
        own = sorted(
            others, key=lambda d, r=rule: -r.breaches(d.labelled(()))[1] / len(d) if r else 0
        )
        with new_workspace(own[:6], "pool") as workspace:
            annotate(workspace, own[:6], rule)
            after = resolved(model := retrained(workspace), tried)
            (was, cases), (now, _) = (
                map(sum, zip(*map(rule.breaches, side), strict=True)) if rule else ("", "")
                for side in (before, after)
            )
            score = "" if rule else f"{f1(model, excerpts):.1f}"
        print(
            f"| {name} | {cases} | {was} | {now} | {parties(folder, after)} | {score} |", flush=True
        )


def seeds(folder: Path, split: str) -> None:
    ontogum, litbank = (corpora.read(name, folder / name).splits for name in ("ontogum", "litbank"))
    ontogum = {name: corpora.unseen_genres(documents) for name, documents in ontogum.items()}
    print("| Seed | The starter | Three draws | Mean gain |\n|---|---:|---:|---:|")
    for name, splits, count in (("OntoGUM", ontogum, 13), ("LitBank", litbank, 6)):
        before, after = f1(None, splits[split], splits is litbank), []
        for seed in range(3):
            with new_workspace(Random(seed).sample(splits["train"], count), "seed") as workspace:
                after.append(f1(retrained(workspace, seed), splits[split], splits is litbank))
        draws = ", ".join(f"{score:.1f}" for score in after)
        print(
            f"| {count} of {name} | {before:.1f} | {draws} | {mean(after) - before:+.1f} |",
            flush=True,
        )


def timing(folder: Path, _split: str) -> None:
    """The starter is registered first, as `corefloop up` does. No word vector is cached."""
    contracts, rule = sorted(corpora.contracts(folder), key=len), Never(("this Agreement",))
    print(hardware(), "| Contracts | Their tokens | Seconds |\n|---:|---:|---:|", sep="\n")
    for own in (contracts[47:53], contracts[-PASSAGES:]):
        with new_workspace(own, "pool") as workspace:
            corefloop("run", "live", "-w", workspace.root)
            guessed, rng = resolved(None, own), Random(0)
            unread = {d.id: rng.sample(cut := fixed_passages(d, 250), len(cut)) for d in own}
            documents = (guessed[number % len(own)] for number in range(PASSAGES))
            reviews = [review_under(rule, d, unread[d.id].pop(), ()) for d in documents]
            workspace.answers.append("live", reviews)
            start = time.perf_counter()
            line = [team.BIN / "corefloop", "run", "live", "-w", workspace.root]
            subprocess.run(line, check=True, stdout=sys.stderr)
            print(f"| {len(own)} | {sum(map(len, own)):,} | {time.perf_counter() - start:.0f} |")


if __name__ == "__main__":
    parts = {"rules": house_rules, "seeds": seeds, "time": timing}
    for part in sys.argv[3:] or parts:
        parts[part](Path(sys.argv[1]), sys.argv[2])
