"""The live loop over HTTP: seed with the sample, label passages from OntoGUM's gold, retrain.

python benchmarks/live.py ONTOGUM
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import corpora
import team
from corefloop.annotation.cost import Times
from corefloop_pipelines.study.records import hardware
from team import eventually, ok, review_from_gold

ROUNDS, HOURS_A_ROUND = 2, 5


def main(folder: Path, scratch: Path) -> None:
    splits = corpora.read("ontogum", folder).splits
    pool = Random(0).sample(splits["train"], len(splits["train"]))
    gold = {document.id: document for document in pool}
    with team.running("up", team.workspace(scratch, pool, splits["dev"]), *team.ports()) as service:
        client = service.client

        def has_trained() -> bool:
            status = ok(client.get("/status"))
            best = max(session["dev_f1"] for session in status["sessions"])
            return status["retraining"] == "idle" and status["dev_f1"] == best

        print(hardware())
        print("| Hours (estimate) | Passages | Version served | Its dev F1 |")
        print("|---:|---:|---:|---:|")
        hours = 0.0
        for done in range(ROUNDS + 1):
            status = ok(client.get("/status"))
            row = f"{hours:.1f} | {status['answers']} | {status['model']['version']}"
            print(f"| {row} | {status['dev_f1']:.1f} |", flush=True)
            if done == ROUNDS:
                break
            while hours < (done + 1) * HOURS_A_ROUND:
                request = {"annotator": "gold", "kind": "passage"}
                [query] = ok(client.post("/select", json=request))["queries"]
                review = review_from_gold(gold, query)
                ok(client.post("/review", json={**review, "annotator": "gold"}))
                mentions = sum(map(len, review["clusters"]))
                hours += max(Times().question, Times().mention * mentions) / 3600
            ok(client.post("/retrain"))
            eventually(has_trained, seconds=3600)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
