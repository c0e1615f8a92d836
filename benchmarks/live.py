"""The live loop over HTTP: seed with the sample, answer on OntoGUM from its gold, and retrain.

python benchmarks/live.py ONTOGUM
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import corpora
import team
from corefloop_pipelines.study.records import hardware
from team import eventually, from_gold, ok

ROUNDS, ANSWERS = 3, 300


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
        print("| Answers | Documents | Version served | Its dev F1 |\n|---:|---:|---:|---:|")
        for done in range(ROUNDS + 1):
            status = ok(client.get("/status"))
            row = status["answers"], status["documents_begun"], status["model"]["version"]
            print(f"| {' | '.join(map(str, row))} | {status['dev_f1']:.1f} |", flush=True)
            if done == ROUNDS:
                break
            for _ in range(ANSWERS):
                [query] = ok(client.post("/select", json={"annotator": "gold"}))["queries"]
                ok(
                    client.post(
                        "/answer", json=from_gold(gold[query["document_id"]], query, "gold")
                    )
                )
            ok(client.post("/retrain"))
            eventually(has_trained, seconds=3600)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
