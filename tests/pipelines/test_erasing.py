"""An erased document is in no file of the workspace, and all else goes on."""

import io
import json
import os
import shutil
import signal
import subprocess
from dataclasses import replace

import pytest
from filelock import FileLock

from corefloop.annotation.answers import Save
from corefloop.annotation.answers.save import Naming, Placement
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin import erasing, outputs
from corefloop_pipelines.admin.backup import create_backup, restore_backup
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.leading.history import history
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.live.parties import find
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace import packing
from corefloop_pipelines.workspace.folder import Workspace
from faults import erase_until
from forks import fork
from helpers import add, advance, change_live, copy_workspace, corefloop, problems, without_starter
from texts import contracts, review_of
from traces import traces

RARE = ("Zyxomund", "Quarvel", "blorptane", "Vexnamed", "Vexnoted")
SECRET = tokenise("secret", "Zyxomund Quarvelö sold blorptane , and she shipped it .\n" * 12)
QUOTE = 'It now marks “Zyxomund Quarvelö”, as in “… "sold" <b>blorptane</b> …”.'


@pytest.fixture(scope="module")
def learnt(made_once, sample_workspace, quick, sample):
    """Version 2 is a real network that has learnt from `secret`, and its summary quotes that."""

    def make(folder):
        settings = {**quick, "schedule": {"seed_documents": 2}, "stopping": {"max_epochs": 1}}
        workspace = without_starter(copy_workspace(sample_workspace, folder, **settings))
        advance(change_live(workspace, self_training={"epochs": 0}), "live")
        add(workspace, [SECRET, (other := contracts(sample)[0]).unlabelled()])
        placed = tuple(Placement(Span(n, n + 2), "A") for n in range(0, len(SECRET), 10))
        named, whole = (Naming("A", "Vexnamed"),), Span(0, len(SECRET))
        save = Save("secret", 0, placed, namings=named, passage=whole, annotator="ana")
        workspace.answers.append("live", [replace(review_of(other), annotator="ana"), save])
        workspace.flags.add("secret", Span(0, 2), "ana", "Is this Vexnoted?")
        with pytest.MonkeyPatch.context() as patch:  # What it changes differs between processors.
            patch.setattr("corefloop_pipelines.session.fitting.differences", lambda *_: [QUOTE])
            advance(workspace, "live")
        Registry(workspace, "live").promote(2)
        assert find(EntityIndex.of(PoolDocuments.of(workspace)), "Vexnamed")  # It is indexed too.
        subprocess.run(["git", "-C", folder, "gc", "--quiet"], check=True)
        workspace.database.close()

    return made_once("learnt", make)


@pytest.fixture
def team(learnt, tmp_path):
    return Workspace.open(shutil.copytree(learnt, tmp_path / "team"))


def trained_on(workspace, version, folder):
    outputs.restore_training_data(workspace, "live", version, folder)
    return {example.document.id for example in labelled_set.read_examples(folder)}


def test_nothing_of_it_is_left_and_the_lineage_says_so(team, tmp_path):
    def run(*words, **options):
        return corefloop("-w", team.root, *words, **options)

    vectors = f"cache/*/{SECRET.fingerprint}.*"
    places = {name.split("/")[0].removesuffix("-wal") for name in traces(team.root, RARE)}
    assert places == {".dvc", "corefloop.db", "git's objects", "mlflow", "runs", "snapshots"}
    assert list(team.root.glob(vectors))
    before = trained_on(team, 2, tmp_path / "before")
    (team.root / "labelled.jsonl").write_text("The lead's own export.")

    said = run("documents", "erase", "secret", "--yes").stdout
    assert (traces(team.root, RARE), list(team.root.glob(vectors))) == ([], [])
    assert all(s in said for s in (": live version 2.", "Retrain", "Backups", "'labelled.jsonl'"))
    assert problems(team) == []
    with pytest.raises(CorefloopError, match="append-only"), team.database.writing() as connection:
        connection.exec_driver_sql("UPDATE log SET answer = NULL")
    assert trained_on(team, 2, tmp_path / "after") == before - {"secret"} != before
    version = Registry(team, "live").version(2)
    assert (version.tags["erased_documents"], version.description[:11]) == ("secret", "**Erased.**")
    assert "the erased document 'secret'" in run("model", "list").stdout
    assert [change.what for change in history(team)][:2] == [
        "erased secret",
        "added secret, own-0 to pool",
    ]
    assert "secret" not in run("documents", "list").stdout
    assert "erased" in run("documents", "restore", "secret", succeeds=False).stderr
    run("export", "--answers", "-o", tmp_path / "answers.csv")

    assert advance(team, "live") == ["session 2"]
    assert "had learnt from the erased" in chosen_run(team, "live").sessions[-1].outcome
    run("documents", "erase", "own-0", "--yes")
    assert create_backup(team, tmp_path / "backup.zip") == []
    restored = restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    assert (problems(restored), traces(restored.root, RARE)) == ([], [])
    assert trained_on(restored, 2, tmp_path / "last") == before - {"secret", "own-0"}


def test_it_takes_a_confirmation_and_no_session_may_be_running(team, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    refused = corefloop("-w", team.root, "documents", "erase", "secret", succeeds=False)
    assert "its 1 answer" in refused.stdout and "Nothing was erased" in refused.stderr
    with FileLock(team.scratch("live.run.lock")), pytest.raises(CorefloopError, match="running"):
        erasing.erase(team, "secret", "lee")
    assert team.documents.unlabelled("secret") == SECRET


def test_an_erasure_that_is_killed_is_finished_by_another(team):
    """COREFLOOP_ERASE_EVERY=1 kills it at every change, and not at a few."""
    every, told = int(os.environ.get("COREFLOOP_ERASE_EVERY", "34")), set()
    for change in range(every, 1000, every):
        copy = Workspace.open(shutil.copytree(team.root, team.root.with_name(str(change))))
        (process := fork(erase_until, copy.root, "secret", change)).join()
        if process.exitcode != -signal.SIGKILL:
            break
        told.update(erasing.unfinished_erasures(copy))
        assert ": live version 2." in " ".join(erasing.erase(copy, "secret", "lee"))
        assert (change, traces(copy.root, RARE), problems(copy)) == (change, [], [])
    assert (process.exitcode, len(told)) == (0, 1)


def test_a_vocabulary_loses_the_words_that_only_it_had(team):
    registry = Registry(team, "live")
    path = registry.folder(2) / "allennlp.json"
    path.write_text(json.dumps({"vocabulary": {"tokens": ["and", "blorptane", "Zyxomund"]}}))
    tags = {
        "settings": json.dumps({"model": {"preset": "allennlp"}}),
        "model_hash": packing.digest(packing.pack(path.parent)),
    }
    for tag in tags.items():
        registry.client.set_model_version_tag("live", "2", *tag)
    erasing.erase(team, "secret", "lee")
    kept = json.loads(path.read_text())["vocabulary"]["tokens"]
    assert (kept[0], len(set(kept)), traces(team.root, RARE)) == ("and", 3, [])
    registry.require_whole(2)
