"""The Compose file's suite, on real PostgreSQL, S3 and Dask, against an embedded twin.

The tests share one suite, and run in order.
"""

import json
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml
from distributed import Client

from corefloop.annotation.answers import Review
from corefloop.api.writing import write_results
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop.corpus.formats import write_documents
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin import backup, erasing, moving, predicting
from corefloop_pipelines.admin.lineage import lineage_problems
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.s3 import storage
from corefloop_pipelines.study.grid import cells, read_studies
from corefloop_pipelines.study.records import read_record
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.packing import pack
from helpers import BIN, add, advance, copy_workspace, corefloop, eventually, ok, outcome, problems
from older_mlflow import as_an_older_mlflow_left_it
from stack import MLFLOW_NAME, SERVERS, compose, composed
from texts import contracts, review_from_gold
from traces import traces

pytestmark = [
    pytest.mark.environment,
    pytest.mark.skipif(not SERVERS.is_dir(), reason="`make servers` has not been run"),
]


@pytest.fixture(scope="module")
def suite(finished, sample, tmp_path_factory):
    """A workspace with a history is moved by the suite's own set-up. `twin` stays embedded."""
    folder, gold = tmp_path_factory.mktemp("suite"), {d.id: d for d in contracts(sample)}
    service = {"require_tokens": True}  # As on any address but loopback.
    before = copy_workspace(finished.root, folder / "team", service=service)
    add(before, [document.unlabelled() for document in gold.values()])
    advance(before, "live")
    first = next(iter(gold.values()))
    whole = Review(first.id, Span(0, len(first)), first.clusters)
    before.answers.retract("live", before.answers.append("live", [whole]))
    before.answers.append("live", [whole])
    tokens = [before.tokens.create(f"annotator-{number}") for number in range(6)]
    before.database.close()
    twin = copy_workspace(before.root, folder / "twin")
    with composed(before, folder) as stack, pytest.MonkeyPatch.context() as patch:
        stack.up(*(name for name in stack.services if name != "gpu-worker"))
        environment = stack.environment("set-up")
        for name in ("PGPASSWORD", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            patch.setenv(name, environment[name])
        patch.setenv("PREFECT_API_AUTH_STRING", environment["PREFECT_API_AUTH_STRING"])
        team = Workspace.open(before.root)
        yield SimpleNamespace(
            stack=stack, before=before, team=team, twin=twin, gold=gold, tokens=tokens
        )


def client(suite, port=3000, annotator=0):
    headers = {"Authorization": f"Bearer {suite.tokens[annotator]}"}
    return httpx.Client(
        base_url=suite.stack.url(port), headers=headers, timeout=300, trust_env=False
    )


def test_the_file_has_no_default_password_and_publishes_only_the_gateway(suite, tmp_path):
    lines = (suite.stack.folder / ".env").read_text().splitlines()
    for secret in (line for line in lines if "PASSWORD" in line):
        (tmp_path / "env").write_text("\n".join(line for line in lines if line != secret))
        assert "make-env.sh" in compose(tmp_path / "env").stderr
    services = suite.stack.services
    published = {(n, port["host_ip"]) for n, s in services.items() for port in s.get("ports", ())}
    assert published == {("gateway", "127.0.0.1")}
    assert [name for name, s in services.items() if "healthcheck" not in s] == ["set-up"]
    built = [s["image"] for s in services.values() if "build" in s]
    assert sorted(built) == ["corefloop:cpu", "corefloop:cuda"]
    for name in ("worker", "gpu-worker", "dask-worker-1"):
        assert services[name]["environment"]["OMP_NUM_THREADS"] == "1"
    assert "/workspace" not in json.dumps(services["dask-worker-1"].get("volumes"))


def test_nothing_is_open_without_a_login(suite):
    login = ("admin", suite.stack.secrets["ADMIN_PASSWORD"])
    routes = {5000: "/api/2.0/mlflow/registered-models/search", 4200: "/api/admin/version"}
    with httpx.Client(trust_env=False, timeout=60) as anyone:
        for port, path in routes.items():
            url = suite.stack.url(port) + path
            assert anyone.get(url).status_code == 401
            assert anyone.get(url, auth=("admin", "admin")).status_code == 401
            assert anyone.get(url, auth=login).status_code == 200
        assert anyone.get(f"{suite.stack.url(3000)}/status").status_code == 401
        assert anyone.get(f"{suite.stack.url(8333)}/corefloop").status_code == 403


def test_mlflow_serves_its_page_under_its_public_name_alone(suite):
    login = ("admin", suite.stack.secrets["ADMIN_PASSWORD"])
    search = suite.stack.url(5000) + "/ajax-api/2.0/mlflow/experiments/search"
    with httpx.Client(trust_env=False, timeout=60, auth=login) as browser:
        for name, status in ((MLFLOW_NAME, 200), ("other.test", 403)):
            headers = {"Host": name, "Origin": f"https://{name}"}
            assert (
                browser.post(search, json={"max_results": 1}, headers=headers).status_code == status
            )


def test_the_move_kept_everything_and_closed_the_old_store(suite, tmp_path):
    team, twin = suite.team, suite.twin
    for stream in ("live", "exp4/0"):
        assert team.answers.entries_after(stream, 0) == twin.answers.entries_after(stream, 0) != []
    assert team.documents.listings() == twin.documents.listings()
    with pytest.raises(CorefloopError, match="has moved"):
        suite.before.tokens.create("late")
    assert "append-only" in suite.stack.sql("DELETE FROM log").stderr
    for name in (".dvc/cache", "mlflow", "cache", "runs/exp4/seed-0/data"):
        shutil.rmtree(team.root / name)
    assert problems(team) == []
    assert Registry(team, "exp4").champion() == Registry(twin, "exp4").champion()


def test_a_move_never_writes_over_another_workspace(suite, tmp_path):
    other = copy_workspace(suite.twin.root, tmp_path / "other")
    settings = suite.team.team.model_dump(exclude_none=True)
    with pytest.raises(CorefloopError, match="has tables in it"):
        moving.move(other, settings)
    assert not moving.move(suite.team, settings)


def test_a_session_that_loses_a_worker_gives_the_embedded_results(suite):
    command = [BIN / "corefloop", "run", "exp0-qbc", "-w", suite.team.root]
    with (
        Client(suite.team.team.dask, set_as_default=False) as dask,
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run,
    ):
        eventually(lambda: run.poll() is not None or all(dask.processing().values()), pause=0.05)
        suite.stack.kill("dask-worker-1")
        assert run.poll() is None, run.stderr.read()
        errors = run.communicate(timeout=900)[1]
        assert run.returncode == 0, errors
        assert len(dask.nthreads()) == 1
    advance(suite.twin, "exp0-qbc")
    assert outcome(suite.team, "exp0-qbc") == outcome(suite.twin, "exp0-qbc")
    states = suite.stack.sql("SELECT DISTINCT name, state_type FROM task_run", "prefect").stdout
    assert "train_member" in states and "score_batch" in states


def test_replicas_never_lease_one_question_twice(suite):
    def ask(job):
        annotator, kind = job
        with client(suite, 3001 + annotator % 2, annotator) as replica:
            request = {"kind": kind, "count": 1 if kind == "passage" else 2}
            return ok(replica.post("/select", json=request))["queries"]

    for kind, place in (("passage", "passage"), ("pair", "proform")):
        with ThreadPoolExecutor(6) as pool:
            queries = [q for got in pool.map(ask, [(n, kind) for n in range(6)]) for q in got]
        places = [(q["document_id"], q[place]["start"], q[place]["end"]) for q in queries]
        assert len(set(places)) == len(places) >= 6
        suite.stack.sql("DELETE FROM leases")


def test_answers_through_the_gateway_train_the_embedded_model_in_a_work_pool(suite):
    suite.stack.up("gpu-worker")  # With no GPU, it trains on the CPU.
    suite.stack.start("set-up")  # As a second `docker compose up` does.
    eventually(lambda: suite.stack.is_ready("set-up"), seconds=900, pause=1)
    with client(suite) as gateway:
        for _ in range(2):
            [query] = ok(gateway.post("/select", json={"kind": "passage"}))["queries"]
            ok(gateway.post("/review", json=review_from_gold(suite.gold, query)))
        flow_run = ok(gateway.post("/retrain"))["flow_run"]
        suite.twin.answers.append("live", list(suite.team.answers.in_force("live").values())[1:])
        advance(suite.twin, "live")

        def has_ended():
            status = ok(gateway.get("/status"))
            assert status["problems"] == {}
            return status["retraining"] == "idle"

        eventually(has_ended, seconds=900, pause=1)
    assert outcome(suite.team, "live") == outcome(suite.twin, "live")
    assert Registry(suite.team, "live").version(2).tags["prefect_flow_run"] == flow_run
    pools = "SELECT p.name FROM flow_run r JOIN work_queue q ON q.id = r.work_queue_id "
    pools += "JOIN work_pool p ON p.id = q.work_pool_id"
    assert suite.stack.sql(pools, "prefect").stdout.split() == ["gpu"]
    Registry(suite.team, "live").promote(2)
    for port in (3001, 3002):
        with client(suite, port) as replica:
            eventually(lambda: ok(replica.get("/status"))["model"]["version"] == 2)
            assert ok(replica.get("/status"))["answers"] == 3


def test_predictions_and_a_grid_run_on_the_cluster(suite, sample, quick, tmp_path):
    texts = [document.unlabelled() for document in sample.splits["test"]]
    write_documents(texts, tmp_path / "in.jsonl")
    options = ("-o", tmp_path / "out.jsonl", "--experiment", "exp4", "-w", suite.team.root)
    corefloop("predict", tmp_path / "in.jsonl", *options, own_process=True)
    write_results(predicting.predict(suite.twin, texts, "exp4"), tmp_path / "twin.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == (tmp_path / "twin.jsonl").read_text()

    study = {"corpus": "sample", "settings": quick, "arms": {"exp4": {}}}
    (tmp_path / "params.yaml").write_text(yaml.safe_dump({"small": study}))
    (tmp_path / ".study").mkdir()
    servers = suite.team.team.model_dump(include={"dask", "prefect"})
    (tmp_path / ".study" / "team.yaml").write_text(yaml.safe_dump(servers))
    corefloop("study", "run", "small", cwd=tmp_path)
    [cell] = cells("small", read_studies(tmp_path / "params.yaml")["small"], tmp_path)
    sessions = read_record(tmp_path / "results", cell).run.sessions
    assert [s.epochs for s in sessions] == [epochs for _, epochs, *_ in outcome(suite.twin, "exp4")]
    assert not (tmp_path / ".study" / "small").exists()


def test_a_prefect_server_that_corefloop_starts_can_use_postgresql(suite, finished, tmp_path):
    suite.stack.sql("CREATE DATABASE own_prefect")
    workspace = copy_workspace(finished.root, tmp_path / "embedded")
    address = suite.team.team.database.rpartition("/")[0] + "/own_prefect"
    (workspace.root / "team.yaml").write_text(f"prefect_database: {address}")
    corefloop("run", "exp0", "--sessions", 0, "-w", workspace.root)
    states = suite.stack.sql("SELECT state_type FROM flow_run", "own_prefect").stdout
    assert states.split() == ["COMPLETED"]


def test_an_unreachable_mlflow_is_a_clear_error_that_loses_nothing(suite):
    suite.stack.sql("ALTER DATABASE mlflow ALLOW_CONNECTIONS false")
    try:
        with pytest.raises(CorefloopError, match=r"Cannot use MLflow's database.*run the command"):
            advance(suite.team, "exp1")
        assert any("MLflow" in problem for problem in problems(suite.team))
        with client(suite) as gateway:
            ok(gateway.post("/predict", json={"text": "She read it."}))
    finally:
        suite.stack.sql("ALTER DATABASE mlflow ALLOW_CONNECTIONS true")
    for workspace in (suite.team, suite.twin):
        advance(workspace, "exp1")
    assert outcome(suite.team, "exp1") == outcome(suite.twin, "exp1")


def test_a_backup_of_the_running_suite_restores_as_an_embedded_workspace(suite, tmp_path):
    backup.create_backup(suite.team, tmp_path / "backup.zip")
    restored = backup.restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    assert restored.team.database is None
    assert restored.answers.entries_after("live", 0) == suite.team.answers.entries_after("live", 0)
    assert problems(restored) == []
    services = [part for port in (3001, 3002) for part in ("--service", suite.stack.url(port))]
    said = corefloop("doctor", "--json", *services, "-w", suite.team.root, own_process=True)
    report = json.loads(said.stdout)
    assert {"Prefect", "Dask", "S3 storage"} <= {check["check"] for check in report["checks"]}


def test_an_erased_document_leaves_postgresql_the_bucket_and_prefect(suite, monkeypatch, tmp_path):
    team, stack, quote = suite.team, suite.stack, "It now marks “Zyxomund”, as in “… sold …”."
    add(team, [secret := tokenise("secret", "Zyxomund sold it, and she left.")])
    entity = (Span(0, 1), Span(5, 6))
    team.answers.append("live", [Review("secret", Span(0, len(secret)), (entity,))])
    monkeypatch.setattr("corefloop_pipelines.session.fitting.differences", lambda *_: [quote])
    advance(team, "live")
    login = tuple(stack.environment("set-up")["PREFECT_API_AUTH_STRING"].split(":"))
    with httpx.Client(
        base_url=team.team.prefect, auth=login, timeout=300, trust_env=False
    ) as prefect:
        ok(prefect.post("/artifacts/", json={"key": "live-seed-0", "data": quote}))

        def holders():
            stack.sql("CHECKPOINT")
            tables = Path(stack.sql("SHOW data_directory").stdout.strip(), "base")
            found = {"folder"} if traces(team.root, ["Zyxomund"]) else set()
            for name in ("corefloop", "mlflow"):
                oid = stack.sql(f"SELECT oid FROM pg_database WHERE datname = '{name}'").stdout
                files = (tables / oid.strip()).iterdir()
                found |= {name for file in files if b"Zyxomund" in file.read_bytes()}
            for folder in ("dvc", "mlflow"):
                storage.download(team.team, folder, copy := Path(tempfile.mkdtemp(dir=tmp_path)))
                held = any(b"Zyxomund" in content for content in pack(copy).values())
                found |= {f"bucket/{folder}"} if held else set()
            for kind in ("filter", "latest/filter"):
                held = "Zyxomund" in json.dumps(ok(prefect.post(f"/artifacts/{kind}")))
                found |= {"prefect"} if held else set()
            return found

        assert holders() >= {"folder", "corefloop", "bucket/dvc", "bucket/mlflow", "prefect"}
        erasing.erase(team, "secret", "lee")
        assert holders() == set()
    assert "Zyxomund" not in stack.sql("SELECT * FROM model_versions", "mlflow").stdout
    assert "append-only" in stack.sql("UPDATE log SET answer = NULL").stderr
    assert list(lineage_problems(team, "live")) == []


def test_an_older_mlflows_postgresql_database_is_backed_up_and_migrated(suite):
    for reader in ("mlflow", "worker", "service-1", "service-2"):
        suite.stack.kill(reader)
    revision = as_an_older_mlflow_left_it(suite.team.team.mlflow)
    assert Registry(suite.team, "exp4").champion() == Registry(suite.twin, "exp4").champion()
    kept = suite.stack.sql(f"SELECT * FROM before_{revision}.alembic_version", "mlflow")
    assert kept.stdout.split() == [revision]
