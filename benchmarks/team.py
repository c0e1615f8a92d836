"""What the service's benchmarks share: a team's workspace, and annotators who know the gold."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx
import yaml

from corefloop.corpus.document import Document
from corefloop.corpus.sample import read_sample
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers import BIN, advance, corefloop, eventually, free_port, ok, running
from house_rules import Always, Never, Same, review_under
from texts import as_range, from_gold, review_from_gold, span_of

__all__ = [
    "BIN",
    "Always",
    "Never",
    "Same",
    "advance",
    "as_range",
    "corefloop",
    "eventually",
    "free_port",
    "from_gold",
    "ok",
    "review_from_gold",
    "review_under",
    "running",
    "span_of",
]


def workspace(
    folder: Path, pool: Sequence[Document], dev: Sequence[Document] = (), **settings: object
) -> Workspace:
    """With the sample as its corpus. The pool's gold stays with the caller."""
    made = create_workspace(folder / "workspace", read_sample())
    made.documents.add([document.unlabelled() for document in pool], Role.POOL, added=True)
    made.documents.add(dev, Role.DEV, added=True)
    made.settings_file.write_text(yaml.safe_dump(settings))
    return made


def as_long_passages(workspace: Workspace, tokens: int) -> Workspace:
    """Have `live` ask and train as the preset `long-passages` does, with passages of this size."""
    path = workspace.experiments / "live.yaml"
    live = yaml.safe_load(path.read_text())
    live["passage"] |= {"tokens": tokens, "context": None}
    live["model"] = {"optimiser": {"part_tokens": None, "restart_average": False}}
    path.write_text(yaml.safe_dump(live))
    return workspace


def ports() -> list[object]:
    return ["--mlflow-port", free_port(), "--prefect-port", free_port()]


@contextmanager
def started_up(workspace: Workspace) -> Iterator[httpx.Client]:
    """A client of `corefloop up`, which has only just been called and may not answer yet."""
    port = free_port()
    line = [BIN / "corefloop", "up", "-w", workspace.root, "--port", port, *ports()]
    with (
        subprocess.Popen(list(map(str, line)), stdout=sys.stderr) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
    ):
        try:
            yield client
        finally:
            process.terminate()
