"""A finished run of a study, as it is kept under `results/`."""

import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

from pydantic import BaseModel, ValidationError

import corefloop
from corefloop.errors import CorefloopError
from corefloop.files import write_atomically
from corefloop_pipelines.runs import Run
from corefloop_pipelines.study.grid import Cell


class Record(BaseModel):
    """`key` is a hash of the settings, the seed, the corpus and the code that can change scores."""

    study: str
    corpus: str
    key: str
    commit: str
    hardware: str
    run: Run


def read_record(results: Path, cell: Cell) -> Record | None:
    path = _path(results, cell)
    try:
        return Record.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError:
        raise CorefloopError(f"{path} is damaged. Restore it, or delete it to run again.") from None


def write_record(results: Path, cell: Cell, record: Record) -> None:
    write_atomically(_path(results, cell), record.model_dump_json() + "\n")


def code_commit() -> str:
    """Of the running code, marked if that has changed since; its version if it is no checkout."""

    def git(*arguments: str) -> str:
        folder = Path(corefloop.__file__).parents[2]
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, text=True
        ).stdout.strip()

    if not git("ls-files", "src/corefloop/__init__.py"):
        return version("corefloop")
    changed = git("status", "--porcelain", "src", "pipelines")
    return git("rev-parse", "--short=10", "HEAD") + ("-changed" if changed else "")


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    threads = os.environ.get("OMP_NUM_THREADS", "unset")
    name = found[1] if found else platform.processor()
    return f"{name}, {os.cpu_count()} cores, OMP_NUM_THREADS {threads}"


def _path(results: Path, cell: Cell) -> Path:
    return results / "runs" / f"{cell}.json"
