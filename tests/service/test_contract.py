import json
import os
import re
import shutil
import subprocess

import pytest

from helpers import BIN, CHECKOUT, ok


@pytest.mark.skipif(
    not all(map(shutil.which, ["curl", "jq"])), reason="The examples need curl and jq"
)
def test_the_examples_in_the_docs_run(rule_served, tmp_path):
    served = rule_served
    page = (CHECKOUT / "docs/http.md").read_text()
    commands = re.findall(r"^\$ (.*(?:\n .*)*)", page, re.MULTILINE)
    assert len(commands) > 6
    script = "\n".join(commands).replace("http://127.0.0.1:3000", served.url)
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr + result.stdout
    assert '["Mara Quill","She"]' in result.stdout
    assert len(served.workspace.answers.entries_after("live", 0)) >= 3


def test_the_openapi_examples_are_sound(client):
    schemas = ok(client.get("/docs.json"))["components"]["schemas"]
    for route, name in (("/predict", "PredictIn"), ("/select", "SelectIn")):
        for example in schemas[name]["examples"]:
            ok(client.post(route, json=example))


def test_schemathesis_finds_no_server_error(served, client, tmp_path):
    """Real ids are mixed in, so that it gets past the first check of each route."""
    [query] = ok(client.post("/select", json={"annotator": "ana"}))["queries"]
    spec = ok(client.get("/openapi.json"))
    schemas = spec["components"]["schemas"]
    for schema, field, real in (
        ("AnswerIn", "query_id", query["id"]),
        *(
            (name, "document_id", query["document_id"])
            for name in ("ReviewIn", "SaveIn", "LeaseIn")
        ),
    ):
        schemas[schema]["properties"][field] = {"anyOf": [{"const": real}, {"type": "string"}]}
    spec["paths"].pop("/language-model", None)  # It would send text to a made-up address.
    (tmp_path / "spec.json").write_text(json.dumps(spec))
    command = [BIN / "schemathesis", "run", "spec.json", "--url", served.url, "--seed", "0"]
    options = [
        "--checks",
        "not_a_server_error",
        "--max-examples",
        "60",
        "--phases",
        "examples,coverage,fuzzing",
        "--generation-database",  # With one, a third of the time goes on examples to keep in it.
        "none",
    ]
    environment = {**os.environ, "NO_PROXY": "127.0.0.1"}
    result = subprocess.run(
        [*command, *options], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout
    assert int(re.search(r"(\d+) generated", result.stdout)[1]) > 500
