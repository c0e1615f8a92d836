"""What a release stored opens whole, and work goes on in it."""

import json
import shutil
from pathlib import Path

import pytest
from sqlalchemy import select

from corefloop.annotation.answers import Verdict
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin.backup import restore_backup
from corefloop_pipelines.admin.predicting import predict
from corefloop_pipelines.integrations.mlflow.tracking_store import connect, tracking_uri
from corefloop_pipelines.store.schema import log
from corefloop_pipelines.workspace.folder import FORMAT, Workspace
from helpers import (
    advance,
    corefloop,
    ok,
    problems,
    running,
    schema_changes,
)

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/expected.json"))
TEXT = "Mara Quill signed the lease. She read it twice, and she kept the lease."


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text())


@pytest.fixture
def stored(release, tmp_path):
    shutil.unpack_archive(release / "workspace.tar.xz", tmp_path, filter="data")
    return Workspace.open(tmp_path / "workspace")


def answer_records(workspace):
    """The rows of the answers in force, once each is seen to be read as its row says."""
    in_force = workspace.answers.in_force("live")
    with workspace.database.reading() as connection:
        rows = dict(connection.execute(select(log.c.id, log.c.answer)).all())
    for number, answer in in_force.items():
        row, read = rows[number], json.loads(json.dumps(answer.to_record()))
        if row["kind"] == "review":
            clusters = [[span.inclusive for span in group] for group in answer.groups]
            read |= {"kind": "review", "clusters": clusters, "anchored": answer.anchored}
        assert {key: read[key] for key in row} == row
    return {str(number): rows[number] for number in in_force}


def test_answers_tokens_and_runs_are_as_the_release_read_them(stored, expected):
    assert json.dumps(answer_records(stored)) == json.dumps(expected["answers"])  # In order too.
    assert stored.tokens.owner(expected["token"]) == "ana"
    assert json.loads(corefloop("status", "--json", "-w", stored.root).stdout) == expected["status"]
    assert schema_changes(stored) == []
    assert problems(stored) == []


def test_the_service_shows_its_documents_and_contradictions_and_asks_on(stored, expected):
    with running("serve", stored) as service:
        assert service.client.get("/contradictions").status_code == 401
        service.client.headers["Authorization"] = f"Bearer {expected['token']}"
        for name, document in expected["documents"].items():
            shown = ok(service.client.get(f"/documents/{name}"))
            assert {key: shown[key] for key in document} == document
        assert ok(service.client.get("/contradictions")) == expected["contradictions"]
        for kind in ("pair", "passage"):  # As one person: another's lease would hold the text.
            asked = ok(service.client.post("/select", json={"annotator": "ana", "kind": kind}))
            assert asked["queries"]


def test_its_runs_go_on_where_they_were(stored):
    assert advance(stored, "live") == []  # It has learned from these very answers already.
    assert advance(stored, "best") == ["session 1"]


def test_mlflow_loads_its_model_with_the_code_stored_beside_it(stored):
    import mlflow

    connect(stored)
    mlflow.set_tracking_uri(tracking_uri(stored))
    mlflow.set_registry_uri(tracking_uri(stored))
    [clusters] = mlflow.pyfunc.load_model("models:/live@champion").predict([TEXT])
    document = predict(stored, [tokenise("text", TEXT)], "live")[0].document
    assert [[(m["start"], m["end"]) for m in c] for c in clusters] == [
        list(map(document.characters, cluster)) for cluster in document.clusters
    ]


def test_its_backup_is_restored_whole_and_trains(release, expected, tmp_path):
    restored = restore_backup(release / "backup.zip", tmp_path / "restored")
    assert answer_records(restored) == expected["answers"]
    assert restored.tokens.owner(expected["token"]) == "ana"
    assert problems(restored) == []
    assert advance(restored, "live") == ["session 1"]


def test_a_workspace_of_format_1_opens_whole_and_goes_on(tmp_path, sample):
    """Release 0.1.0 made the archive from six of the sample's documents, with a small network."""
    shutil.unpack_archive(HERE / "format-1.tar.xz", tmp_path, filter="data")
    workspace = Workspace.open(tmp_path / "workspace")
    assert json.loads((workspace.root / "workspace.json").read_text())["format"] == FORMAT
    pair, review = workspace.answers.in_force("live").values()
    assert (pair.verdict, review.is_review, review.based_on) == (Verdict.YES, True, None)
    assert len(workspace.answers.entries_after("live", 0)) == 4  # One more, and its retraction.
    assert workspace.tokens.annotators() == ["ana"]
    assert schema_changes(workspace) == []
    assert problems(workspace) == []
    assert predict(workspace, sample.splits["test"][:1], None)[0].document.clusters is not None
    assert advance(workspace, "exp4", sessions=None) == ["session 2", "final"]
    assert advance(workspace, "best") == ["session 0", "session 1"]
    assert advance(workspace, "live") == ["session 1"]
    assert problems(workspace) == []
