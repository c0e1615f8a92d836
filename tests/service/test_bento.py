"""A self-contained bento, served from its own files with no workspace and no encoder's cache."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
import venv

import bentoml
import httpx
import pytest

from helpers import corefloop, eventually, free_port, ok

pytestmark = pytest.mark.environment

TEXT = "Mara Quill signed the lease. She read it twice."


@pytest.fixture(scope="module")
def standalone(trained_workspace, tmp_path_factory):
    """Its environment borrows the dependencies of this one, but not corefloop."""
    folder, port = tmp_path_factory.mktemp("bento"), free_port()
    environment = {**os.environ, "BENTOML_HOME": str(folder), "BENTOML_DO_NOT_TRACK": "true"}
    said = corefloop("bento", "--version", 1, "-w", trained_workspace, env=environment).stdout
    venv.create(folder / "env")
    site = folder / f"env/lib/python3.{sys.version_info.minor}/site-packages"
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    environment |= {"HF_HOME": str(folder / "none"), "HF_HUB_OFFLINE": "1", "PYTHONPATH": ""}
    command = [folder / "env/bin/python", "-m", "bentoml", "serve", re.search(r"\S+:\S+", said)[0]]
    with (
        subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)],
            cwd=folder,
            env=environment | {"COREFLOOP_TOKEN": "secret"},
        ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):

        def is_ready():
            assert process.poll() is None
            try:
                return client.get("/readyz").is_success
            except httpx.TransportError:
                return False

        try:
            eventually(is_ready)
            client.headers["Authorization"] = "Bearer secret"
            yield client
        finally:
            process.send_signal(signal.SIGINT)


def test_it_predicts_by_route_and_by_bentomls_client(standalone):
    reply = ok(standalone.post("/predict", json={"text": TEXT}))
    assert reply["model"] == {"name": "live", "version": 1}
    assert [m["text"] for m in reply["documents"][0]["clusters"][0]] == ["Mara Quill", "She"]
    with bentoml.SyncHTTPClient(str(standalone.base_url), token="secret") as client:
        assert client.predict(text=TEXT) == reply


@pytest.mark.parametrize("kind", ["pair", "passage"])
def test_it_selects_on_the_document_sent(standalone, sample, kind):
    document = {"text": sample.splits["test"][0].text}
    assert ok(standalone.post("/select", json={"document": document, "kind": kind}))["queries"]
    assert "no pool" in standalone.post("/select", json={"annotator": "ana"}).json()["error"]


def test_it_needs_its_token(standalone):
    for route in ("/predict", "/api/predict", "/select"):
        reply = standalone.post(route, json={}, headers={"Authorization": "Bearer other"})
        assert reply.status_code == 401


def test_an_unknown_version_is_refused(trained_workspace):
    assert "9" in corefloop("bento", "--version", 9, "-w", trained_workspace, succeeds=False).stderr
