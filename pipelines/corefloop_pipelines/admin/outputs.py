"""What a workspace gives back: a model, and training data."""

import io
import json
import logging
import tempfile
from pathlib import Path
from zipfile import ZipFile

from corefloop.annotation.house_rules.rule import write_rules
from corefloop.common.files import drafted_folder
from corefloop.model.committee import copy_first_member
from corefloop.model.starter import TRAINING_TEXTS, training_hashes
from corefloop_pipelines.admin.creation import require_vacant
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.erasures import Erasures
from corefloop_pipelines.runs.initial_models import initial_model_of, stand_in
from corefloop_pipelines.runs.learnt import learnt_in
from corefloop_pipelines.runs.records import HASH_DIGITS, chosen_run, read_runs
from corefloop_pipelines.workspace.folder import Workspace

logger = logging.getLogger(__name__)
# Two of them name people and documents. The rules that go along are those in force now.
_KEPT_HERE = ("settings", "left_out", "erased_documents", "house_rules")


def export_model(
    workspace: Workspace, experiment: str | None, folder: Path, version: int | None = None
) -> tuple[str, int]:
    """Write a version, or else the champion, with a note of its origin. Gives name and version."""
    require_vacant(folder)
    name = chosen_run(workspace, experiment).experiment
    registry = Registry(workspace, name)
    version = registry.require_champion() if version is None else version
    registry.require_whole(version)
    tags = {k: v for k, v in registry.version(version).tags.items() if k not in _KEPT_HERE}
    origin = {"workspace": workspace.id, "experiment": name, "version": version, **tags}
    with drafted_folder(folder.resolve()) as draft:
        copy_first_member(registry.folder(version), draft)
        write_rules(workspace.rules.in_force(), draft)
        (draft / TRAINING_TEXTS).write_text(_training_texts(workspace, name, version))
        (draft / "origin.json").write_text(json.dumps(origin, indent=1) + "\n")
    return name, version


def zipped_model(workspace: Workspace, experiment: str, version: int) -> bytes:
    """The files that `export_model` writes."""
    with tempfile.TemporaryDirectory(prefix="corefloop-") as scratch:
        folder = Path(scratch, "model")
        export_model(workspace, experiment, folder, version)
        with ZipFile(content := io.BytesIO(), "w") as archive:  # Weights hardly compress.
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
        return content.getvalue()


def newer_version_notes(workspace: Workspace, experiment: str | None) -> list[str]:
    """For someone who is given the champion, and may expect it to be the model last trained."""
    if stand_in(workspace, experiment):
        return []
    run = chosen_run(workspace, experiment)
    champion = Registry(workspace, run.experiment).require_champion()
    newest = max((session.model_version or 0 for session in run.sessions), default=0)
    if newest <= champion:
        return []
    option = f" --experiment {experiment}" if experiment else ""
    return [
        f"Version {newest} is newer, but is not in use. `corefloop model list{option}` says more, "
        f"and `corefloop model use {newest}{option}` puts it in use."
    ]


def _training_texts(workspace: Workspace, experiment: str, version: int) -> str:
    """Their hashes, so that a project that starts from the model never scores it on them."""
    hashes: set[str] = set()
    for run in read_runs(workspace, experiment):
        for session in (s for s in run.sessions if s.model_version == version):
            texts = set(learnt_in(workspace, run, session).texts)
            listings = workspace.documents.listings(with_removed=True)
            hashes |= {e.text_hash for e in listings if e.text_hash[:HASH_DIGITS] in texts}
            if initial := initial_model_of(workspace, experiment, run.settings):
                hashes |= training_hashes(initial)
    return "".join(f"{digest}\n" for digest in sorted(hashes))


def restore_training_data(workspace: Workspace, experiment: str, version: int, folder: Path) -> str:
    """Write what a registered version was trained on into `folder`, and give its hash."""
    require_vacant(folder)
    chosen_run(workspace, experiment)
    tags = Registry(workspace, experiment).version(version).tags
    versioning.restore(
        workspace, Path(tags["data_path"]), tags["data_commit"], tags["data_hash"], folder.resolve()
    )
    for name in Erasures.of(workspace).learnt_by(experiment, version):
        logger.warning("The document %r has been erased. This is the rest of the data.", name)
    return tags["data_hash"]
