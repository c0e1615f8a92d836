"""What we use of a tool beyond its documented interface. Each fails when the tool changes it."""

import inspect
from importlib.resources import files

from corefloop_pipelines.integrations.mlflow import migrating


def test_mlflow_lists_its_migrations_where_we_look() -> None:
    assert migrating._revisions()[-1] == "451aebb31d03"  # Its first.


def test_mlflows_page_reads_the_switches_that_we_set() -> None:
    from corefloop_pipelines.integrations.mlflow import server

    assert server.app.router.routes[0].path == "/"
    assert server._FIRST_VISIT.encode() in server._reply.body
    folder = files("mlflow") / "server/js/build/static/js"
    scripts = [path for path in folder.iterdir() if path.name.endswith(".js")]
    for switch in (b"mlflow.workflowType", b"mlflow.assistant.fab.autoOpenedOnFirstLoad"):
        assert switch in server._reply.body
        assert any(switch in script.read_bytes() for script in scripts)


def test_prefects_events_can_be_waited_for() -> None:
    from prefect.events.worker import EventsWorker

    assert "timeout" in inspect.signature(EventsWorker.drain_all).parameters
