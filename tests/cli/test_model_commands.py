import json
from functools import partial

import pytest

import corefloop as api
from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_documents
from corefloop_pipelines.admin.backup import create_backup, restore_backup
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.admin.outputs import export_model, newer_version_notes
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.packing import digest, pack
from helpers import add, advance, copy_workspace, corefloop, problems
from texts import DIFFERENCE, contracts, review_of

LEASE = "Mara Quill signed the lease. She read it twice."
RESOLVED = "Mara Quill signed the lease. Mara Quill read the lease twice."


@pytest.fixture
def command(rule_model, tmp_path):
    (tmp_path / "lease.txt").write_text(LEASE)
    return partial(corefloop, cwd=tmp_path)


def test_predict_writes_clusters_and_never_overwrites_its_input(command, rule_workspace, tmp_path):
    command("predict", "lease.txt", "-o", "out.jsonl", "-w", rule_workspace)
    [document] = read_documents([tmp_path / "out.jsonl"]).documents
    assert list(map(document.words, document.clusters[0])) == ["Mara Quill", "She"]
    again = ("predict", "lease.txt", "-o", "lease.txt", "-w", rule_workspace)
    assert "being read" in command(*again, succeeds=False).stderr


def test_an_exported_model_writes_resolved_text_with_no_workspace(
    command, rule_workspace, tmp_path
):
    said = command("model", "export", "-o", "model", "-w", rule_workspace).stdout
    assert "live version 1" in said
    origin = json.loads((tmp_path / "model/origin.json").read_text())
    [session] = chosen_run(Workspace.open(rule_workspace), "live").sessions
    assert (origin["version"], origin["data_hash"]) == (1, session.data_hash)

    every = "--model", "model", "--min-confidence", 0, "--device", "cpu"
    command("predict", "lease.txt", "-o", "one.txt", *every)
    assert (tmp_path / "one.txt").read_text() == RESOLVED
    command("predict", "lease.txt", "one.txt", "-o", "two.txt", *every, "--terms")
    assert (
        tmp_path / "two.txt"
    ).read_text() == f"==> lease <==\n{RESOLVED}\n\n==> one <==\n{RESOLVED}\n"


def test_a_newer_version_is_pointed_out_listed_exported_and_used(
    command, retrained_workspace, tmp_path
):
    workspace = copy_workspace(retrained_workspace, tmp_path / "w")
    run = partial(command, "-w", workspace.root)

    said = run("predict", "lease.txt", "-o", "out.jsonl").stderr
    assert "Version 2 is newer, but is not in use" in said
    assert "`corefloop model use 2`" in said
    assert "live version 2" in run("model", "export", "--version", 2, "-o", "model").stdout
    assert json.loads((tmp_path / "model/origin.json").read_text())["version"] == 2

    assert "To go back: `corefloop model use 1`" in run("model", "use", 2).stdout
    listed = json.loads(run("model", "list", "--json").stdout)
    assert [(one["version"], one["serves"]) for one in listed] == [(1, False), (2, True)]
    assert "live version 2 (in use)" in run("model", "list").stdout
    for report in ("status", "progress"):
        assert f"{DIFFERENCE}\nVersion 2 is in use now." in run(report).stdout
    sessions = json.loads(run("status", "--json").stdout)["experiments"]["live"]["sessions"]
    assert sessions[1]["differences"] == listed[1]["differences"] == [DIFFERENCE]
    assert newer_version_notes(workspace, None) == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("predict lease.txt -o out.txt --model .", "is not a model"),
        ("predict lease.txt -o out.csv --every-mention --model .", "End the output in .txt"),
        ("predict lease.txt -o out.pdf --model .", ".html, .marked.txt, .txt"),
        ("convert lease.txt -o out.txt", "Cannot tell which format"),
        ("init new --model lease.txt", "is not a model"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, tmp_path, arguments, said):
    assert said in command(*arguments.split(), succeeds=False).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["lease.txt"]


def test_a_new_workspace_serves_the_given_model_and_trains_on_from_it(finished, sample, tmp_path):
    export_model(finished, None, tmp_path / "model")
    given = api.load(tmp_path / "model")
    corefloop("init", tmp_path / "new", "--model", tmp_path / "model")
    create_backup(Workspace.open(tmp_path / "new"), tmp_path / "backup.zip")
    workspace = restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    own = contracts(sample)[0]
    assert api.load(workspace.root).predict(own) == given.predict(own)
    assert load_experiment(workspace, "live").model.optimiser.restart_average
    registry = Registry(workspace, "live")
    assert registry.version(1).tags["initial_model_hash"] == digest(pack(tmp_path / "model"))
    weights = "network.safetensors"
    assert pack(registry.folder(1))[weights] == pack(tmp_path / "model")[weights]

    workspace.settings_file.write_text("stopping: {max_epochs: 1}")
    add(workspace, [own.unlabelled()])
    workspace.answers.append("live", [review_of(own)])
    advance(workspace, "live")
    documents = len(sample.splits["train"]) + 1  # One epoch, and no self-training.
    assert registry.load(2).steps == given.resolver.steps + documents
    assert problems(workspace) == []


def test_a_model_of_another_labelling_scheme_is_refused(rule_model, rule_workspace, tmp_path):
    with pytest.raises(CorefloopError, match="only --singletons marks entities of one mention"):
        create_workspace(tmp_path / "new", load_corpus("none", singletons=True), rule_workspace)
    assert not (tmp_path / "new").exists()
