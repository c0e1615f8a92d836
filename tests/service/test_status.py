from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_services.app.state import ServiceState
from corefloop_services.routes.overview import status
from helpers import advance, copy_workspace


def test_the_sessions_shown_are_those_of_the_run_that_made_the_model(finished, tmp_path):
    workspace = copy_workspace(finished.root, tmp_path / "copy")
    advance(workspace, "exp4", sessions=0)
    Registry(workspace, "exp4").promote(2)
    service = ServiceState(workspace, None, "127.0.0.1", None)
    service.champion.refresh()
    assert [session.model_version for session in status(service, None).sessions] == [1, 2, 3, 4]
