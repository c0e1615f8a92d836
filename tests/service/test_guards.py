import json

import httpx
import pytest

from corefloop_services.schemas import limits
from helpers import corefloop, free_port, ok, running, serving

JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def served(team):
    """The command itself, since it chooses the address and the server."""
    with running("serve", team()) as service:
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
    assert refusal(client.post("/predict", content=body, headers=JSON))[0] in (400, 422)


def test_unknown_routes_and_methods_get_a_message(client):
    assert refusal(client.get("/nothing"))[0] == refusal(client.get("/page/nothing"))[0] == 404
    assert refusal(client.get("/predict"))[0] == 405


def test_another_address_is_not_served_without_tokens(trained_workspace):
    arguments = ("serve", "-w", trained_workspace, "--host", "0.0.0.0", "--port", free_port())
    assert "corefloop token create" in corefloop(*arguments, succeeds=False).stderr


def test_the_token_decides_who_the_annotator_is(team):
    workspace = team(require_tokens=True, allowed_origins=["https://front.example"])
    tokens = {
        n: corefloop("token", "create", n, "-w", workspace.root).stdout.strip()
        for n in ("ana", "bo")
    }
    ana, bo = ({"authorization": f"Bearer {token}"} for token in tokens.values())
    assert not any(tokens["ana"].encode() in f.read_bytes() for f in workspace.root.glob("*.db*"))
    with serving(workspace) as service:
        client = service.client
        for path in ("/status", "/documents", "/documents/own-0", "/export", "/metrics"):
            assert refusal(client.get(path))[0] == 401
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
