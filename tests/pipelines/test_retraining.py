"""Asking for a session while `corefloop up` is starting."""

import pytest

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.prefect.server import starting_lock
from corefloop_pipelines.live import retraining
from corefloop_pipelines.live.retraining import Retrainer


def test_requests_are_kept_until_up_is_ready_and_then_make_one_session(workspace, monkeypatch):
    asked = []
    monkeypatch.setattr(retraining, "running_server", lambda _: "api")
    monkeypatch.setattr(retraining, "request_session", lambda _, name: asked.append(name) or "id")
    monkeypatch.setattr(retraining, "has_succeeded", lambda *_: False)
    with starting_lock(workspace):
        retrainer = Retrainer(workspace)
        assert retrainer.state() == "starting"
        assert retrainer.request(1) is None
        retrainer.request_if_due(answers=5, every=2)
        retrainer.follow()
        assert (retrainer.state(), asked) == ("starting", [])
    retrainer.follow()
    retrainer.follow()
    assert (retrainer.state(), asked) == ("running", ["live"])


def test_a_lock_file_left_by_an_earlier_up_does_not_mean_starting(workspace):
    workspace.scratch("up-starting.lock").touch()
    retrainer = Retrainer(workspace)
    assert retrainer.state() == "unavailable"
    with pytest.raises(CorefloopError, match="needs `corefloop up`"):
        retrainer.request(1)
