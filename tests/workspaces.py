"""Fixtures: workspaces at each stage, and a service on one."""

import os
import shutil
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock

from corefloop.common.files import write_atomically
from corefloop.model.resolver import BACK_ENDS
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.integrations.mlflow import tracking_store
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace.folder import Workspace
from helpers import add, advance, copy_workspace, serving, without_starter
from texts import DIFFERENCE, contracts, review_of


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """`made_once(name, make)` gives a folder that `make(folder)` fills once for all workers."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, make):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                shutil.rmtree(base / name, ignore_errors=True)
                make(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return folder


@pytest.fixture(scope="session", autouse=True)
def empty_mlflow_database(made_once):
    """MLflow takes a second to make one. In this process, a workspace gets a copy of the first."""
    create = tracking_store.create

    def copy(address):
        if isinstance(address, Path):
            first = made_once("mlflow", lambda folder: create(folder / address.name))
            write_atomically(address, (first / address.name).read_bytes())
        else:
            create(address)

    with mock.patch.object(tracking_store, "create", copy):
        yield


@pytest.fixture(scope="session")
def sample_workspace(made_once, sample):
    """The folder of a new workspace with the small starter. Copy it before changing it."""
    return made_once("sample", lambda folder: create_workspace(folder, sample, Path("fast")))


@pytest.fixture(scope="session")
def trained_workspace(made_once, sample_workspace):
    """The same with the starter, as `live` has it before any answer."""

    def make(folder):
        shutil.copytree(sample_workspace, folder)
        settings = "schedule: {seed_share: 0.75}\nstopping: {max_epochs: 6}\n"
        (folder / "corefloop.yaml").write_text(settings)
        advance(Workspace.open(folder), "live")

    return made_once("trained", make)


@pytest.fixture
def rule_model(monkeypatch):
    """In this process, the preset `fast` is the rule model, whose scores are fixed."""
    monkeypatch.setitem(BACK_ENDS, "fast", "rule_model:RuleModel")


@pytest.fixture(scope="session")
def rule_workspace(made_once, sample_workspace):
    """The folder of a workspace in which `live` has the rule model. Copy it before changing it."""

    def make(folder):
        with mock.patch.dict(BACK_ENDS, fast="rule_model:RuleModel"):
            workspace = copy_workspace(sample_workspace, folder, stopping={"max_epochs": 1})
            advance(without_starter(workspace), "live")

    return made_once("rules", make)


@pytest.fixture(scope="session")
def retrained_workspace(made_once, rule_workspace, sample):
    """The same with a version 2, which has learnt from ana. Version 1 is in use."""

    def make(folder):
        workspace, own = copy_workspace(rule_workspace, folder), contracts(sample)[0]
        add(workspace, [own.unlabelled()])
        workspace.answers.append("live", [replace(review_of(own), annotator="ana")])
        with mock.patch.dict(BACK_ENDS, fast="rule_model:RuleModel"):
            advance(workspace, "live")
        run = chosen_run(workspace, "live")
        run.sessions[-1].differences = [DIFFERENCE]
        run.save(workspace)
        Registry(workspace, "live").promote(1)

    return made_once("retrained", make)


@pytest.fixture(scope="module")
def rule_served(rule_workspace, tmp_path_factory, sample):
    """A service whose replies are the same on every processor."""
    workspace = copy_workspace(rule_workspace, tmp_path_factory.mktemp("rules") / "w")
    add(workspace, [document.unlabelled() for document in contracts(sample)])
    with ExitStack() as stack:
        with mock.patch.dict(BACK_ENDS, fast="rule_model:RuleModel"):
            service = stack.enter_context(serving(workspace))
        yield service


@pytest.fixture(scope="session")
def quick(tiny_model):
    """Settings under which a whole run is four models of two epochs each."""
    schedule = {"seed_share": 0.5, "session_share": 0.25, "sessions": 2, "queries_per_document": 4}
    return {"model": tiny_model, "schedule": schedule, "stopping": {"max_epochs": 2}}


@pytest.fixture
def workspace(sample_workspace, quick, tmp_path):
    return copy_workspace(sample_workspace, tmp_path / "workspace", **quick)


@pytest.fixture(scope="session")
def finished(made_once, sample_workspace, quick):
    """A workspace in which exp4 has run to its end. Copy it before changing it."""

    def make(folder):
        advance(copy_workspace(sample_workspace, folder, **quick), "exp4", sessions=None)

    return Workspace.open(made_once("finished", make))


@pytest.fixture(scope="module")
def team(trained_workspace, tmp_path_factory, sample):
    """Makes a workspace with a real model and a pool of raw texts, under these service settings."""

    def make(pool=None, **service):
        workspace = copy_workspace(
            trained_workspace, tmp_path_factory.mktemp("team") / "w", service=service
        )
        add(workspace, [d.unlabelled() for d in (contracts(sample) if pool is None else pool)])
        return workspace

    return make


@pytest.fixture(scope="module")
def served(team):
    """One service for a file's tests, with its workspace."""
    workspace = team()
    with serving(workspace) as service:
        yield service


@pytest.fixture
def client(served):
    """Each test starts with no answer in force, and no lease."""
    yield served.client
    answers = served.workspace.answers
    answers.retract("live", list(answers.in_force("live")))
    with served.workspace.database.writing() as connection:
        for table in ("leases", "flags"):
            connection.exec_driver_sql(f"DELETE FROM {table}")
