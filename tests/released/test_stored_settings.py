"""Settings files and run records mean what they meant when the paper's were the defaults."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
import yaml

from corefloop.common.errors import CorefloopError
from corefloop.model.starter import STARTERS
from corefloop_pipelines.admin.backup import create_backup, restore_backup
from corefloop_pipelines.admin.initial_model import choose_starter, take_in
from corefloop_pipelines.runs.records import Run, read_runs
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.workspace.experiments import experiment_names, load_experiment
from corefloop_pipelines.workspace.folder import FORMAT, MARKER, TEMPLATE, Workspace

HERE = Path(__file__).parent
BEFORE = yaml.safe_load((HERE / "settings.yaml").read_text())
ARCHIVES = {"bb43b49": "bb43b49/workspace.tar.xz", "format-1": "format-1.tar.xz"}
VISITS = {True: {"passage.order": "random", "passage.visit": 4}, False: {}}


def flat(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, value in values.items():
        if value is not None:
            is_section = isinstance(value, dict)
            result |= flat(value, f"{prefix}{name}.") if is_section else {prefix + name: value}
    return result


def assert_as_before(
    workspace: Workspace, before: dict[str, Any], visiting: tuple[str, ...] = ()
) -> None:
    """Those in `visiting` come from today's template, whose passages come in random visits."""
    loaded = {name: load_experiment(workspace, name) for name in experiment_names(workspace)}
    loaded["full over live"] = load_experiment(workspace, "full", over="live")
    assert {name: flat(one.model_dump(mode="json")) for name, one in loaded.items()} == {
        name: flat(BEFORE["base"] | before["shared"] | changes) | VISITS[name in visiting]
        for name, changes in before["experiments"].items()
    }


def unpacked(release: str, folder: Path) -> Path:
    shutil.unpack_archive(HERE / ARCHIVES[release], folder, filter="data")
    return folder / "workspace"


@pytest.fixture
def new(tmp_path: Path) -> Workspace:
    return Workspace(shutil.copytree(TEMPLATE, tmp_path / "new"), "none", False, "id")


def test_each_shipped_preset_is_as_before_but_for_its_starter_and_visits(new: Workspace) -> None:
    assert load_experiment(new, "live") == Experiment.parse({"starter": "accurate"}, "")
    choose_starter(new, "true")
    assert_as_before(new, BEFORE["new"], visiting=("best", "live", "full over live"))


def test_the_papers_defaults_are_the_former_ones() -> None:
    paper = Experiment.parse({"defaults": "paper"}, "")
    assert flat(paper.model_dump(mode="json")) == BEFORE["base"]


def test_the_defaults_are_those_of_live(sample_workspace: Path, tmp_path: Path) -> None:
    workspace = Workspace.open(shutil.copytree(sample_workspace, tmp_path / "copy"))
    (workspace.experiments / "mine.yaml").touch()
    assert load_experiment(workspace, "mine") == Experiment()
    assert load_experiment(workspace, "live") == Experiment(starter="fast")


def test_the_workspaces_file_lies_over_a_presets_defaults(new: Workspace) -> None:
    new.settings_file.write_text("starter: true")
    assert load_experiment(new, "exp4").starter


def test_a_given_model_without_rules_goes_on_without_them(new: Workspace, tmp_path: Path) -> None:
    path = shutil.copytree(STARTERS["fast"], tmp_path / "model") / "resolver.json"
    description = json.loads(path.read_text())
    del description["settings"]["rules"]
    path.write_text(json.dumps(description))
    take_in(new, path.parent)
    live = load_experiment(new, "live")
    assert (live.starter, live.model.rules) == (False, False)
    assert live.model.optimiser == Experiment().model.optimiser


def test_unknown_defaults_are_refused(new: Workspace) -> None:
    new.settings_file.write_text("defaults: [best]")
    with pytest.raises(CorefloopError, match=r"corefloop\.yaml.*'defaults'.*recommended or paper"):
        load_experiment(new, "live")


@pytest.mark.parametrize("release", ARCHIVES)
def test_a_stored_workspace_keeps_its_settings_and_its_runs(release: str, tmp_path: Path) -> None:
    root = unpacked(release, tmp_path)
    for _ in range(2):  # While it is upgraded, and afterwards.
        workspace = Workspace.open(root)
        gained = ("best",) if release == "format-1" else ()
        assert_as_before(workspace, BEFORE[release], visiting=gained)
        hashes = {run.stream: run.inputs_hash(0) for run in read_runs(workspace)}
        assert hashes == BEFORE[release]["runs"]
    assert json.loads((root / MARKER).read_text())["format"] == FORMAT


def test_upgrading_leaves_the_settings_files_alone(tmp_path: Path) -> None:
    root = unpacked("bb43b49", tmp_path)
    (root / "experiments/best.yaml").unlink()
    files = {path: path.read_bytes() for path in root.rglob("*.yaml")}
    Workspace.open(root)
    assert {path: path.read_bytes() for path in root.rglob("*.yaml")} == files


def test_a_stored_workspace_can_take_up_the_recommended_defaults(tmp_path: Path) -> None:
    workspace = Workspace.open(unpacked("bb43b49", tmp_path))
    workspace.settings_file.write_text("")
    shutil.copy(TEMPLATE / "experiments/live.yaml", workspace.experiments)
    assert load_experiment(workspace, "live") == Experiment.parse({"starter": "accurate"}, "")
    assert not load_experiment(workspace, "exp0").starter


@pytest.mark.slow
def test_backups_keep_their_settings(tmp_path: Path) -> None:
    restored = restore_backup(HERE / "bb43b49/backup.zip", tmp_path / "restored")
    assert_as_before(restored, BEFORE["bb43b49"])
    create_backup(restored, tmp_path / "again.zip")
    assert_as_before(restore_backup(tmp_path / "again.zip", tmp_path / "again"), BEFORE["bb43b49"])


def test_a_run_reads_back_the_settings_that_it_was_saved_with(new: Workspace) -> None:
    plan = {"seed": [], "batches": [], "dev": [], "test": [], "measured_on": ""}
    for name in experiment_names(new):
        run = Run(experiment=name, seed=0, settings=load_experiment(new, name), plan=plan)
        assert Run.model_validate_json(run.model_dump_json()) == run
