"""A Dutch team with no labels: a model that has learnt only English, then answers from gold.

python benchmarks/cold_start.py CORPORA ENGLISH_CORPUS WORKSPACE dev|test

ENGLISH_CORPUS is sample, ontogum or litbank. WORKSPACE is made, or else resumed, so that scoring
the other split trains nothing. The pool is OpenBoek's training novels. The workspace has no Dutch
dev set, so no Dutch label chooses an epoch or a version. Answers follow the workspace's scheme:
they mark entities of one mention only if the English corpus does.
"""

import sys
from collections.abc import Iterable, Sized
from pathlib import Path

import httpx

import corpora
from corefloop.annotation.answers import Save
from corefloop.annotation.cost import Times
from corefloop.annotation.decoding import decode
from corefloop.corpus.document import Document, without_singletons
from corefloop.evaluation.metrics import evaluate
from corefloop.model.interface import Resolver
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.study.records import hardware
from corefloop_pipelines.workspace.folder import Workspace
from team import advance, as_long_passages, ok, review_from_gold, running

HOURS = (0, 1, 4)
PASSAGE_TOKENS = 250


def main(folder: Path, english: str, root: Path, split: str) -> None:
    dutch = corpora.read("openboek", folder / "openboek").splits
    if not root.exists():
        corpus = load_corpus(english, None if english == "sample" else folder / english)
        made = create_workspace(root, corpus, language="nl")
        made.documents.add([d.unlabelled() for d in dutch["train"]], Role.POOL, added=True)
        as_long_passages(made, PASSAGE_TOKENS)
    workspace = Workspace.open(root)
    gold = {
        d.id: d if workspace.singletons else d.labelled(without_singletons(d.clusters or ()))
        for d in dutch["train"]
    }
    print(hardware())
    print(f"| Start | Hours (estimate) | {split} F1, singletons kept | dropped |")
    print("|---|---:|---:|---:|")
    for number, budget in enumerate(HOURS):
        if len(sessions(workspace)) == number:
            if budget:
                with running("serve", workspace) as service:
                    answer(service.client, gold, budget - spent(workspace))
            advance(workspace, "live")
        session = sessions(workspace)[number]
        assert session.model_version
        kept, dropped = scores(
            Registry(workspace, "live").load(session.model_version), dutch[split]
        )
        hours = spent(workspace, session.answers_seen)
        print(f"| {english} | {hours:.1f} | {kept:.1f} | {dropped:.1f} |", flush=True)


def sessions(workspace: Workspace) -> list[Session]:
    return [session for run in read_runs(workspace, "live") for session in run.sessions]


def price(clusters: Iterable[Sized]) -> float:
    """In hours. Every mention is charged, whether or not the model had guessed it."""
    return max(Times().question, Times().mention * sum(map(len, clusters))) / 3600


def spent(workspace: Workspace, answers: int | None = None) -> float:
    given = list(workspace.answers.in_force("live").values())[:answers]
    return sum(price(review.groups) for review in given if isinstance(review, Save))


def answer(client: httpx.Client, gold: dict[str, Document], hours: float) -> None:
    """Answer passages until the next would take longer than is left."""
    while True:
        reply = ok(client.post("/select", json={"annotator": "gold", "kind": "passage"}))
        review = review_from_gold(gold, reply["queries"][0])
        if (hours := hours - price(review["clusters"])) < 0:
            return
        ok(client.post("/review", json={**review, "annotator": "gold"}))


def scores(model: Resolver, keys: list[Document]) -> list[float]:
    pairs = [(key.clusters or (), decode(model.score(key.unlabelled()))) for key in keys]
    return [evaluate(pairs, singletons=kept).conll_f1 for kept in (True, False)]


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), sys.argv[4])
