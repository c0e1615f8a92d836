"""The doctor, backups, migrations, and team.yaml."""

import shutil
import threading
import zipfile

import pytest
from alembic.script import ScriptDirectory

from corefloop.annotation.answers import Answer, Verdict
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop_pipelines.admin.backup import create_backup, restore_backup
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.store import database
from corefloop_pipelines.workspace.folder import Workspace
from helpers import advance, copy_workspace, corefloop, outcome, problems, schema_changes


@pytest.fixture
def copy(finished, tmp_path):
    return copy_workspace(finished.root, tmp_path / "copy")


@pytest.mark.slow
def test_the_doctor_names_each_break_in_the_lineage(copy):
    assert "Lineage of exp4" in corefloop("doctor", "-w", copy.root).stdout
    registry, sessions = Registry(copy, "exp4"), chosen_run(copy, "exp4").sessions
    (registry.folder(1) / "network.safetensors").write_bytes(b"")
    digest = sessions[1].data_hash
    (copy.root / ".dvc/cache/files/md5" / digest[:2] / digest[2:]).unlink()
    registry.client.set_model_version_tag("exp4", "3", "parent_version", "1")
    registry.client.delete_model_version("exp4", "4")
    registry.client.delete_registered_model_alias("exp4", "champion")
    (copy.experiments / "exp1.yaml").write_text("selecter: random\n")
    found = "\n".join(problems(copy))
    expected = ("1: its files", "2: The snapshot", "3: its parent_version", "4 is not in MLflow")
    for sign in (*expected, "alias champion", "selecter"):
        assert sign in found
    assert "FAILED  Lineage" in corefloop("doctor", "-w", copy.root, succeeds=False).stdout


@pytest.mark.slow
def test_a_backup_taken_while_answers_arrive_restores_whole(copy, tmp_path):
    name, stop, given = copy.documents.listings()[0].id, threading.Event(), []

    def annotate():
        while not stop.wait(0.02):
            answer = Answer(name, Span(5, 6), Span(0, 1), Verdict.SKIP, annotator=str(len(given)))
            given.extend(copy.answers.append("live", [answer]))

    copy.guidelines.write_text("Mark parties only.")
    (annotator := threading.Thread(target=annotate)).start()
    try:
        corefloop("backup", "create", tmp_path / "backup.zip", "-w", copy.root, own_process=True)
    finally:
        stop.set()
        annotator.join()
    expected = outcome(copy, "exp4")
    shutil.rmtree(copy.root)
    corefloop("backup", "restore", tmp_path / "backup.zip", tmp_path / "new")
    restored = Workspace.open(tmp_path / "new")
    kept = list(restored.answers.in_force("live"))
    assert kept == given[: len(kept)] != []
    assert restored.guidelines.read_text() == "Mark parties only."
    assert outcome(restored, "exp4") == expected
    assert advance(restored, "exp4", sessions=0) == ["session 0"]
    assert problems(restored) == []


def test_a_damaged_backup_restores_nothing_and_none_is_overwritten(copy, tmp_path):
    create_backup(copy, file := tmp_path / "backup.zip")
    with pytest.raises(CorefloopError, match="never overwritten"):
        create_backup(copy, file)
    with zipfile.ZipFile(file) as archive:
        middle = archive.getinfo("corefloop.db").header_offset + 5000
    content = file.read_bytes()
    for damaged in (content[:-100], content[:middle] + b"damage" + content[middle + 6 :]):
        file.write_bytes(damaged)
        with pytest.raises(CorefloopError, match="not a whole backup"):
            restore_backup(file, tmp_path / "new")
        assert sorted(path.name for path in tmp_path.iterdir()) == ["backup.zip", "copy"]


def test_the_migrations_make_the_schema(workspace):
    assert ScriptDirectory(database.MIGRATIONS).get_current_head() == database.REVISION
    assert schema_changes(workspace) == []


def test_a_database_from_a_newer_release_is_refused(workspace):
    with workspace.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(CorefloopError, match="newer corefloop"):
        Workspace.open(workspace.root).documents.count()


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ("database: postgresql://me:hunter2@127.0.0.1/db", "PGPASSWORD"),
        ("storage: s3://bucket", "corefloop move"),
        ("desk: tcp://127.0.0.1:1", "Did you mean 'dask'"),
    ],
)
def test_bad_team_settings_are_refused_without_repeating_a_password(workspace, settings, remedy):
    (workspace.root / "team.yaml").write_text(settings)
    with pytest.raises(CorefloopError, match=remedy) as refusal:
        workspace.documents.count()
    assert "hunter2" not in str(refusal.value)
