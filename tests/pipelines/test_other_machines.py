"""The user's own git and DVC, their everyday commands, and what they delete or upgrade."""

import errno
import os
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.admin import backup, outputs
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.integrations.dvc import git_locks, versioning
from corefloop_pipelines.integrations.faults import explained, may_pass
from corefloop_pipelines.integrations.mlflow import tracking_store
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.store.database import Database
from helpers import BIN, advance, copy_workspace, corefloop, eventually, problems
from older_mlflow import as_an_older_mlflow_left_it
from stack import SERVERS

pytestmark = pytest.mark.slow

GIT_SETTINGS = """
[init]
defaultRefFormat = reftable
defaultObjectFormat = sha256
[core]
splitIndex = true
autocrlf = true
safecrlf = true
[commit]
gpgsign = true
[user]
name = Ana
email = ana@example.org
"""


def run(workspace, *command):
    return subprocess.check_output(command, cwd=workspace.root, text=True)


@pytest.fixture
def copy(finished, tmp_path):
    return copy_workspace(finished.root, tmp_path / "copy")


@pytest.fixture
def own_settings(tmp_path, monkeypatch):
    """A home with ordinary settings for git and DVC. Gives the DVC cache that they name."""
    for name, content in {
        "git/config": GIT_SETTINGS,
        "git/ignore": "*.json\n*.yaml\n*.dvc\nruns/\ndata\n",
        "git/attributes": "* text eol=crlf\n",
        "dvc/config": f"[cache]\ndir = {tmp_path / 'shared'}\ntype = symlink\n",
    }.items():
        (tmp_path / "home" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "home" / name).write_text(content)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    return tmp_path / "shared"


@pytest.mark.environment
@pytest.mark.skipif(
    not (SERVERS / "git").exists(), reason="Reftable needs the git of `make servers`"
)
def test_a_users_own_settings_change_nothing(
    own_settings, sample, rule_model, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", str(SERVERS), prepend=os.pathsep)
    workspace = create_workspace(tmp_path / "w", sample)
    workspace.settings_file.write_text("stopping: {max_epochs: 1}\n")
    advance(workspace, "exp0", sessions=0)
    assert run(workspace, "git", "status", "--porcelain") == ""
    assert "up to date" in run(workspace, BIN / "dvc", "status")
    advance(workspace, "exp0")
    assert not own_settings.exists()
    assert problems(workspace) == []


def test_snapshots_that_went_to_a_global_cache_are_backed_up(copy, own_settings, tmp_path):
    shutil.rmtree(copy.root / "snapshots")
    shutil.move(copy.root / versioning.CACHE, own_settings)
    outputs.restore_training_data(copy, "exp4", 1, tmp_path / "out")
    assert backup.create_backup(copy, tmp_path / "backup.zip") == []
    shutil.rmtree(own_settings)
    restored = backup.restore_backup(tmp_path / "backup.zip", tmp_path / "restored")
    assert problems(restored) == problems(copy) == []
    assert run(restored, "git", "status", "--porcelain", "snapshots") == ""


def test_a_backup_that_lacks_a_snapshot_says_so_and_keeps_the_rest(copy, tmp_path):
    data_hash = Registry(copy, "exp4").version(2).tags["data_hash"]
    (copy.root / versioning.CACHE / "files/md5" / data_hash[:2] / data_hash[2:]).unlink()
    said = corefloop("backup", "create", tmp_path / "b.zip", "-w", copy.root, succeeds=False)
    assert "training data of exp4 version 2 is missing" in said.stderr
    assert "corefloop.db" in zipfile.ZipFile(tmp_path / "b.zip").namelist()


def test_every_snapshot_survives_dvc_gc(copy):
    run(copy, BIN / "dvc", "gc", "--workspace", "--force")
    assert problems(copy) == []


def test_what_the_user_staged_stays_staged(copy):
    (copy.root / "notes.txt").write_text("Mine.")
    run(copy, "git", "add", "notes.txt")
    copy.settings_file.write_text("{}")
    versioning.commit(copy, "Change the settings")
    assert run(copy, "git", "show", "--name-only", "--format=").split() == ["corefloop.yaml"]
    assert run(copy, "git", "diff", "--cached", "--name-only").split() == ["notes.txt"]


def test_the_lock_of_a_git_at_work_is_left_alone(copy, monkeypatch):
    monkeypatch.setattr(git_locks, "_SECONDS_FOR_UNSEEN", 0)
    monkeypatch.setattr(git_locks, "_SECONDS_FOR_SEEN", 0)
    copy.guidelines.write_text("Mark everything.")
    editing = ["git", "-c", "user.name=Ana", "-c", "user.email=a@example.org", "commit", "--all"]
    editor = {**os.environ, "GIT_EDITOR": "cat >"}  # The message is what it is sent.
    with subprocess.Popen(editing, cwd=copy.root, env=editor, stdin=subprocess.PIPE) as git:
        eventually((copy.root / ".git/index.lock").exists)
        with pytest.raises(CorefloopError, match=f"Process {git.pid} is using git") as raised:
            versioning.commit(copy, "Ours")
        git.communicate(b"Hers")
    assert git.returncode == 0 and may_pass(raised.value)


def test_an_older_mlflows_database_is_backed_up_and_migrated(copy):
    revision = as_an_older_mlflow_left_it(copy.root / tracking_store.DATABASE)
    assert problems(copy) == []
    with closing(sqlite3.connect(copy.root / f"mlflow/before-{revision}.db")) as kept:
        assert kept.execute("SELECT * FROM alembic_version").fetchall() == [(revision,)]
        assert kept.execute("SELECT count(*) FROM model_versions").fetchone() == (4,)


def test_a_newer_mlflows_database_is_refused_untouched(copy):
    with closing(sqlite3.connect(copy.root / tracking_store.DATABASE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(CorefloopError, match="newer MLflow"):
        Registry(copy, "exp4")


def test_deleting_an_experiment_or_a_run_in_mlflow_does_not_block_training(
    rule_workspace, rule_model, tmp_path
):
    workspace = copy_workspace(rule_workspace, tmp_path / "w")
    advance(workspace, "exp0", sessions=0)
    client = Registry(workspace, "exp0").client
    experiment = client.get_experiment_by_name("exp0").experiment_id
    client.delete_experiment(experiment)
    assert advance(workspace, "exp0") == ["session 1"]
    for deleted in client.search_runs([experiment]):
        client.delete_run(deleted.info.run_id)
    assert advance(workspace, "exp0") == ["session 2"]
    assert problems(workspace) == []


def test_a_disk_fault_is_told_by_its_code_and_not_by_its_words(tmp_path):
    def fail(error):
        with explained():
            raise error

    with pytest.raises(CorefloopError, match=r"^No document 'the disk is full'"):
        fail(CorefloopError("No document 'the disk is full'."))
    with pytest.raises(ValueError):
        fail(ValueError("No space left"))
    with pytest.raises(CorefloopError, match=r"read-only\. Make it writable"):
        fail(OSError(errno.EROFS, "Read-only file system"))
    with (
        pytest.raises(CorefloopError, match="is full"),
        explained(),
        Path("/dev/full").open("w") as full,
    ):
        full.write("more")
    database = Database(tmp_path / "small.db")
    database.create()
    for pragma, said in (("max_page_count=1", "is full"), ("query_only=1", "is read-only")):
        with pytest.raises(CorefloopError, match=said), database.reading() as connection:
            connection.exec_driver_sql(f"PRAGMA {pragma}")
            connection.exec_driver_sql("CREATE TABLE more AS SELECT zeroblob(100000)")
