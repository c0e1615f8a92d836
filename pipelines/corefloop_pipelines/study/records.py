"""A finished run of a study, as it is kept under `results/`."""

import hashlib
import json
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

import corefloop
from corefloop.common.cores import usable_cores
from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.model.starter import STARTERS
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.settings.results_version import RESULTS_VERSION
from corefloop_pipelines.study.grid import Cell
from corefloop_pipelines.workspace.packing import digest, pack

_VERSION_1 = "6f202cf2a0dcaf8d"  # Stored keys of version 1 hold this hash of its source code.


class Record(BaseModel):
    """`key` is a hash of the settings, the seed, the corpus, any starter and `RESULTS_VERSION`."""

    study: str
    corpus: str
    key: str
    commit: str
    hardware: str
    run: Run

    def is_current(self, cell: Cell, corpus_digest: str) -> bool:
        """A setting that was added since the run counts as unchanged while it has its default."""
        stored = self.run.settings.model_dump(mode="json", exclude_unset=True)
        has_key = self.key == result_key(stored, cell, corpus_digest)
        return has_key and self.run.settings == cell.settings


def result_key(settings: dict[str, Any], cell: Cell, corpus_digest: str) -> str:
    """A starter that is not in the package counts by its path alone."""
    code = {1: _VERSION_1}.get(RESULTS_VERSION, RESULTS_VERSION)
    inputs = [settings, cell.seed, corpus_digest, code]
    if (starter := cell.settings.starter_folder) and starter in STARTERS.values():
        inputs.append(digest(pack(starter)))
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16]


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
    return f"{name}, {usable_cores()} cores, OMP_NUM_THREADS {threads}"


def _path(results: Path, cell: Cell) -> Path:
    return results / "runs" / f"{cell}.json"
