import pytest

from helpers import add, copy_workspace, running
from texts import contracts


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
    with running("serve", workspace) as service:
        service.workspace = workspace
        yield service


@pytest.fixture
def client(served):
    """Each test starts with no answer in force, and no lease."""
    yield served.client
    answers = served.workspace.answers
    answers.retract("live", list(answers.in_force("live")))
    with served.workspace.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM leases")
