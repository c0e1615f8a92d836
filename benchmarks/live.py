"""The live loop over HTTP: begin with the starter, label passages from OntoGUM's gold, retrain.

python benchmarks/live.py ONTOGUM [LITBANK]

With LITBANK, the pool and the dev set are its novels, which follow other guidelines.

The pool and the dev set are of the genres that the starter never saw. Each version is also scored
on the other genres' dev documents, which shows what it has forgotten.
"""

import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx

import corpora
import team
from corefloop.annotation.cost import Times
from corefloop.corpus.document import without_singletons
from corefloop.model.judging import evaluate_resolver
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.study.records import hardware
from corefloop_pipelines.workspace.folder import Workspace
from team import eventually, ok, review_from_gold

HOURS = (0.1, 5)  # Spent by the end of each round. The first is a passage or two.


def main(folder: Path, litbank: Path | None, scratch: Path) -> None:
    splits = corpora.read("ontogum", folder).splits
    pool, dev = (corpora.unseen_genres(splits[name]) for name in ("train", "dev"))
    unseen = dev
    if litbank:
        novels = corpora.read("litbank", litbank).splits
        pool, dev = (
            [d.labelled(without_singletons(d.clusters or ())) for d in novels[name]]
            for name in ("train", "dev")
        )
    gold = {document.id: document for document in pool}
    workspace = team.workspace(scratch, pool, dev)
    known = [document for document in splits["dev"] if document not in unseen]
    print(hardware())
    print("| Hours (estimate) | Passages | F1, these genres | F1, the starter's genres |")
    print("|---:|---:|---:|---:|")
    start = time.perf_counter()
    with team.started_up(workspace) as client:
        eventually(lambda: next_passage(client))
        waited = time.perf_counter() - start
        hours = 0.0
        for done, budget in enumerate((0, *HOURS), start=1):
            while hours < budget:
                review = review_from_gold(gold, next_passage(client))
                ok(client.post("/review", json={**review, "annotator": "gold"}))
                mentions = sum(map(len, review["clusters"]))
                hours += max(Times().question, Times().mention * mentions) / 3600
            if budget:
                ok(client.post("/retrain"))
            session = eventually(partial(finished_session, workspace, done), seconds=3600)
            model = Registry(workspace, "live").load(session.model_version)
            scores = session.measures["dev_f1"], evaluate_resolver(model, known).conll_f1
            row = f"{hours:.1f} | {session.answers_seen} | {scores[0]:.1f} | {scores[1]:.1f}"
            print(f"| {row} |", flush=True)
    print(f"From `corefloop up` to the first passage: {waited:.0f} s")


def next_passage(client: httpx.Client) -> dict | None:
    """None until the service is ready."""
    with suppress(httpx.HTTPError):
        reply = client.post("/select", json={"annotator": "gold", "kind": "passage"})
        return reply.raise_for_status().json()["queries"][0]
    return None


def finished_session(workspace: Workspace, count: int) -> Session | None:
    sessions = [session for run in read_runs(workspace) for session in run.sessions]
    return sessions[count - 1] if len(sessions) >= count else None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None, Path(temporary))
