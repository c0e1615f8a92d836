"""The steps of docs/label-studio.md, with the real Label Studio. `make test-label-studio` runs it.

The tests share one project, and run in order. Nothing leaves this machine.
"""

import os
import subprocess
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from browser import LAPTOP, chromium
from corefloop_pipelines.integrations.probing import responds
from helpers import CHECKOUT, corefloop, eventually, free_port, ok, running
from stack import TETHER

LOGIN = {"email": "lee@example.com", "password": "a long password"}
SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "ML_BLOCK_LOCAL_IP": "false",
    "SSRF_PROTECTION_ENABLED": "false",
    "NO_PROXY": "127.0.0.1",
}
TEXTS = [f"Mara Quill signed lease {number}. She read it twice." for number in range(1001)]


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A client that is logged in."""
    folder, port = tmp_path_factory.mktemp("studio"), free_port()
    command = [CHECKOUT / ".venv-label-studio/bin/label-studio", "start", "--no-browser"]
    command += ["--internal-host", "127.0.0.1", "--port", str(port), "--data-dir", folder]
    command += ["--username", LOGIN["email"], "--password", LOGIN["password"]]
    homes = {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [*TETHER, *command],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=folder,
            env=os.environ | SETTINGS | homes,
        ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=900, trust_env=False) as client,
    ):
        health = str(client.base_url.join("/health"))
        eventually(lambda: process.poll() is not None or responds(health), seconds=900)
        assert process.poll() is None, (folder / "log").read_text()
        client.get("/user/login/")
        form = {**LOGIN, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/user/login/", data=form).is_redirect
        yield client


@pytest.fixture(scope="module")
def loop(studio, team):
    workspace = team([])
    token = workspace.tokens.create("studio", "lead")
    with ExitStack() as stack:
        ports = ("--mlflow-port", free_port(), "--prefect-port", free_port())
        service = stack.enter_context(running("up", workspace, *ports))
        service.client.headers["Authorization"] = f"Bearer {token}"
        service.client.headers["Connection"] = "close"  # A busy server may drop an idle one.
        config = service.client.get("/label-studio/config.xml").text
        project = ok(
            studio.post("/api/projects/", json={"title": "Leases", "label_config": config})
        )
        tasks = [{"text": text} for text in [*TEXTS, "Its text is taken out below."]]
        path = f"/api/projects/{project['id']}/import?return_task_ids=true"
        ids = sorted(ok(studio.post(path, json=tasks))["task_ids"])
        ok(studio.patch(f"/api/tasks/{ids[-1]}/", json={"data": {"text": ["A", "list"]}}))
        model = {"project": project["id"], "url": f"{service.url}/label-studio", "title": "Ours"}
        login = {"auth_method": "BASIC_AUTH", "basic_auth_user": "any", "basic_auth_pass": token}
        yield SimpleNamespace(
            service=service,
            stop=stack.close,
            workspace=workspace,
            token=token,
            project=project["id"],
            tasks=ids,
            model=ok(studio.post("/api/ml/", json=model | login))["id"],
            key=ok(studio.post("/api/token/"))["token"],
        )


def act(studio, loop, action, tasks=None):
    chosen = {"all": False, "included": tasks} if tasks else {"all": True, "excluded": []}
    query = {"id": action, "project": loop.project}
    return ok(studio.post("/api/dm/actions", params=query, json={"selectedItems": chosen}))


def marking(number, words):
    start = TEXTS[number].index(words)
    value = {"start": start, "end": start + len(words), "text": words, "labels": ["Mention"]}
    region = {"id": "a", "from_name": "mention", "to_name": "text", "type": "labels"}
    return {"result": [{**region, "value": value}], "lead_time": 3}


def annotate(studio, loop, number, words="Mara Quill"):
    path = f"/api/tasks/{loop.tasks[number]}/annotations/"
    return ok(studio.post(path, json=marking(number, words)))["id"]


def labels(loop):
    """The mentions in force, by the number of their text."""
    found = {}
    for answer in loop.workspace.answers.in_force("live").values():
        document = loop.workspace.documents.unlabelled(answer.document_id)
        assert answer.annotator == "studio/user-1"
        words = [[document.words(span) for span in group] for group in answer.groups]
        found.setdefault(TEXTS.index(document.text), []).extend(words)
    return found


def problems(loop):
    return " ".join(ok(loop.service.client.get("/status"))["problems"].values())


def catch_up(studio, loop, *options, key=None, succeeds=True):
    address = studio.base_url.join(f"/projects/{loop.project}/data?tab=1")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LABEL_STUDIO_API_KEY", key or loop.key)
        words = ("label-studio", "catch-up", address, *options, "-w", loop.workspace.root)
        said = corefloop(*words, succeeds=succeeds)
    return said.stdout + said.stderr


def test_every_task_with_a_text_gets_a_prediction(studio, loop):
    def predicted():
        return ok(studio.get(f"/api/projects/{loop.project}/"))["total_predictions_number"]

    # A slow machine has to ask again, as the docs say.
    eventually(lambda: act(studio, loop, "retrieve_tasks_predictions") and predicted() == 1001, 900)
    assert f"None for task {loop.tasks[-1]}. " in problems(loop)


def test_work_refused_for_want_of_the_header_is_reported_and_caught_up(studio, loop):
    annotate(studio, loop, 0)
    eventually(lambda: "catch-up" in problems(loop))
    assert labels(loop) == {}
    [webhook] = ok(studio.get("/api/webhooks/", params={"project": loop.project}))
    headers = {"headers": {"Authorization": f"Bearer {loop.token}"}}
    ok(studio.patch(f"/api/webhooks/{webhook['id']}/", json=headers))
    assert "--as NAME" in catch_up(studio, loop, succeeds=False)
    assert "refuses the token" in catch_up(studio, loop, key="wrong", succeeds=False)
    assert "recorded: 1." in catch_up(studio, loop, "--as", "studio")
    assert labels(loop) == {0: [["Mara Quill"]]}
    eventually(lambda: "catch-up" not in problems(loop))


def test_a_prediction_submitted_in_the_browser_becomes_a_review(studio, loop):
    def keep_here(route):
        """The page asks other hosts for fonts, and has its server fetch tips."""
        url = urlsplit(route.request.url)
        is_ours = url.netloc == studio.base_url.netloc.decode() and "heidi" not in url.path
        route.continue_() if is_ours else route.abort()

    with chromium() as browser:
        context, site = browser.new_context(viewport=LAPTOP), str(studio.base_url)
        context.add_cookies(
            [{"name": n, "value": v, "url": site} for n, v in studio.cookies.items()]
        )
        context.route("**", keep_here)
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(str(studio.base_url.join(f"/projects/{loop.project}/data?task={loop.tasks[1]}")))
        page.locator(".htx-highlight").first.wait_for()
        page.get_by_role("button", name="Submit").first.click()
        eventually(lambda: page.wait_for_timeout(100) or 1 in labels(loop))
    assert ["Mara Quill", "She"] in labels(loop)[1]


def test_annotations_made_while_the_service_stalls_arrive(studio, loop):
    family = loop.service.family()
    try:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        for number in (2, 3, 4):  # Label Studio gives up on each webhook before it replies.
            annotate(studio, loop, number)
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.resume()
    eventually(lambda: {2, 3, 4} <= labels(loop).keys())


def test_start_training_puts_a_new_version_behind_the_predictions(studio, loop):
    studio.post(f"/api/ml/{loop.model}/train", json={}).raise_for_status()
    eventually(lambda: ok(loop.service.client.get("/status"))["model"]["version"] == 2, 900)
    act(studio, loop, "retrieve_tasks_predictions", [loop.tasks[9]])
    found = ok(studio.get("/api/predictions/", params={"task": loop.tasks[9]}))
    assert {prediction["model_version"] for prediction in found} == {"live-1", "live-2"}


def test_what_happens_while_the_service_is_down_is_caught_up(studio, loop):
    changed, deleted, _ = (annotate(studio, loop, number) for number in (5, 6, 7))
    before = eventually(lambda: {5, 6, 7} <= labels(loop).keys() and labels(loop))
    loop.stop()
    ok(studio.patch(f"/api/annotations/{changed}/", json=marking(5, "She")))
    studio.delete(f"/api/annotations/{deleted}/").raise_for_status()
    studio.delete(f"/api/tasks/{loop.tasks[7]}/").raise_for_status()
    act(studio, loop, "predictions_to_annotations", [loop.tasks[8]])
    assert ok(studio.get(f"/api/tasks/{loop.tasks[8]}/annotations/"))
    annotate(studio, loop, 1000)
    assert "recorded: 2. Withdrawn: 1. Refused: 0." in catch_up(studio, loop)
    del before[6]
    assert labels(loop) == {**before, 5: [["She"]], 1000: [["Mara Quill"]]}
    assert "recorded: 0. Withdrawn: 0. Refused: 0." in catch_up(studio, loop)
