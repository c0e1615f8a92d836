"""The lock files that a killed git leaves, told apart from those of a git that is at work."""

import time
from pathlib import Path

import psutil

from corefloop.common.errors import CorefloopError

_SECONDS_FOR_UNSEEN = 3  # A git on another machine, or of another user, is given this long.
_SECONDS_FOR_SEEN = 10


class GitLockError(CorefloopError):
    pass


def clear_stale_locks(root: Path) -> None:
    folder, start = root / ".git", time.monotonic()
    for path in (*folder.glob("*.lock"), *folder.glob("refs/**/*.lock")):
        while path.exists():
            if (waited := time.monotonic() - start) < _SECONDS_FOR_UNSEEN:
                time.sleep(0.1)
            elif (holder := _holder(root, path)) is None:
                path.unlink(missing_ok=True)
            elif waited < _SECONDS_FOR_SEEN:
                time.sleep(0.5)
            else:
                raise GitLockError(
                    f"Process {holder} is using git in {root}, and holds {path.name}. "
                    "Let it finish, and run the command again: no work is lost."
                )


def _holder(root: Path, lock: Path) -> int | None:
    """git closes its lock while it waits for an editor, so any git in the workspace may hold it."""
    for process in psutil.process_iter(["name", "cwd", "open_files"]):
        name, folder, files = (process.info[key] for key in ("name", "cwd", "open_files"))
        is_git_here = name == "git" and folder and Path(folder).is_relative_to(root)
        if is_git_here or any(file.path == str(lock) for file in files or ()):
            return process.pid
    return None
