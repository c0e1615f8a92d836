"""An experiment's settings: the workspace's, with the experiment's own file laid over them."""

import re
from typing import Literal

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

from corefloop.annotation.cost import Times
from corefloop.annotation.protocol import Protocol
from corefloop.annotation.recipes import RECIPES
from corefloop.errors import CorefloopError
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.selection.passages import PassageSettings
from corefloop.selection.selectors import COMMITTEE, selector_names
from corefloop.settings import Settings, merged, read_yaml
from corefloop_pipelines.service_settings import ServiceSettings
from corefloop_pipelines.workspace import Workspace

FULL = "full"
LIVE = "live"
NAME = "[A-Za-z0-9][A-Za-z0-9_-]*"


class Schedule(Settings):
    """Shares are of the training documents. The last session takes whatever is left.

    A count of documents replaces its share, and `hours` replaces `queries_per_document`.
    """

    seed_share: float = Field(default=0.25, gt=0, le=1)
    session_share: float = Field(default=0.1, gt=0, le=1)
    sessions: PositiveInt = 8
    queries_per_document: NonNegativeInt = 20
    seed_documents: PositiveInt | None = None
    session_documents: PositiveInt | None = None
    hours: PositiveFloat | None = None


class SelfTraining(Settings):
    """A new model first trains for `epochs` on the last one's labels of up to `tokens` of the pool.

    It then trains on the answers alone, so that it does not end on its parent's mistakes.
    """

    epochs: NonNegativeInt = 0
    tokens: PositiveInt = 200_000


class Experiment(Settings):
    query: Literal["pair", "passage"] = "pair"
    passage: PassageSettings = PassageSettings()
    protocol: Protocol = Protocol()
    selector: str = "entropy"
    recipe: str = "corrected"
    self_training: SelfTraining = SelfTraining()
    schedule: Schedule = Schedule()
    model: ModelSettings = ModelSettings()
    stopping: Stopping = Stopping()
    times: Times = Times()

    @field_validator("recipe")
    @classmethod
    def _is_a_recipe(cls, name: str) -> str:
        if name not in RECIPES:
            raise ValueError(f"choose from {', '.join(RECIPES)}")
        return name

    @property
    def has_committee(self) -> bool:
        return self.selector == COMMITTEE


class WorkspaceSettings(Experiment):
    service: ServiceSettings = ServiceSettings()


def workspace_settings(workspace: Workspace) -> WorkspaceSettings:
    return WorkspaceSettings.parse(read_yaml(workspace.settings_file), workspace.settings_file)


def experiment_names(workspace: Workspace) -> list[str]:
    names = (path.stem for path in workspace.experiments.glob("*.yaml"))
    return sorted(name for name in names if re.fullmatch(NAME, name))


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
    shared = {
        k: v for k, v in read_yaml(workspace.settings_file).items() if k in Experiment.model_fields
    }
    values = merged(shared, read_yaml(path))
    experiment = Experiment.parse(values, path)
    if model is not None:
        experiment = Experiment.parse(merged(values, {"model": {"preset": model}}), "--model")
    require_runnable(experiment, path)
    return experiment


def require_runnable(experiment: Experiment, source: object) -> None:
    """Checked apart from parsing: a past run's record must open without its selector installed."""
    if experiment.selector not in (names := selector_names()):
        raise CorefloopError(
            f"{source}: the setting 'selector' cannot be {experiment.selector!r}. Choose from "
            f"{', '.join(names)}, or install the package that offers it."
        )
    if experiment.has_committee and experiment.model.preset == "allennlp":
        raise CorefloopError(
            f"{source}: the allennlp model cannot sit on a committee. Change 'selector' or "
            "'model.preset'."
        )
