"""On a real PostgreSQL, no writer holds up the others for ever."""

import pytest

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.store import database
from corefloop_pipelines.store.schema import tokens
from corefloop_pipelines.store.tokens import TokenStore
from corefloop_pipelines.workspace.folder import Workspace
from stack import SERVERS, composed

pytestmark = [
    pytest.mark.environment,
    pytest.mark.skipif(not SERVERS.is_dir(), reason="`make servers` has not been run"),
]


@pytest.fixture(scope="module")
def shared(sample_workspace, tmp_path_factory):
    with (
        composed(Workspace.open(sample_workspace), tmp_path_factory.mktemp("lock")) as stack,
        pytest.MonkeyPatch.context() as patch,
    ):
        stack.up("postgres")
        patch.setenv("PGPASSWORD", stack.secrets["POSTGRES_PASSWORD"])
        opened = database.Database(
            f"postgresql://corefloop@127.0.0.1:{stack.ports[5432]}/corefloop"
        )
        opened.create()
        yield opened
        opened.close()


def test_a_silent_writer_loses_its_turn_and_its_change(shared, monkeypatch):
    monkeypatch.setattr(database, "_SILENCE_SECONDS", 1)
    with pytest.raises(CorefloopError, match="This process stalled"), shared.writing() as frozen:
        frozen.execute(tokens.insert().values(annotator="frozen", sha256="0"))
        monkeypatch.undo()
        TokenStore(shared).create("waiting")
    TokenStore(shared).create("later")
    TokenStore(shared).revoke("later")
    assert TokenStore(shared).annotators() == ["waiting"]


def test_a_writer_gives_up_waiting_and_says_why(shared, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 1)
    with shared.writing(), pytest.raises(CorefloopError, match="Another process is writing"):
        TokenStore(shared).create("impatient")
