"""git and DVC as corefloop runs them: apart from the user's own settings for either.

Those settings are for the user's own repositories. Some would put snapshots outside the workspace,
and others make a repository that DVC cannot read.
"""

import errno
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dvc.repo import Repo

from corefloop.common.errors import CorefloopError
from corefloop.common.settings import merged

CACHE = Path(".dvc", "cache")

# Also written into the repository, so that the user's own `git` and `dvc` leave it readable.
REPOSITORY_SETTINGS = {
    "core.excludesFile": os.devnull,
    "core.attributesFile": os.devnull,
    "core.autocrlf": "false",
    "core.safecrlf": "false",
    "core.splitIndex": "false",
}
_OUR_SETTINGS = {
    **REPOSITORY_SETTINGS,
    "user.name": "corefloop",
    "user.email": "corefloop@localhost",
    "commit.gpgsign": "false",
    "core.hooksPath": os.devnull,
    "gc.auto": "0",
}
_DVC_SETTINGS = ("DVC_GLOBAL_CONFIG_DIR", "DVC_SYSTEM_CONFIG_DIR")
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def git(root: Path, *arguments: str) -> str:
    if not shutil.which("git"):
        raise CorefloopError("corefloop needs git, which is not on the PATH. Install it.")
    if arguments[0] != "init" and not (root / ".git").exists():
        raise CorefloopError(f"{root / '.git'} is missing. Restore it from a backup.")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
    options = (part for pair in _OUR_SETTINGS.items() for part in ("-c", "=".join(pair)))
    # Named outright, a repository may belong to another member of the team.
    place = [] if arguments[0] == "init" else ["--git-dir=.git", "--work-tree=."]
    result = subprocess.run(
        ["git", *options, *place, *arguments],
        cwd=root,
        env=environment,
        capture_output=True,
        text=True,
    )
    if result.returncode:
        command = next(word for word in arguments if not word.startswith("-"))
        failure = f"git {command} failed in {root}: {result.stderr.strip()}"
        raise CorefloopError(failure) from _disk_error(result)
    return result.stdout.strip()


@contextmanager
def dvc_repository(root: Path, settings: Mapping[str, Any]) -> Iterator[Repo]:
    """It leaves git alone, and keeps no index of files between calls."""
    with tempfile.TemporaryDirectory() as scratch:
        ours = {
            "core": {"no_scm": True, "site_cache_dir": scratch},
            "cache": {"dir": str(root / CACHE), "type": "reflink,copy"},
        }
        with _settings_from(scratch):
            repository = Repo(str(root), config=merged(settings, ours))
        with repository:
            yield repository


@contextmanager
def _settings_from(folder: str) -> Iterator[None]:
    """Only the environment can tell DVC where the user's and the system's settings are."""
    before = {name: os.environ.get(name) for name in _DVC_SETTINGS}
    os.environ.update(dict.fromkeys(before, folder))
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name) if value is None else os.environ.update({name: value})


def _disk_error(result: subprocess.CompletedProcess[str]) -> OSError | None:
    """git ends a line with the system's words for the error."""
    if result.returncode == -signal.SIGXFSZ:
        return OSError(errno.EFBIG, os.strerror(errno.EFBIG))
    endings = {line.rpartition(": ")[2] for line in result.stderr.splitlines()}
    if any(line.endswith("write error. Out of diskspace") for line in endings):
        endings.add(os.strerror(errno.ENOSPC))
    return next(
        (OSError(n, os.strerror(n)) for n in _DISK_ERRORS if os.strerror(n) in endings), None
    )
