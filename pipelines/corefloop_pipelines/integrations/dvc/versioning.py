"""The workspace's own git and DVC repository."""

import logging
import shutil
from pathlib import Path
from typing import Any

from corefloop.common.errors import CorefloopError
from corefloop.common.files import drafted_folder, remove_drafts, write_atomically
from corefloop.common.settings import merged
from corefloop_pipelines.integrations.dvc import snapshots
from corefloop_pipelines.integrations.dvc.git_locks import clear_stale_locks
from corefloop_pipelines.integrations.dvc.isolation import (
    CACHE,
    REPOSITORY_SETTINGS,
    dvc_repository,
    git,
)
from corefloop_pipelines.integrations.s3 import storage
from corefloop_pipelines.runs.erasures import Erasures
from corefloop_pipelines.runs.records import read_runs
from corefloop_pipelines.settings.team import TeamSettings
from corefloop_pipelines.settings.yaml_files import read_yaml
from corefloop_pipelines.workspace.folder import CHECKS, MARKER, Workspace
from corefloop_pipelines.workspace.locks import repository_lock

logging.getLogger("dvc").setLevel(logging.ERROR)  # Its advice on git is not for our users.

BUCKET_FOLDER = "dvc"
_DVC_FILES = {
    ".dvc/config": "[core]\nanalytics = false\ncheck_update = false\n[cache]\ndir = cache\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
    ".dvcignore": "*.draft\n",
}
_NO_DRAFTS = (":(exclude)*.draft", ":(exclude)*.draft/*")


def create_repository(workspace: Workspace) -> None:
    git(workspace.root, "init", "--initial-branch=main")
    for name, value in REPOSITORY_SETTINGS.items():
        git(workspace.root, "config", name, value)
    for name, content in _DVC_FILES.items():
        write_atomically(workspace.root / name, content)
    commit(workspace, "Create the workspace", Path())


def commit(workspace: Workspace, message: str, *paths: Path) -> str:
    """Commit the settings and `paths`, if they changed, and give the commit that has them.

    Whatever else the user has staged stays staged.
    """
    root = workspace.root
    with repository_lock(workspace):
        clear_stale_locks(root)
        optional = (workspace.guidelines, root / CHECKS, root / snapshots.FOLDER)
        own = (path for path in optional if path.parent == root and path.exists())
        kept = (MARKER, workspace.settings_file, workspace.experiments, *own, *paths)
        ours = ("--", *map(str, kept), *_NO_DRAFTS)
        git(root, "add", *ours)
        if git(root, "diff", "--cached", "--name-only", *ours):
            git(root, "commit", "--only", "--message", message, *ours)
        return git(root, "rev-parse", "HEAD")


def tag(workspace: Workspace, name: str) -> None:
    """Name the latest commit."""
    git(workspace.root, "tag", "--force", "--no-sign", "--", name)


def snapshot(workspace: Workspace, source: Path, path: Path, message: str) -> tuple[str, str]:
    """Version a copy of `source` at `path` in the workspace. Gives its DVC hash and git commit."""
    target = workspace.root / path
    pointer = target.with_suffix(".dvc")
    with repository_lock(workspace):
        remove_drafts(target.parent)
        for name in ("rwlock", "rwlock.lock", "lock"):  # DVC's, if it was killed: ours excludes it.
            (workspace.root / ".dvc" / "tmp" / name).unlink(missing_ok=True)
        pointer.unlink(missing_ok=True)  # It may have half written it.
        write_atomically(target.parent / ".gitignore", f"/{target.name}\n")
        with drafted_folder(target) as draft:
            shutil.copytree(source, draft, dirs_exist_ok=True)
        with dvc_repository(workspace.root, remote(workspace.team)) as repository:
            repository.add(str(target))
            if workspace.team.storage:
                repository.push([str(pointer)])
        data_hash = read_yaml(pointer)["outs"][0]["md5"]
        keep_snapshots(workspace, data_hash)
        return data_hash, commit(workspace, message, path.parent)


def keep_snapshots(workspace: Workspace, *more: str) -> None:
    """Have every session's snapshot inside the workspace, and safe from `dvc gc`."""
    with repository_lock(workspace):
        hashes = {*(data_hash for _, data_hash in _snapshots(workspace)), *more}
        remove_drafts(workspace.root / snapshots.FOLDER)
        snapshots.keep(workspace.root, sorted(hashes), in_bucket=bool(workspace.team.storage))


def lost_snapshots(workspace: Workspace, cache: Path) -> list[str]:
    """The model versions whose training data is not whole in that DVC cache."""
    read = snapshots.reader(cache)
    return [name for name, kept in _snapshots(workspace) if not snapshots.contents(read, kept)]


def restore(
    workspace: Workspace, path: Path, git_commit: str, data_hash: str, target: Path
) -> None:
    """Write the snapshot, less what is erased, into the folder `target`, if it has its hash."""
    root = workspace.root
    if data_hash not in git(root, "show", f"{git_commit}:{path.with_suffix('.dvc').as_posix()}"):
        raise CorefloopError(f"Commit {git_commit} has no snapshot {data_hash}. Restore a backup.")
    data_hash = Erasures.of(workspace).standing_for(data_hash)
    caches = (root / CACHE, *snapshots.users_caches(root))
    found = (snapshots.contents(snapshots.reader(cache), data_hash) for cache in caches)
    if not (files := next(filter(None, found), None) or _from_bucket(workspace, data_hash)):
        raise CorefloopError(
            f"The snapshot {data_hash} is missing or damaged in {root / CACHE}"
            + (" and in the bucket. Restore either" if workspace.team.storage else ". Restore that")
            + " from a backup."
        )
    with drafted_folder(target) as draft:
        for name, content in files.items():
            (draft / name).write_bytes(content)


def remote(team: TeamSettings) -> dict[str, Any]:
    """DVC's settings for the team's bucket."""
    if not team.storage:
        return {}
    endpoint = {"endpointurl": team.s3_endpoint} if team.s3_endpoint else {}
    bucket = {"url": storage.address(team, BUCKET_FOLDER), **endpoint}
    return {"core": {"remote": "team"}, "remote": {"team": bucket}}


def save_remote(workspace: Workspace, team: TeamSettings) -> None:
    """Note the team's bucket in DVC's own settings, for the `dvc` command."""
    with (
        dvc_repository(workspace.root, {}) as repository,
        repository.config.edit("local") as config,
    ):
        config.update(merged(config, remote(team)))


def check_repository(workspace: Workspace) -> None:
    git(workspace.root, "fsck", "--no-dangling")


def _snapshots(workspace: Workspace) -> list[tuple[str, str]]:
    """Each model version, in words, with the hash of what is kept of its training data."""
    erasures = Erasures.of(workspace)
    return [
        (f"{run.experiment} version {one.model_version}", erasures.standing_for(one.data_hash))
        for run in read_runs(workspace)
        for one in run.sessions
    ]


def _from_bucket(workspace: Workspace, data_hash: str) -> dict[str, bytes] | None:
    if not workspace.team.storage:
        return None
    with dvc_repository(workspace.root, remote(workspace.team)) as repository:
        bucket = repository.cloud.get_remote_odb()
        return snapshots.contents(
            lambda md5: bucket.fs.cat_file(bucket.oid_to_path(md5)), data_hash
        )
