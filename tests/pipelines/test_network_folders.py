"""The mounts are made up. The database is real."""

from types import SimpleNamespace

import psutil
import pytest

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.store import database
from corefloop_pipelines.store.tokens import TokenStore
from helpers import problems


@pytest.fixture
def mount(monkeypatch):
    mounts = [SimpleNamespace(mountpoint="/", fstype="ext4", opts="rw")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    return lambda folder, fstype, opts="rw": mounts.append(
        SimpleNamespace(mountpoint=str(folder), fstype=fstype, opts=opts)
    )


def journal(opened):
    with opened.reading() as connection:
        return connection.exec_driver_sql("PRAGMA journal_mode").scalar()


@pytest.mark.parametrize("fstype", ["nfs4", "cifs", "fuse.sshfs"])
def test_a_database_on_a_network_folder_has_no_write_ahead_log(mount, tmp_path, fstype):
    opened = database.Database(tmp_path / "a.db")
    mount(str(tmp_path)[:-1], fstype)
    opened.create()
    token = TokenStore(opened).create("ana")
    assert journal(opened) == "wal"
    opened.close()
    mount(tmp_path, "autofs")
    mount(tmp_path, fstype)
    assert (journal(opened), TokenStore(opened).owner(token)) == ("delete", "ana")


def test_the_doctor_names_a_mount_whose_locks_are_not_shared(mount, workspace):
    mount(workspace.root, "nfs", "rw,nolock,local_lock=none")
    [problem] = problems(workspace)
    assert "`nolock`" in problem


def test_a_busy_database_is_not_called_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "WAIT_SECONDS", 0)
    opened = database.Database(tmp_path / "a.db")
    opened.create()
    with opened.writing(), pytest.raises(CorefloopError, match="Another process is writing"):
        TokenStore(opened).create("ana")
