"""From a folder of raw text to a served model, with every tool running as `corefloop up` has it.

The model is the rule model, so which version is put in use does not turn on how a training goes.
"""

import json
import os
import sqlite3
import subprocess
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import psutil
import pytest
import yaml
from playwright.sync_api import expect
from prefect.client.orchestration import SyncPrefectClient

from browser import LAPTOP, chromium, chromium_path
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.probing import responds
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace.folder import Workspace
from helpers import (
    BIN,
    corefloop,
    eventually,
    free_port,
    ok,
    running,
    with_rule_model,
    without_starter,
)
from playback import playing_back
from texts import contracts, from_gold


@pytest.fixture(scope="module")
def up(tmp_path_factory, sample):
    folder, gold = tmp_path_factory.mktemp("team"), {d.id: d for d in contracts(sample)}
    (folder / "contracts").mkdir()
    for name, document in gold.items():
        (folder / "contracts" / f"{name}.txt").write_text(document.text)
    corefloop("init", "w", cwd=folder)
    corefloop("add", "contracts", "-w", "w", cwd=folder)
    workspace = without_starter(Workspace.open(folder / "w"))
    settings = {
        "schedule": {"queries_per_document": 6},
        "stopping": {"max_epochs": 2},
        "service": {"retrain_every": 30, "retrain_cron": "0 2 29 2 *"},
    }
    workspace.settings_file.write_text(yaml.safe_dump(settings))
    ports = {"--mlflow-port": free_port(), "--prefect-port": free_port()}
    flags = (part for pair in ports.items() for part in pair)
    # Under this setting, Prefect refuses a request for a session that is not its own client's.
    protected = {**with_rule_model(), "PREFECT_SERVER_API_CSRF_PROTECTION_ENABLED": "true"}
    protected["OPENAI_API_KEY"] = "sk-the-servers"
    port, early = free_port(), {}
    threading.Thread(target=retrain_at_once, args=(port, early), daemon=True).start()
    with running("up", workspace, *flags, port=port, env=protected) as service:
        eventually(lambda: ok(service.client.get("/status"))["retraining"] == "idle")
        family = service.family()
        api = f"http://127.0.0.1:{ports['--prefect-port']}/api"
        yield SimpleNamespace(
            workspace=workspace,
            gold=gold,
            client=service.client,
            family=family,
            api=api,
            early=early,
        )
        family += service.family()
    assert psutil.wait_procs(family, timeout=30)[1] == [], "Ctrl-C left processes behind"
    assert prefect(workspace, "exp4").returncode != 0, "A run was queued with nothing running"


def retrain_at_once(port, replies):
    """As soon as the service answers, which is long before `up` is ready."""
    url = f"http://127.0.0.1:{port}"
    eventually(lambda: responds(f"{url}/status"))
    with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
        replies.update(retrain=ok(client.post("/retrain")), status=ok(client.get("/status")))


def prefect(workspace, experiment, *options, flow="al-session"):
    command = [
        BIN / "prefect",
        "deployment",
        "run",
        f"{flow}/{experiment}",
        *options,
        "--watch",
        "--watch-interval",
        "1",
    ]
    environment = {**os.environ, "PREFECT_HOME": str(workspace.scratch("client"))}
    return subprocess.run(
        command, cwd=workspace.root, env=environment, capture_output=True, text=True, timeout=600
    )


@contextmanager
def prefect_busy(workspace, seconds=2):
    """While another connection writes to its database, Prefect refuses a new flow run with 503."""
    database = workspace.root / ".prefect" / "prefect.db"
    writer = sqlite3.connect(database, timeout=60, check_same_thread=False)
    writer.execute("BEGIN IMMEDIATE")
    done = threading.Timer(seconds, writer.close)
    done.start()
    yield
    done.join()


def serves(client, version):
    """Every one of these requests must succeed, whatever the service is in the middle of."""
    return ok(client.post("/predict", json={"text": "She read it."}))["model"]["version"] == version


def test_a_retraining_asked_for_while_up_is_starting_is_carried_out(up):
    assert up.early["status"]["retraining"] == "starting"
    assert "still starting" in up.early["retrain"]["note"]
    with SyncPrefectClient(up.api, httpx_settings={"trust_env": False}) as client:
        assert "NothingToDo" in [run.state_name for run in client.read_flow_runs()]


def test_answers_train_a_version_that_is_served_and_can_be_rolled_back(up, rule_model, tmp_path):
    client = up.client

    def next_answer():
        [query] = ok(client.post("/select", json={"annotator": "ana"}))["queries"]
        return from_gold(up.gold[query["document_id"]], query, "ana")

    assert ok(client.get("/status"))["measured_on"] == "10 dev documents (sample)"
    for _ in range(30):
        ok(client.post("/answer", json=next_answer()))
    from_the_old_model = next_answer()
    eventually(lambda: serves(client, 2))
    assert chosen_run(up.workspace, "live").sessions[1].measures["queries"] == 30
    ok(client.post("/answer", json=from_the_old_model))

    assert ok(client.post("/versions/1/use"))["former"] == 2
    eventually(lambda: serves(client, 1))
    with prefect_busy(up.workspace):
        flow_run = ok(client.post("/retrain"))["flow_run"]
    eventually(lambda: serves(client, 3))
    tags = Registry(up.workspace, "live").version(3).tags
    assert (tags["parent_version"], tags["prefect_flow_run"]) == ("1", flow_run)
    eventually(lambda: ok(client.get("/status"))["retraining"] == "idle")

    corefloop("export", "--with-guesses", "-o", tmp_path / "out.jsonl", "-w", up.workspace.root)
    records = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    for record in records:
        gold = [[span.inclusive for span in c] for c in up.gold[record["doc_key"]].clusters]
        assert all(cluster in gold for cluster in record["confirmed_clusters"])
    assert any([] != r["confirmed_clusters"] != r["clusters"] for r in records)


def test_a_deployment_advances_an_experiment_and_mlflow_shows_it(up):
    result = prefect(up.workspace, "exp4")
    assert result.returncode == 0, result.stdout + result.stderr
    status = json.loads(corefloop("status", "--json", "-w", up.workspace.root).stdout)
    assert [session["session"] for session in status["experiments"]["exp4"]["sessions"]] == [0, 1]
    with httpx.Client(base_url=ok(up.client.get("/status"))["mlflow"], trust_env=False) as mlflow:
        found = ok(mlflow.get("/api/2.0/mlflow/model-versions/get?name=exp4&version=2"))
        run = ok(
            mlflow.get(
                "/api/2.0/mlflow/runs/get", params={"run_id": found["model_version"]["run_id"]}
            )
        )
    assert run["run"]["info"]["run_name"] == "session 1"
    assert ok(up.client.get("/status"))["model"]["name"] == "live"


def test_prefect_names_its_runs_and_has_their_summaries(up):
    assert prefect(up.workspace, "live").returncode == 0
    with SyncPrefectClient(up.api, httpx_settings={"trust_env": False}) as client:
        states = {run.name: run.state_name for run in client.read_flow_runs()}
        summaries = {artifact.description: artifact.data for artifact in client.read_artifacts()}
        [nightly] = client.read_deployment_by_name("al-session/live").schedules
        logged = [line.message for line in client.read_logs()]
    assert states["live seed 0, session 1"] == states["exp4 seed 0, session 0 to 1"] == "Completed"
    assert states["live, nothing to do"] == "NothingToDo"
    summary = summaries["live seed 0, session 1"]
    assert "30 by ana" in summary
    assert f"]({ok(up.client.get('/status'))['mlflow']}/#/models/live/versions/2)" in summary
    assert nightly.schedule.cron == "0 2 29 2 *"
    assert any("checks passed" in line for line in logged)


def test_deleting_a_flow_run_does_not_block_retraining(up):
    first = ok(up.client.post("/retrain"))["flow_run"]
    with SyncPrefectClient(up.api, httpx_settings={"trust_env": False}) as client:
        client.delete_flow_run(first)
    eventually(lambda: ok(up.client.get("/status"))["retraining"] == "idle")
    assert ok(up.client.post("/retrain"))["flow_run"] != first
    eventually(lambda: ok(up.client.get("/status"))["retraining"] == "idle")
    assert ok(up.client.get("/status"))["problems"] == {}


@pytest.mark.skipif(not chromium_path(), reason="Chromium is not installed")
def test_an_auditor_and_a_front_ends_author_need_only_click(up):
    mlflow, outside = ok(up.client.get("/status"))["mlflow"], []

    def keep_inside(route):
        if route.request.url.startswith("http://127.0.0.1:"):
            return route.continue_()
        outside.append(route.request.url)
        return route.abort()

    with chromium() as browser:
        context = browser.new_context(viewport=LAPTOP)
        context.route("**/*", keep_inside)
        page = context.new_page()
        page.goto(f"{mlflow}/#/experiments")
        page.get_by_role("link", name="live", exact=True).click()
        expect(page.get_by_role("link", name="live seed 0")).to_be_visible()
        page.goto(f"{mlflow}/#/models/live/versions/2")
        with page.expect_popup() as opened:
            page.get_by_role("link", name="checks passed").click()
        expect(opened.value.frame_locator("iframe").locator("h1")).to_contain_text("passed")

        page.goto(f"{up.client.base_url}/docs")
        page.locator(".opblock-summary-path[data-path='/predict']").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"clusters"')
    assert outside == []


def test_every_server_listens_on_loopback_alone(up):
    listening = [
        c for p in up.family if p.is_running() for c in p.net_connections() if c.status == "LISTEN"
    ]
    assert len({connection.laddr.port for connection in listening}) >= 3
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


def test_a_second_up_is_refused(up):
    second = corefloop("up", "-w", up.workspace.root, succeeds=False, own_process=True)
    assert "is running" in second.stderr


def test_a_deployment_sets_a_language_model_to_work_without_the_servers_key(up):
    with playing_back(up.gold.values()) as server:
        options = ("-p", f"url={server.url}", "-p", "model=big", "-p", "passages=1")
        result = prefect(up.workspace, "live", *options, flow="annotate")
    assert result.returncode == 0, result.stdout + result.stderr
    assert [headers.get("authorization") for headers in server.headers] == [None]
    assert ok(up.client.get("/language-model"))["accuracy"]["passages"] == 1
