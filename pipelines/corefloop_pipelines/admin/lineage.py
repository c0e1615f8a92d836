"""Checking that every model version can be traced to its session, its data and its parent."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.integrations.mlflow.registry import ModelVersion, Registry
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.session.draft import being_registered
from corefloop_pipelines.workspace import packing
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.locks import repository_lock


def lineage_problems(workspace: Workspace, experiment: str) -> Iterator[str]:
    registry = Registry(workspace, experiment)
    with repository_lock(workspace):  # So that the two lists are of one moment.
        found = registry.client.search_model_versions(f"name = '{experiment}'")
        sessions = {
            s.model_version: s for r in read_runs(workspace, experiment) for s in r.sessions
        }
        interrupted = being_registered(workspace, experiment)
    versions = {int(version.version): version for version in found}
    for number in sorted(filter(None, sessions.keys() - versions.keys())):
        yield f"Version {number} is not in MLflow. Restore a backup."
    for number, version in sorted(versions.items()):
        if number in sessions:
            for problem in _problems(workspace, registry, version, sessions[number]):
                yield f"Version {number}: {problem}"
        elif interrupted:
            yield f"Version {number} is half registered. `corefloop run {experiment}` finishes it."
        else:
            yield f"Version {number} belongs to no session. Restore runs/, or delete it in MLflow."
    if sessions and registry.champion() not in versions:
        yield "No version has the alias champion. Choose one with `corefloop model use`."


def _problems(
    workspace: Workspace, registry: Registry, version: ModelVersion, session: Session
) -> Iterator[str]:
    tags = version.tags
    recorded = {
        "data_hash": session.data_hash,
        "data_commit": session.data_commit,
        "parent_version": str(session.parent_version or "none"),
    }
    for name, value in recorded.items():
        if tags.get(name) != value:
            yield f"its {name} is {tags.get(name)}, not its session's {value}. Correct the tag."
    if (status := registry.client.get_run(str(version.run_id)).info.status) != "FINISHED":
        yield f"its MLflow run is {status}. End it in MLflow."
    try:
        with tempfile.TemporaryDirectory() as scratch:
            path, target = Path(tags.get("data_path", "")), Path(scratch, "data")
            versioning.restore(workspace, path, session.data_commit, session.data_hash, target)
    except CorefloopError as error:
        yield str(error)
    try:
        folder = registry.folder(int(version.version))
        if "model_hash" not in tags:  # Workspace format 1 kept none.
            load_resolver(folder, workspace.cache, quantised=False)
        elif packing.digest(packing.pack(folder)) != tags["model_hash"]:
            yield f"its files in {folder} are not those registered. Restore them from a backup."
    except (CorefloopError, OSError) as error:
        yield str(error)
