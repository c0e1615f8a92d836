import json
import sqlite3
from dataclasses import replace

import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import FORMAT, Workspace
from generators import reviewed, said
from helpers import add

LEASE = tokenise("d", "The tenant signed the lease and read it.")


def test_adding_the_same_document_twice_adds_nothing(workspace):
    assert [add(workspace, [LEASE, LEASE]).count for _ in range(2)] == [1, 0]
    assert workspace.documents.unlabelled("d") == LEASE


def test_adding_lists_every_problem_and_adds_nothing_unless_asked(workspace, sample):
    leak = replace(sample.splits["test"][0], id="leak")
    namesake = tokenise(sample.splits["train"][0].id, "Another text.")
    with pytest.raises(CorefloopError, match=r"(?s)leak\.txt.*in test.*has taken.*--skip-bad"):
        add(workspace, [leak, LEASE, namesake])
    assert workspace.documents.listings(Role.POOL) == []
    added = add(workspace, [leak, LEASE, namesake], skip_bad=True)
    assert (added.count, len(added.problems)) == (1, 2)


def test_a_test_text_is_recognised_however_it_is_tokenised(workspace, sample):
    words = tuple(sample.splits["test"][0].text.split())
    with pytest.raises(CorefloopError, match="would leak between splits"):
        add(workspace, [Document("by spaces", (words,))])


@pytest.mark.parametrize("role", ["seed", "dev", "test"])
def test_only_the_pool_takes_unlabelled_text(workspace, role):
    with pytest.raises(CorefloopError, match="no coreference labels"):
        add(workspace, [LEASE], role)


def test_the_log_only_grows(workspace):
    add(workspace, [LEASE])
    log, answer = workspace.answers, said(7, 4, "yes")
    assert log.append("live", [answer, replace(answer, seconds=3)]) == [1, 1]
    log.retract("live", [1])
    assert (log.in_force("live"), log.answer("live", 1)) == ({}, answer)
    assert log.append("live", [answer]) == [3]
    with (
        sqlite3.connect(workspace.root / "corefloop.db") as raw,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        raw.execute("DELETE FROM log")


def test_going_back_to_an_earlier_review_is_a_new_answer(workspace):
    add(workspace, [LEASE])
    one, other = reviewed(0, 9, [4, 7]), reviewed(0, 9, [1, 7])
    assert workspace.answers.append("live", [one, one, other, one]) == [1, 1, 2, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stopping: {patiense: 3}", "unknown setting 'stopping.patiense'. Did you mean 'patience'"),
        ("selector: best", "'selector' cannot be 'best'.*entropy"),
        ("schedule: {seed_share: 25}", "'schedule.seed_share' cannot be 25"),
        ("model: [", "not valid YAML"),
        ("fast", "must hold `name: value` lines"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(workspace, text, cause):
    (workspace.experiments / "mine.yaml").write_text(text)
    with pytest.raises(CorefloopError, match=rf"mine\.yaml.*{cause}"):
        load_experiment(workspace, "mine")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_read_the_same_however_they_were_saved(workspace, encoding):
    text = "# Réglages\r\nstopping:\r\n  patience: 7"
    (workspace.experiments / "mine.yaml").write_bytes(text.encode(encoding))
    assert load_experiment(workspace, "mine").stopping.patience == 7


def test_a_workspace_of_a_newer_format_is_refused(workspace):
    marker = workspace.root / "workspace.json"
    marker.write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(CorefloopError, match="Upgrade corefloop"):
        Workspace.open(workspace.root)
