"""The record of erased documents, and of the snapshots that stand in for those that held them."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop_pipelines.workspace.folder import Workspace

FILE = Path("runs", "erasures.json")


class Erasure(BaseModel):
    """`versions` are those that had learnt from the document, by experiment."""

    time: float
    by: str
    versions: dict[str, list[int]]
    finished: bool = False


class Erasures(BaseModel):
    """`snapshots` gives, for the hash of each that was destroyed, that of what was left of it."""

    documents: dict[str, Erasure] = {}
    snapshots: dict[str, str] = {}

    @classmethod
    def of(cls, workspace: Workspace) -> "Erasures":
        if not (path := workspace.root / FILE).exists():
            return cls()
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise CorefloopError(
                f"{path} is damaged. Restore it with `git -C {workspace.root} checkout {path}`."
            ) from None

    def save(self, workspace: Workspace) -> None:
        write_atomically(workspace.root / FILE, self.model_dump_json(indent=1))

    def standing_for(self, data_hash: str) -> str:
        while data_hash in self.snapshots:
            data_hash = self.snapshots[data_hash]
        return data_hash

    def learnt_by(self, experiment: str, version: int | None) -> list[str]:
        """The erased documents that it had learnt from."""
        erased = self.documents.items()
        return [name for name, one in erased if version in one.versions.get(experiment, ())]
