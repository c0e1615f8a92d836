"""Eight simulated annotators save through kills, a full disk and a restored backup.

python benchmarks/soak.py CONTRACTS SMALL_DISK

SMALL_DISK is an empty folder on a file system of about 2 GB, which this fills for a while:
`mount -t tmpfs -o size=2g tmpfs SMALL_DISK`. A decision is one mention put in an entity. Each
that was acknowledged must be in the workspace afterwards, once.
"""

import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from random import Random
from typing import Any

import httpx

import team
from corefloop.annotation.answers.save import Save
from corefloop.corpus.formats import read_documents
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.study.records import hardware
from corefloop_pipelines.workspace.folder import Workspace

ANNOTATORS, CONTRACTS, SAVES_A_STAGE, SECONDS_A_SAVE = 8, 16, 120, 4
LARGEST_DISK = 4 * 10**9
Decision = tuple[str, str, int, int, str]  # Who, the document, its tokens, and the entity.


class Annotators:
    """Like the page, each sends a save again until it is acknowledged."""

    def __init__(self, port: int) -> None:
        self.client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False
        )
        self.saves: list[list[Decision]] = []
        self.refusals: Counter[str] = Counter()
        self.done = threading.Event()

    def work(self, name: str) -> None:
        rng = Random(name)
        while not self.done.is_set():
            queries = self.post("/select", {"annotator": name, "kind": "passage"})["queries"]
            for query in queries:
                for number, cluster in enumerate(query["suggestions"]):
                    if not self.done.wait(rng.uniform(0, 2 * SECONDS_A_SAVE)):
                        self.save(name, query, cluster, f"{name} {query['id'][:40]} {number}")
                self.post("/select", {"annotator": name, "kind": "passage", "skip": [query["id"]]})

    def save(self, name: str, query: dict[str, Any], cluster: list[dict], entity: str) -> None:
        document = query["document_id"]
        body = {
            "document_id": document,
            "annotator": name,
            "based_on": query["version"],
            "request_id": str(time.time_ns()),
            "mentions": [{"start": m["start"], "end": m["end"], "entity": entity} for m in cluster],
        }
        self.post("/save", body)
        self.saves.append(
            [(name, document, m["token_start"], m["token_end"], entity) for m in cluster]
        )

    def post(self, route: str, body: dict[str, Any]) -> Any:
        while True:
            try:
                reply = self.client.post(route, json=body)
                if reply.status_code != 503:
                    return team.ok(reply)
                self.refusals["full" if "is full" in reply.text else "not ready"] += 1
            except httpx.TransportError:
                self.refusals["no connection"] += 1
            time.sleep(1)

    def go_on(self, stage: str) -> None:
        goal = len(self.saves) + SAVES_A_STAGE
        team.eventually(lambda: len(self.saves) >= goal, seconds=900)
        print(f"{stage}: {len(self.saves)} saves so far", flush=True)

    def acknowledged(self) -> Counter[Decision]:
        return Counter(decision for save in list(self.saves) for decision in save)


def main(contracts: Path, disk: Path, elsewhere: Path) -> None:
    if shutil.disk_usage(disk).total > LARGEST_DISK:
        sys.exit(f"{disk} would be filled. Give it a file system of its own, of about 2 GB.")
    pool = read_documents(sorted(contracts.glob("*.txt"))[:CONTRACTS]).documents
    settings = {"service": {"retrain_every": 100}, "stopping": {"max_epochs": 1}}
    workspace, port = team.workspace(disk, pool, **settings), team.free_port()
    people = Annotators(port)
    print(hardware())

    def up(one: Workspace) -> AbstractContextManager[Any]:
        return team.running("up", one, *team.ports(), port=port)

    with ThreadPoolExecutor(ANNOTATORS) as threads:
        working = [threads.submit(people.work, f"person-{n}") for n in range(ANNOTATORS)]
        try:
            for stage in ("Before the first kill", "Before the second"):
                with up(workspace) as service:
                    people.go_on(stage)
                    service.kill()
            with up(workspace):
                people.go_on("Before the full disk")
                fill_for_a_while(disk / "filler", people, pool[-1].id)
                people.go_on("After the full disk")
                before = people.acknowledged()
                assert before <= found(restored(workspace, elsewhere / "while-working"))
                print("A backup made during the work has all that was saved before it began.")
            workspace = restored(workspace, elsewhere / "moved")
            with up(workspace):
                people.go_on("In the restored workspace")
                people.done.set()
                for person in working:
                    person.result()
                people.post("/retrain", {})
                team.eventually(lambda: learnt(workspace) == len(people.saves), seconds=1800)
        finally:
            people.done.set()
            people.client.close()
    report(people, workspace)


def fill_for_a_while(filler: Path, people: Annotators, document: str) -> None:
    reads = 0
    with filler.open("wb", buffering=0) as file:
        start = people.refusals["full"]
        while True:
            with suppress(OSError):  # Again each time, since a failed session frees some room.
                while True:
                    file.write(bytes(1 << 20))
            for route in ("/status", "/documents", f"/entities/{document}", "/metrics"):
                people.client.get(route).raise_for_status()
                reads += 1
            if people.refusals["full"] >= start + 100:
                break
            time.sleep(1)
    filler.unlink()
    print(f"On the full disk, all of {reads} reads were answered.", flush=True)


def restored(workspace: Workspace, folder: Path) -> Workspace:
    team.corefloop("backup", "create", folder.with_suffix(".zip"), "-w", workspace.root)
    team.corefloop("backup", "restore", folder.with_suffix(".zip"), folder)
    return Workspace.open(folder)


def found(workspace: Workspace) -> Counter[Decision]:
    return Counter(
        (str(save.annotator), save.document_id, *placed.span, str(placed.entity))
        for save in workspace.answers.in_force("live").values()
        if isinstance(save, Save)
        for placed in save.placements
    )


def learnt(workspace: Workspace) -> int:
    return chosen_run(workspace, "live").sessions[-1].answers_seen


def report(people: Annotators, workspace: Workspace) -> None:
    acknowledged, stored = people.acknowledged(), found(workspace)
    print(f"Saves acknowledged: {len(people.saves):,}")
    print(f"Decisions acknowledged: {acknowledged.total():,}; found: {stored.total():,}")
    print(f"Requests sent again: {dict(people.refusals)}")
    print(f"Sessions: {len(chosen_run(workspace, 'live').sessions)}")
    assert acknowledged == stored
    print(team.corefloop("doctor", "-w", workspace.root).stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(temporary))
