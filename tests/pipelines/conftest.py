import pytest

from corefloop_pipelines.workspace import Workspace
from helpers import advance, copy_workspace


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
