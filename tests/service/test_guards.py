import json
import re

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from corefloop_services.app.reception import Reception
from corefloop_services.schemas import limits
from corefloop_services.standalone.guard import BentoGuard
from helpers import corefloop, free_port, ok, running, serving

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def served(team):
    """The command itself, since it chooses the address and the server."""
    with running("serve", team(allowed_hosts=["team.example"])) as service:
        yield service


def refusal(reply):
    return reply.status_code, reply.json()["error"]


def test_it_listens_on_loopback_alone(served):
    listening = [c for p in served.family() for c in p.net_connections() if c.status == "LISTEN"]
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("headers", "status", "cause"),
    [
        ({**JSON, "host": "elsewhere.example"}, 403, "allowed_hosts"),
        ({**JSON, "origin": "http://elsewhere.example"}, 403, "allowed_origins"),
        ({**JSON, "origin": "null"}, 403, "allowed_origins"),
        ({**JSON, "host": "team.example"}, 401, "needs a token"),
        ({**JSON, "x-forwarded-for": "192.0.2.1"}, 401, "needs a token"),
        ({"content-type": "text/plain"}, 415, "application/json"),
    ],
)
def test_host_origin_and_content_type_are_checked(client, headers, status, cause):
    code, error = refusal(client.post("/predict", content='{"text": ""}', headers=headers))
    assert code == status
    assert cause in error


def test_too_much_is_refused_with_413(client):
    large = json.dumps({"text": " " * limits.BODY_BYTES}).encode()
    chunks = (large[at : at + 2**20] for at in range(0, len(large), 2**20))
    for body in (
        large,
        chunks,
        json.dumps({"text": "a " * (limits.TOKENS + 1)}),
        json.dumps({"documents": [{"text": ""}] * (limits.DOCUMENTS + 1)}),
    ):
        assert refusal(client.post("/predict", content=body, headers=JSON))[0] == 413


@pytest.mark.parametrize(
    "body",
    [
        "",
        "{",
        "[]",
        "{}",
        '{"text": 3}',
        '{"text": "\\ud83d"}',
        '{"documents": [{}]}',
        '{"documents": [{"sentences": [[]]}]}',
        "[" * 100_000,
        b"\xff",
    ],
    ids=range(10),
)
def test_a_malformed_body_gets_a_message(client, body):
    ours, bentomls = (
        client.post(route, content=body, headers=JSON) for route in ("/predict", "/api/predict")
    )
    assert refusal(ours)[0] in (400, 422)
    assert (bentomls.status_code, bentomls.json()) == (ours.status_code, ours.json())


def test_unknown_routes_and_methods_get_a_message(client):
    assert refusal(client.get("/nothing"))[0] == refusal(client.get("/page/nothing"))[0] == 404
    for path in ("/predict", "/api/predict"):
        assert refusal(client.get(path))[0] == 405
    assert refusal(client.post("/readyz"))[0] == 405


def test_metrics_are_kept_by_route_and_not_by_path(client):
    def measured(name):
        for start in ("/", "/documents/", "/answers/", "/page/", "/static_content/", "/api/"):
            client.get(start + name)
            client.get(start + name, headers={"authorization": "Bearer wrong"})
        return client.get("/metrics").text

    first, second = measured("one"), measured("secret-name")
    assert len(second.splitlines()) == len(first.splitlines())
    assert "secret-name" not in second
    assert 'endpoint="/documents/{document_id}",http_response_code="404"' in second


@pytest.mark.parametrize(
    ("environment", "address", "headers", "status"),
    [
        ({}, "127.0.0.1", {}, 200),
        ({}, "::ffff:127.0.0.1", {}, 200),
        ({}, "192.0.2.1", {}, 403),
        ({}, "127.0.0.1", {"host": "elsewhere.example"}, 403),
        ({}, "127.0.0.1", {"forwarded": "for=192.0.2.1"}, 403),
        ({"COREFLOOP_TOKEN": "", "COREFLOOP_OPEN": "false"}, "192.0.2.1", {}, 403),
        ({"COREFLOOP_OPEN": "true"}, "192.0.2.1", {}, 200),
        ({"COREFLOOP_TOKEN": "s", "COREFLOOP_OPEN": "true"}, "127.0.0.1", {}, 401),
        ({"COREFLOOP_TOKEN": "s\n"}, "192.0.2.1", {"authorization": "Bearer s"}, 200),
    ],
)
def test_a_bento_answers_other_machines_only_with_a_token_or_when_open(
    monkeypatch, environment, address, headers, status
):
    """The client calls the application directly, and only claims to have that address."""
    for name, value in {"COREFLOOP_TOKEN": "", "COREFLOOP_OPEN": "", **environment}.items():
        monkeypatch.setenv(name, value)
    routes = [Route(path, JSONResponse({})) for path in ("/predict", "/readyz")]
    app = Reception(BentoGuard(Starlette(routes=routes)), routes)
    caller = TestClient(app, "http://127.0.0.1", client=(address, 1), headers=headers)
    assert [caller.get(route.path).status_code for route in routes] == [status, 200]


def test_another_address_is_not_served_without_tokens(trained_workspace):
    arguments = ("serve", "-w", trained_workspace, "--host", "0.0.0.0", "--port", free_port())
    assert "corefloop token create" in corefloop(*arguments, succeeds=False).stderr


def test_the_token_decides_who_the_annotator_is(team):
    workspace = team(allowed_origins=["https://front.example"])
    tokens = {
        n: corefloop("token", "create", n, "-w", workspace.root).stdout.strip()
        for n in ("ana", "bo")
    }
    ana, bo = ({"authorization": f"Bearer {token}"} for token in tokens.values())
    assert not any(tokens["ana"].encode() in f.read_bytes() for f in workspace.root.glob("*.db*"))
    with serving(workspace) as service:
        client = service.client
        routes = ok(client.get("/docs.json"))["paths"]
        are_open = {
            path
            for path, methods in routes.items()
            for method in methods
            if client.request(method, re.sub("{.*?}", "1", path) + "?annotator=ana").status_code
            != 401
        }
        assert are_open == {"/healthz", "/livez", "/readyz"} and "/export" in routes
        assert client.get("/").is_success
        assert (
            ok(client.get("/status", auth=httpx.BasicAuth("any", tokens["bo"])))["annotator"]
            == "bo"
        )
        reply = client.post("/select", json={}, headers={**ana, "origin": "https://front.example"})
        assert reply.headers["access-control-allow-origin"] == "https://front.example"

        body = {"query_id": ok(reply)["queries"][0]["id"], "annotator": "bo", "verdict": "no"}
        number = ok(client.post("/answer", json=body, headers=ana))["answer_id"]
        assert workspace.answers.answer("live", number).annotator == "ana"
        assert refusal(client.delete(f"/answers/{number}", headers=bo))[0] == 403
        corefloop("token", "revoke", "ana", "-w", workspace.root)
        assert refusal(client.get("/status", headers=ana))[0] == 401
        assert "nobody can" in corefloop("token", "revoke", "bo", "-w", workspace.root).stderr
        assert {client.get("/status", headers=h).status_code for h in ({}, ana, bo)} == {401}
        assert corefloop("token", "list", "-w", workspace.root).stdout == ""
        corefloop("token", "clear", "--yes", "-w", workspace.root)
        assert [client.get("/status", headers=h).status_code for h in ({}, ana)] == [200, 401]
