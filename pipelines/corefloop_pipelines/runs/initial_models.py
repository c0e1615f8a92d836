"""The trained model that an experiment begins with, in place of an untrained one."""

from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.model.resolver import read_description
from corefloop.model.starter import training_hashes
from corefloop_pipelines.runs.plan import learns_from_people
from corefloop_pipelines.settings.experiment import LIVE, Experiment
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace


def initial_model_of(workspace: Workspace, experiment: str, settings: Experiment) -> Path | None:
    """The workspace's own, or else the starter if the settings ask for it.

    A simulation never takes the first, which may have trained on the documents that it scores.
    """
    if workspace.initial_model.exists() and learns_from_people(workspace, experiment):
        folder = workspace.initial_model
    elif settings.starter_folder:
        folder = settings.starter_folder
    else:
        return None
    return folder if settings.model.can_continue(read_description(folder)[0]) else None


def stand_in(workspace: Workspace, experiment: str | None) -> Path | None:
    """What predicts for a workspace in which nothing has run yet."""
    if experiment not in (None, LIVE) or any(workspace.runs.glob("*/seed-*/run.json")):
        return None
    folder = initial_model_of(workspace, LIVE, load_experiment(workspace, LIVE))
    is_same_scheme = folder and read_description(folder)[1]["singletons"] == workspace.singletons
    return folder if is_same_scheme else None


def require_unseen(workspace: Workspace, experiment: str, model: Path, names: set[str]) -> None:
    """A simulation must not ask about, or be scored on, what the starter has learnt."""
    hashes = training_hashes(model)
    seen = [e.id for e in workspace.documents.listings() if e.id in names and e.text_hash in hashes]
    if seen:
        raise CorefloopError(
            f"{experiment} begins from a starter that was trained on {len(seen)} of its documents, "
            f"such as {seen[0]!r}. Set `starter` to false, or use another corpus."
        )
