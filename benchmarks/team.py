"""What the service's benchmarks share: a team's workspace, and annotators who know the gold."""

import sys
from collections.abc import Sequence
from pathlib import Path

import yaml

from corefloop.corpus.document import Document
from corefloop.corpus.sample import read_sample
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers import corefloop, eventually, free_port, ok, running
from texts import from_gold, review_from_gold

__all__ = ["corefloop", "eventually", "from_gold", "ok", "review_from_gold", "running"]


def workspace(
    folder: Path, pool: Sequence[Document], dev: Sequence[Document] = (), **settings: object
) -> Workspace:
    """Seeded with the sample. The pool's gold stays with the caller."""
    made = create_workspace(folder / "workspace", read_sample())
    made.documents.add([document.unlabelled() for document in pool], Role.POOL, added=True)
    made.documents.add(dev, Role.DEV, added=True)
    made.settings_file.write_text(yaml.safe_dump(settings))
    return made


def ports() -> list[object]:
    return ["--mlflow-port", free_port(), "--prefect-port", free_port()]
