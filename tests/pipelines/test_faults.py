"""A run that is killed, or runs out of room, ends as an undisturbed one does."""

import os
import sqlite3
import subprocess
from contextlib import closing
from itertools import count

import pytest

from corefloop.annotation.answers import Answer, Verdict
from corefloop.corpus.document import Span
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.store.documents import Role
from faults import attempt
from helpers import advance, copy_workspace, eventually, forked_command, outcome, problems

pytestmark = pytest.mark.slow

# Changes between kills. With 1, the run is killed at every single one.
STRIDE = int(os.environ.get("COREFLOOP_KILL_STRIDE", 7))


def git(workspace, *arguments):
    return subprocess.check_output(["git", "-C", workspace.root, *arguments], text=True)


def assert_undisturbed(workspace, finished, sessions):
    assert outcome(workspace, "exp4") == outcome(finished, "exp4", sessions)
    client = Registry(workspace, "exp4").client
    experiment = [client.get_experiment_by_name("exp4").experiment_id]
    assert len(client.search_model_versions()) == sessions
    assert len(client.search_logged_models(experiment)) == sessions
    assert [r.info.status for r in client.search_runs(experiment)] == ["FINISHED"] * (sessions + 1)
    assert len(workspace.answers.entries_after("exp4/0", 0)) == 40 * min(sessions - 1, 2)
    assert git(workspace, "status", "--porcelain", "runs") == ""
    assert "draft" not in git(workspace, "log", "--name-only", "--format=")
    assert problems(workspace) == []


def test_a_run_killed_throughout_every_step_ends_the_same(workspace, finished):
    advance(workspace, "exp4", sessions=0)
    for step in STEPS:
        results = []
        for moment in count(0, STRIDE):
            results.append(attempt(workspace, "exp4", 1, step.__name__, die_at=moment))
            if results[-1] != "killed":
                break
        assert (results[0], results[-1]) == ("killed", "done"), step.__name__
    assert advance(workspace, "exp4") == ["session 1"], "The killed command's session counts."
    assert_undisturbed(workspace, finished, 2)
    advance(workspace, "exp4", sessions=None)
    assert_undisturbed(workspace, finished, 4)


def test_a_kill_while_mlflow_makes_its_database_does_no_harm(workspace, finished):
    assert attempt(workspace, "exp4", 0, "register", die_at=5) == "killed"
    (workspace.root / ".git" / "index.lock").touch()  # As a killed git leaves it.
    advance(workspace, "exp4", sessions=0)
    assert_undisturbed(workspace, finished, 1)


def test_a_full_disk_in_any_step_is_a_clear_error(workspace, finished):
    advance(workspace, "exp4", sessions=0)
    for name in (step.__name__ for step in STEPS):
        assert "is full" in attempt(workspace, "exp4", 1, name, largest_file=1000), name
    advance(workspace, "exp4")
    assert_undisturbed(workspace, finished, 2)


def test_live_finishes_registering_before_it_takes_newer_answers(rule_model, workspace):
    def answer(number):
        name = workspace.documents.listings(Role.TRAIN)[0].id
        given = Answer(name, Span(number, number + 1), Span(0, 1), Verdict.NO)
        workspace.answers.append("live", [given])

    advance(workspace, "live")
    answer(5)
    registry = Registry(workspace, "live")
    for moment in count(0, STRIDE):
        attempt(workspace, "live", 1, "register", die_at=moment)
        if len(registry.client.search_model_versions()) == 2:
            break
    answer(6)
    assert advance(workspace, "live") == ["session 1", "session 2"]
    assert [s.answers_seen for s in chosen_run(workspace, "live").sessions] == [0, 1, 2]
    assert problems(workspace) == []


def test_a_corrupt_cache_is_rebuilt(workspace, finished, tmp_path):
    advance(workspace, "exp0", sessions=0)
    for number, path in enumerate(p for p in workspace.cache.rglob("*") if p.is_file()):
        content = path.read_bytes()
        path.write_bytes([content[:-64] + b"\x7f" * 64, content[:100], b""][number % 3])
    advance(workspace, "exp4")
    assert outcome(workspace, "exp4") == outcome(finished, "exp4", 2)


def test_runs_take_turns_and_a_killed_one_is_marked_as_crashed(
    sample_workspace, quick, finished, tmp_path
):
    workspace = copy_workspace(sample_workspace, tmp_path / "shared", **quick)

    def start(experiment):
        return forked_command("run", experiment, "--seed", 0, "-w", workspace.root)

    killed = start("exp4")
    eventually((workspace.runs / "exp4" / "seed-0" / "data.dvc").exists, pause=0.05)
    killed.kill()
    killed.join()
    for run in [start("exp4"), start("exp4"), start("exp0")]:
        run.join()
        assert run.exitcode == 0
    assert outcome(workspace, "exp4") == outcome(finished, "exp4")
    assert len(chosen_run(workspace, "exp0").sessions) == 2
    with closing(sqlite3.connect(workspace.root / ".prefect" / "prefect.db")) as prefect:
        flows = [state for (state,) in prefect.execute("SELECT state_type FROM flow_run")]
    assert sorted(flows) == ["COMPLETED"] * 3 + ["CRASHED"]
    assert problems(workspace) == []
