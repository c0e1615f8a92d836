"""Changing files in every commit of the workspace's repository.

A commit's hash changes with it. The old hash gets a replacement (`git replace`), so that it still
leads to that commit from wherever it was recorded.
"""

import shutil
from collections.abc import Callable, Collection
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from dulwich.object_store import DiskObjectStore
from dulwich.objects import S_ISGITLINK, Blob, Commit, Tag, Tree

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.dvc.git_locks import clear_stale_locks
from corefloop_pipelines.integrations.dvc.isolation import git

_AS_STORED = "--no-replace-objects"


def require_no_stash(root: Path) -> None:
    if git(root, "stash", "list"):
        raise CorefloopError(f"git has a stash in {root}, which would be lost. Apply or drop it.")


def rewrite(root: Path, names: Collection[str], change: Callable[[bytes], bytes]) -> None:
    """The files of those names, in any folder. If it is cut short, doing it again finishes it."""
    clear_stale_locks(root)
    for lock in root.glob(".git/objects/*/*.lock"):  # Only this function, killed, leaves one.
        lock.unlink()
    with closing(DiskObjectStore(str(root / ".git" / "objects"))) as store:

        @cache
        def rewritten(sha: Any) -> Any:
            one = store[sha].copy()
            if isinstance(one, Blob):
                one.data = change(one.data)
            elif isinstance(one, Tree):
                for name, mode, entry in one.items():
                    is_folder = mode & 0o40000 and not S_ISGITLINK(mode)
                    if is_folder or name.decode(errors="replace") in names:
                        one[name] = (mode, rewritten(entry))
            elif isinstance(one, Commit):
                now = rewritten(one.tree), list(map(rewritten, one.parents))
                if now != (one.tree, one.parents):
                    one.tree, one.parents = now
            elif isinstance(one, Tag) and (target := rewritten(one.object[1])) != one.object[1]:
                one.object = (one.object[0], target)
            if one.id != sha:
                store.add_object(one)
            return one.id

        commits = git(root, _AS_STORED, "rev-list", "--all", "--topo-order", "--reverse").split()
        refs = git(root, _AS_STORED, "show-ref", "--head").splitlines()
        places = [(sha, f"refs/replace/{sha}") for sha in commits] + [r.split() for r in refs]
        moves = [(ref, sha, rewritten(sha.encode()).decode()) for sha, ref in places]
    for ref, old, new in moves:  # The replacements come first, while the old commits are known.
        if new != old:
            git(root, _AS_STORED, "update-ref", ref, new)


def prune(root: Path) -> None:
    """Delete every object that no commit has any more."""
    info = root / ".git" / "objects" / "info"  # Its lists of commits only speed git up.
    shutil.rmtree(info / "commit-graphs", ignore_errors=True)
    (info / "commit-graph").unlink(missing_ok=True)
    git(root, _AS_STORED, "reflog", "expire", "--expire=all", "--all")
    git(root, _AS_STORED, "repack", "-a", "-d", "-q")
    git(root, _AS_STORED, "prune", "--expire=now")
