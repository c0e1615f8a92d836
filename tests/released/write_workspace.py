"""Write a small workspace with the installed corefloop: `python write_workspace.py FOLDER`.

Run it once for each release, with that release installed. It writes `workspace.tar.xz`,
`backup.zip` and `expected.json`, which holds what the release itself reads from them.
"""

import json
import shutil
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path

import yaml

from corefloop.corpus.sample import read_sample
from corefloop_pipelines.admin.creation import create_workspace

sys.path.insert(0, str(Path(__file__).parents[1]))
from helpers import add, advance, corefloop, ok, running
from texts import as_range, contracts, from_gold, review_from_gold

SETTINGS = {
    "model": {"encoder": {"layers": [1]}, "network": {"hidden": 8, "pair_hidden": 4}},
    "schedule": {"seed_share": 0.5, "session_share": 0.25, "sessions": 2},
    "stopping": {"max_epochs": 1},
}


def annotate(client, gold):
    def ask(annotator, **more):
        return ok(client.post("/select", json={"annotator": annotator, **more}))["queries"][0]

    whole = gold["own-2"]
    clusters = [[as_range(whole, span) for span in cluster] for cluster in whole.clusters]
    held_out = {"document_id": whole.id, "clusters": clusters, "held_out": True}
    ok(client.post("/review", json={**held_out, "annotator": "bo", "seconds": 90}))
    for _ in range(4):
        query = ask("ana")
        answer = from_gold(gold[query["document_id"]], query, "ana")
        receipt = ok(client.post("/answer", json={**answer, "timing": {"question": 3}}))
    ok(client.delete(f"/answers/{receipt['answer_id']}"))
    for annotator, verdict in (("ana", "yes"), ("bo", "no")):  # A contradiction.
        body = {"query_id": query["id"], "annotator": annotator, "verdict": verdict}
        ok(client.post("/answer", json=body))
    passage = ask("bo", kind="passage")
    ok(client.post("/review", json={**review_from_gold(gold, passage), "annotator": "bo"}))


def write(target, scratch):
    sample = read_sample()
    sizes = {"train": 4, "dev": 1, "test": 1}
    small = replace(sample, splits={s: sample.splits[s][:n] for s, n in sizes.items()})
    workspace = create_workspace(scratch / "workspace", small)
    workspace.settings_file.write_text(yaml.safe_dump(SETTINGS))
    gold = {document.id: document for document in contracts(sample)[:3]}
    add(workspace, [document.unlabelled() for document in gold.values()])
    token = workspace.tokens.create("ana")
    advance(workspace, "live")
    with running("serve", workspace) as service:
        annotate(service.client, gold)
        documents = {name: ok(service.client.get(f"/documents/{name}")) for name in gold}
        contradictions = ok(service.client.get("/contradictions"))
    (target / "backup.zip").unlink(missing_ok=True)
    corefloop("backup", "create", target / "backup.zip", "-w", workspace.root)
    advance(workspace, "live")
    advance(workspace, "best", sessions=0)
    kept = ("text", "tokens", "offsets", "confirmed", "reviewed", "held_out")
    expected = {
        "token": token,
        "answers": {n: a.to_record() for n, a in workspace.answers.in_force("live").items()},
        "documents": {n: {key: d[key] for key in kept} for n, d in documents.items()},
        "contradictions": contradictions,
        "status": json.loads(corefloop("status", "--json", "-w", workspace.root).stdout),
    }
    (target / "expected.json").write_text(json.dumps(expected) + "\n")
    workspace.database.close()
    for folder in ("cache", ".scratch", ".dvc/tmp", ".git/hooks"):
        shutil.rmtree(workspace.root / folder, ignore_errors=True)
    with tarfile.open(target / "workspace.tar.xz", "w:xz", preset=9) as archive:
        archive.add(workspace.root, "workspace")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write(Path(sys.argv[1]).resolve(), Path(folder))
