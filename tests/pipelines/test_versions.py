"""Listing a model's versions, and the lead's choice of the one in use."""

import pytest

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.admin.outputs import export_model, newer_version_notes
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.leading import annotators
from corefloop_pipelines.leading.history import history
from corefloop_pipelines.leading.progress import project_progress
from corefloop_pipelines.leading.versions import list_versions, use_version
from corefloop_pipelines.live.checks import NotPossible, Unknown
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.answer_index import AnswerIndex
from helpers import copy_workspace
from texts import DIFFERENCE


@pytest.fixture
def retrained(rule_model, retrained_workspace, tmp_path):
    return copy_workspace(retrained_workspace, tmp_path / "w")


def in_use(workspace):
    return [one.version for one in list_versions(workspace, None) if one.serves]


def test_a_choice_is_logged_once_and_undone_by_using_the_former_version(retrained):
    first, second = list_versions(retrained, None)
    assert (first.answers, second.answers, second.differences) == (0, 1, [DIFFERENCE])
    choice = use_version(retrained, None, 2, "lee")
    assert (in_use(retrained), choice.warnings) == ([2], [])
    use_version(retrained, None, 2, "lee")
    use_version(retrained, None, choice.former, "kim")
    last = project_progress(PoolDocuments.of(retrained)).last_session
    assert (last.version, last.version_in_use, last.differences) == (2, 1, [DIFFERENCE])
    assert [(change.by, change.what) for change in history(retrained)] == [
        ("kim", "put live version 1 in use, in place of version 2"),
        ("lee", "put live version 2 in use, in place of version 1"),
        ("someone", "added own-0 to pool"),
    ]


def test_choosing_a_version_that_learnt_from_excluded_work_says_so(retrained):
    annotators.exclude(retrained, AnswerIndex(retrained.answers), "ana", None, "lee")
    [warning] = use_version(retrained, None, 2, "lee").warnings
    assert warning == "Version 2 has learnt from the excluded work of ana."


def test_an_unknown_or_damaged_version_changes_nothing(retrained, tmp_path):
    before = history(retrained)
    for number in (0, 3, 10**30):
        with pytest.raises(Unknown, match="The newest is 2"):
            use_version(retrained, None, number, "lee")
    file = next(Registry(retrained, "live").folder(2).glob("*.json"))
    for content, says in ((file.read_text() + " ", "not those registered"), ("", "not a whole")):
        file.write_text(content)
        with pytest.raises(NotPossible, match=says):
            use_version(retrained, None, 2, "lee")
        with pytest.raises(CorefloopError, match=says):
            export_model(retrained, None, tmp_path / "model", 2)
    assert (in_use(retrained), history(retrained)) == ([1], before)
    assert not (tmp_path / "model").exists()


def test_a_lost_alias_is_set_again_and_a_deleted_version_is_not_offered(retrained):
    Registry(retrained, "live").client.delete_model_version("live", "1")
    assert [(one.version, one.serves) for one in list_versions(retrained, None)] == [(2, False)]
    assert use_version(retrained, None, 2, "lee").former is None
    assert history(retrained)[0].what == "put live version 2 in use"


def test_a_simulated_version_has_the_answers_of_every_session_before_it(finished):
    counts = [one.answers for one in list_versions(finished, "exp4")]
    assert 0 == counts[0] < counts[1] < counts[2] == counts[3]


def test_a_workspace_in_which_nothing_has_run_has_no_versions(sample_workspace, tmp_path):
    workspace = copy_workspace(sample_workspace, tmp_path / "w")
    assert list_versions(workspace, None) == newer_version_notes(workspace, None) == []
    with pytest.raises(CorefloopError, match="no experiment 'exp9'"):
        list_versions(workspace, "exp9")
