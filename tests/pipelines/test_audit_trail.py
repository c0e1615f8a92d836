"""What MLflow, Great Expectations and DVC show to someone who knows them."""

import json
import re
import subprocess
from pathlib import Path

import great_expectations as gx
import mlflow
import pytest

from corefloop.annotation.answers import Review
from corefloop.corpus.document import Span
from corefloop.model.calibrating import read_calibration
from corefloop_pipelines.integrations.great_expectations.validation import ValidationFailure
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.code_version import code_version
from corefloop_pipelines.runs.records import chosen_run
from helpers import BIN, add, advance, copy_workspace
from texts import contracts

pytestmark = pytest.mark.slow


def test_a_version_has_its_calibration_and_its_run_the_reliability_plot(finished):
    registry = Registry(finished, "exp4")
    assert read_calibration(registry.folder(2)).reliability
    plot = registry.client.download_artifacts(registry.version(2).run_id, "reliability.png")
    assert Path(plot).read_bytes().startswith(b"\x89PNG")


def artifact(registry, version, name):
    path = registry.client.download_artifacts(registry.version(version).run_id, name)
    return Path(path).read_text()


def dvc(workspace, *arguments):
    return subprocess.check_output([BIN / "dvc", *arguments], cwd=workspace.root, text=True)


def test_a_version_tells_what_made_it_and_links_to_the_rest(finished):
    registry, session = Registry(finished, "exp4"), chosen_run(finished, "exp4").sessions[1]
    version = registry.version(2)
    assert version.tags["code_version"] == code_version()
    for fact in (
        session.data_hash,
        session.outcome,
        "40 by simulated",
        "[version 1](#/models/exp4/versions/1)",
        "went from 20 to 30",
        "on 10 dev documents (sample)",
        f"[10 of 10 checks passed](#/{session.mlflow_run}/artifacts/data_docs/index.html)",
    ):
        assert fact in version.description
    run = registry.client.get_run(version.run_id)
    assert run.data.tags["mlflow.source.name"] == "corefloop run exp4"
    experiment = registry.client.get_experiment(run.info.experiment_id)
    assert experiment.tags["mlflow.experimentKind"] == "custom_model_development"
    assert "simulated annotator" in registry.client.get_registered_model("exp4").description
    assert artifact(registry, 2, "documents.md").count("| training |") == 30


def test_a_model_has_a_signature_and_an_example(finished):
    folder = Registry(finished, "exp4").folder(2).parents[1]
    model = mlflow.models.Model.load(folder)
    assert model.signature.inputs.input_types()[0].name == "string"
    assert all(name in model.signature.outputs.to_json() for name in ("start", "end", "text"))
    assert "Mara Quill" in model.load_input_example(folder)[0]


def test_data_docs_list_every_check_and_ask_for_nothing(finished):
    page = artifact(Registry(finished, "exp4"), 2, "data_docs/index.html")
    assert page.count('<b class="passed">') == 10
    assert "No text is in two splits" in page
    assert not re.search(r"<script|<link|<img|src=|href=|url\(", page)


@pytest.fixture
def answered(rule_workspace, rule_model, sample, tmp_path):
    """`live` has one review to learn from, by someone whose name looks like markup."""
    workspace = copy_workspace(rule_workspace, tmp_path / "w")
    [gold, *_] = contracts(sample)
    add(workspace, [gold.unlabelled()])
    review = Review(gold.id, Span(0, len(gold)), gold.clusters, annotator="[a](b) <i>")
    workspace.answers.append("live", [review])
    return workspace


def test_people_are_named_as_text_and_changed_settings_are_listed(answered):
    answered.settings_file.write_text("stopping: {max_epochs: 2}")
    advance(answered, "live")
    said = Registry(answered, "live").version(2).description
    assert "1 by &#91;a&#93;(b) &#60;i&#62;" in said
    assert "max&#95;epochs from 1 to 2" in said


def test_a_teams_own_check_stops_training_and_names_the_documents(answered, sample):
    suites = gx.get_context(mode="file", context_root_dir=answered.root / "gx").suites
    check = gx.expectations.ExpectColumnValuesToNotBeInSet(
        column="document", value_set=[contracts(sample)[0].id], notes="It is privileged."
    )
    check = suites.get("documents").add_expectation(check)
    with pytest.raises(
        ValidationFailure, match=rf"privileged.\n +document: {contracts(sample)[0].id}"
    ):
        advance(answered, "live")
    assert 'class="failed"' in (answered.root / "gx/uncommitted/data_docs/index.html").read_text()

    check.severity = "warning"
    check.save()
    advance(answered, "live")
    assert "10 of 11 checks passed" in Registry(answered, "live").version(2).description


def test_a_damaged_suite_is_a_clear_error(answered):
    (answered.root / "gx/expectations/mentions.json").write_text("{")
    with pytest.raises(ValidationFailure, match="delete that folder"):
        advance(answered, "live")


def test_dvc_compares_sessions_and_pushes_every_snapshot(finished, tmp_path):
    workspace, run = copy_workspace(finished.root, tmp_path / "w"), chosen_run(finished, "exp4")
    metrics = json.loads(dvc(workspace, "metrics", "diff", "exp4-v1", "exp4-v2", "--json"))
    assert metrics[f"{run.folder}/metrics.json"]["documents"] == {"old": 20, "new": 30, "diff": 10}
    assert "test_f1" in dvc(workspace, "metrics", "show")
    assert run.sessions[1].data_hash in dvc(workspace, "params", "diff", "exp4-v1", "exp4-v2")
    plots = json.loads(dvc(workspace, "plots", "show", "--json"))["data"]
    assert [len(plot["content"]["data"]["values"]) for [plot] in plots.values()] == [4, 4]
    dvc(workspace, "remote", "add", "--default", "ours", tmp_path / "remote")
    dvc(workspace, "push")
    pushed = {path.parent.name + path.name for path in tmp_path.glob("remote/files/md5/*/*")}
    assert pushed >= {session.data_hash for session in run.sessions}
