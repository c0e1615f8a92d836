import json
import shutil

import mlflow
import pytest

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.admin import outputs
from corefloop_pipelines.admin.exporting import labelled_corpus
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.mlflow.tracking_store import tracking_uri
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.session import fitting
from corefloop_pipelines.workspace.folder import Workspace
from helpers import advance, copy_workspace, corefloop

pytestmark = pytest.mark.slow

MEASURES = {
    "dev_f1",
    "success_rate",
    "labels_per_query",
    "new_links",
    "correct_labels",
    "conflicts",
    "spans_edited",
    "labelled_f1",
    "annotator_hours",
    "epoch_dev_f1",
}


def test_a_run_has_a_nested_run_and_a_version_for_each_session(finished):
    registry, run = Registry(finished, "exp4"), chosen_run(finished, "exp4")
    versions = [registry.version(session.model_version) for session in run.sessions]
    assert [v.tags["session"] for v in versions] == ["0", "1", "2", "final"]
    assert [v.tags["parent_version"] for v in versions] == ["none", "1", "2", "3"]
    assert [v.tags["data_hash"] for v in versions] == [s.data_hash for s in run.sessions]
    assert json.loads(versions[1].tags["settings"])["protocol"]["label_all"]
    assert (versions[1].tags["seed"], versions[1].tags["device"]) == ("0", "cpu")
    logged = [registry.client.get_run(version.run_id) for version in versions]
    assert len({one.data.tags["mlflow.parentRunId"] for one in logged}) == 1
    assert {one.info.status for one in logged} == {"FINISHED"}
    assert logged[1].data.metrics.keys() >= MEASURES
    assert logged[1].inputs.dataset_inputs[0].dataset.digest == run.sessions[1].data_hash
    assert ["test_f1" in one.data.metrics for one in logged] == [False, False, False, True]


def test_the_champion_is_the_latest_of_the_best_on_dev(finished):
    sessions = chosen_run(finished, "exp4").sessions
    best = max(sessions, key=lambda session: (session.measures["dev_f1"], session.number))
    assert Registry(finished, "exp4").champion() == best.model_version


def test_restore_gives_exactly_what_each_version_was_trained_on(workspace, tmp_path, monkeypatch):
    seen, train = [], fitting.train
    monkeypatch.setattr(
        fitting, "train", lambda *given: seen.append(given[0].examples) or train(*given)
    )
    advance(workspace, "exp4", sessions=2)
    log = list(workspace.answers.in_force("exp4/0").values())
    for version, answers in ((1, 0), (2, 40)):
        folder = tmp_path / str(version)
        corefloop("restore", "exp4", version, "-o", folder, "-w", workspace.root)
        assert labelled_set.read_examples(folder) == seen[version - 1]
        assert labelled_set.read_answers(folder) == log[:answers]
    constraints = labelled_set.read_records(folder / labelled_set.CONSTRAINTS)
    assert [record["doc_key"] for record in constraints] == [e.document.id for e in seen[1][20:]]


def test_a_damaged_snapshot_is_refused(finished, tmp_path):
    workspace = copy_workspace(finished.root, tmp_path / "copy")
    largest = max(
        (workspace.root / ".dvc/cache/files").glob("*/*/*"), key=lambda p: p.stat().st_size
    )
    largest.chmod(0o644)
    largest.write_text("{}\n")
    with pytest.raises(CorefloopError, match="missing or damaged"):
        outputs.restore_training_data(workspace, "exp4", 4, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_moved_workspace_goes_on_and_its_versions_load_in_mlflow(workspace, tmp_path):
    advance(workspace, "exp0", sessions=0)
    workspace.database.close()
    moved = Workspace.open(shutil.move(workspace.root, tmp_path / "a new é place"))
    assert advance(moved, "exp0") == ["session 1"]
    outputs.restore_training_data(moved, "exp0", 1, tmp_path / "out")
    mlflow.set_tracking_uri(tracking_uri(moved))
    for address in ("models:/exp0/1", "models:/exp0@champion"):
        assert len(mlflow.pyfunc.load_model(address).predict(["She signed it.", ""])) == 2
    assert not list((moved.root / "mlflow").rglob("*.pkl"))


def test_export_tells_confirmed_links_from_predicted(finished):
    documents, with_guesses = labelled_corpus(finished, "exp4")
    assert with_guesses
    seed = chosen_run(finished, "exp4").plan.seed
    assert len(documents) == 40
    assert all(d.confirmed == d.clusters for d in documents if d.id in seed)
    asked = [d for d in documents if d.id not in seed]
    assert any(d.confirmed for d in asked)
    assert any(d.confirmed != d.clusters for d in asked)
