"""An experiment's settings: the workspace's, with the experiment's own file laid over them."""

import re
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator

from corefloop.annotation.cost import Times
from corefloop.annotation.protocol import Protocol
from corefloop.annotation.recipes import RECIPES
from corefloop.errors import CorefloopError
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.selection.selectors import SELECTORS
from corefloop.settings import Settings, merged, read_yaml
from corefloop_pipelines.service_settings import ServiceSettings
from corefloop_pipelines.workspace import Workspace

FULL = "full"
LIVE = "live"
_NAME = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)


class Schedule(Settings):
    """Shares are of the training documents. The last session takes whatever is left."""

    seed_share: float = Field(default=0.25, gt=0, le=1)
    session_share: float = Field(default=0.1, gt=0, le=1)
    sessions: PositiveInt = 8
    queries_per_document: NonNegativeInt = 20


class Experiment(Settings):
    protocol: Protocol = Protocol()
    selector: str = "entropy"
    recipe: str = "corrected"
    schedule: Schedule = Schedule()
    model: ModelSettings = ModelSettings()
    stopping: Stopping = Stopping()
    times: Times = Times()

    @field_validator("selector", "recipe")
    @classmethod
    def _is_known(cls, name: str, field: Any) -> str:
        known = SELECTORS if field.field_name == "selector" else RECIPES
        if name not in known:
            raise ValueError(f"choose from {', '.join(known)}")
        return name


class WorkspaceSettings(Experiment):
    service: ServiceSettings = ServiceSettings()


def workspace_settings(workspace: Workspace) -> WorkspaceSettings:
    return WorkspaceSettings.parse(read_yaml(workspace.settings_file), workspace.settings_file)


def experiment_names(workspace: Workspace) -> list[str]:
    names = (path.stem for path in workspace.experiments.glob("*.yaml"))
    return sorted(filter(_NAME.fullmatch, names))


def require_experiment(workspace: Workspace, name: str) -> None:
    if name not in (names := experiment_names(workspace)):
        raise CorefloopError(
            f"There is no experiment {name!r}. Choose from {', '.join(names)}, or copy a file in "
            f"{workspace.experiments} (names take letters, digits, - and _)."
        )


def load_experiment(workspace: Workspace, name: str, model: str | None = None) -> Experiment:
    """`model` names a preset to use in place of the one in the settings."""
    require_experiment(workspace, name)
    path = workspace.experiments / f"{name}.yaml"
    workspace_settings(workspace)  # Alone first, so that an error names the right file.
    shared = {k: v for k, v in read_yaml(workspace.settings_file).items() if k != "service"}
    values = merged(shared, read_yaml(path))
    experiment = Experiment.parse(values, path)
    if model is None:
        return experiment
    return Experiment.parse(merged(values, {"model": {"preset": model}}), "--model")
