"""An experiment's settings: the workspace's, with the experiment's own file laid over them."""

import re

from corefloop.common.errors import CorefloopError
from corefloop.common.settings import merged
from corefloop_pipelines.settings.experiment import (
    NAME,
    Experiment,
    WorkspaceSettings,
    require_runnable,
)
from corefloop_pipelines.settings.yaml_files import read_yaml
from corefloop_pipelines.workspace.folder import Workspace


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


def load_experiment(
    workspace: Workspace, name: str, model: str | None = None, over: str | None = None
) -> Experiment:
    """`model` names a preset to use in place of the one in the settings.

    `over` names another experiment, whose file and defaults give what this one's file leaves out.
    """
    require_experiment(workspace, name)
    path = workspace.experiments / f"{name}.yaml"
    workspace_settings(workspace)  # Alone first, so that an error names the right file.
    shared = {k: v for k, v in read_yaml(workspace.settings_file).items() if k != "service"}
    base = {"defaults": workspace.defaults, "model": {"language": workspace.language}}
    shared, own = merged(base, shared), read_yaml(path)
    if over:
        load_experiment(workspace, over)
        shared = merged(shared, read_yaml(workspace.experiments / f"{over}.yaml"))
        own.pop("defaults", None)
    values = merged(shared, own)
    experiment = Experiment.parse(values, path)
    if model is not None:
        if experiment.starter == "accurate" and model == "fast":  # Or it would give the preset.
            values["starter"] = model
        experiment = Experiment.parse(merged(values, {"model": {"preset": model}}), "--model")
    require_runnable(experiment, path)
    return experiment
