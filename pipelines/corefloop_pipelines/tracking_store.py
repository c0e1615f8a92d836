"""The workspace's MLflow database and artifact folder."""

import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock
from mlflow import MlflowClient

from corefloop.files import write_atomically
from corefloop_pipelines.workspace import Workspace

# MLflow stores absolute addresses in these columns.
_ADDRESSES = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "storage_location"),
)


def tracking_uri(workspace: Workspace) -> str:
    return f"sqlite:///{quote(str(_folder(workspace) / 'mlflow.db'))}"


def artifact_root(workspace: Workspace) -> str:
    return (_folder(workspace) / "artifacts").as_uri()


def connect(workspace: Workspace) -> MlflowClient:
    """Make the database if need be, and mend its addresses if the workspace has moved."""
    folder, root = _folder(workspace), artifact_root(workspace)
    noted = folder / "artifact-root.txt"
    with FileLock(workspace.scratch("mlflow.lock")):
        folder.mkdir(exist_ok=True)
        client = MlflowClient(tracking_uri(workspace), tracking_uri(workspace))
        former = noted.read_text() if noted.exists() else None
        if former != root:
            if former:
                _readdress(folder / "mlflow.db", former, root)
            write_atomically(noted, root)
    return client


def _readdress(database: Path, former: str, root: str) -> None:
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        for table, column in _ADDRESSES:
            connection.execute(
                f"UPDATE {table} SET {column} = :root || substr({column}, length(:former) + 1) "
                f"WHERE substr({column}, 1, length(:former)) = :former",
                {"root": root, "former": former},
            )


def _folder(workspace: Workspace) -> Path:
    return workspace.root / "mlflow"
