"""An experiment's model versions, and the lead's choice of the one in use."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.faults import explained
from corefloop_pipelines.live.checks import NotPossible, Unknown
from corefloop_pipelines.runs.erasures import Erasures
from corefloop_pipelines.runs.learnt import learnt_in, set_aside_since
from corefloop_pipelines.runs.records import Run, Session, chosen_run, read_runs
from corefloop_pipelines.store.directives import Directive, insert_directives
from corefloop_pipelines.workspace.experiments import require_experiment
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.locks import repository_lock

if TYPE_CHECKING:
    from corefloop_pipelines.integrations.mlflow.registry import Registry


@dataclass(frozen=True)
class Version:
    """`serves` and `warnings` are about now. The rest is as it was when the version was `made`.

    Attributes:
        answers: How many it has learnt from.
        outcome: Whether it was put in use, and why.
        differences: From the version that was in use. They quote the team's documents.
        warnings: Of work that it has learnt from, and that is now excluded, removed or erased.
    """

    experiment: str
    version: int
    serves: bool
    made: float
    answers: int
    outcome: str
    differences: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Choice:
    """Using the `former` version undoes it. If that is `version` itself, nothing has changed."""

    experiment: str
    version: int
    former: int | None
    warnings: list[str]


def list_versions(workspace: Workspace, experiment: str | None) -> list[Version]:
    """The oldest first, without any that was deleted in MLflow or is still being registered."""
    if experiment:
        require_experiment(workspace, experiment)
    if not read_runs(workspace, experiment or "*"):
        return []
    name = chosen_run(workspace, experiment).experiment
    registry = _registry(workspace, name)
    registered, champion = registry.numbers(), registry.champion()
    found = [
        Version(
            experiment=name,
            version=number,
            serves=number == champion,
            made=session.ended,
            answers=_answers_behind(run, session),
            outcome=session.outcome,
            differences=session.differences,
            warnings=_warnings(workspace, run, session),
        )
        for run in read_runs(workspace, name)
        for session in run.sessions
        if (number := session.model_version) and number in registered
    ]
    return sorted(found, key=lambda one: one.version)


def find_version(workspace: Workspace, experiment: str | None, number: int | None) -> Version:
    """With no number, the one in use."""
    if number is None:
        name = chosen_run(workspace, experiment).experiment
        number = _registry(workspace, name).require_champion()
    known = {one.version: one for one in list_versions(workspace, experiment)}
    if number not in known:
        others = f"The newest is {max(known)}" if known else "None has been trained yet"
        raise Unknown(
            f"There is no model version {number}. {others}; see `corefloop model list`. "
            "Nothing was changed."
        )
    return known[number]


def use_version(workspace: Workspace, experiment: str | None, number: int, by: str) -> Choice:
    """Make it the champion, which a running service follows, and log who did so."""
    chosen = find_version(workspace, experiment, number)
    registry = _registry(workspace, chosen.experiment)
    try:
        registry.require_whole(number)
    except CorefloopError as error:
        raise NotPossible(f"Cannot use version {number}. {error} Nothing was changed.") from None
    with repository_lock(workspace):
        if (former := registry.champion()) != number:
            entry = Directive("used", chosen.experiment, {"version": number, "former": former})
            with workspace.database.writing() as connection:  # No entry unless the alias moves.
                insert_directives(connection, [entry], by)
                registry.promote(number)
    return Choice(chosen.experiment, number, former, chosen.warnings)


def version_in_use(workspace: Workspace, experiment: str) -> int | None:
    """None if the registry names none, or cannot be read: a report of progress goes on without."""
    with suppress(CorefloopError, OSError), explained():
        return _registry(workspace, experiment).champion()
    return None


def _answers_behind(run: Run, session: Session) -> int:
    if session.answers_by:
        return sum(session.answers_by.values())
    behind = [session] if run.is_open_ended else run.sessions[: session.number + 1]
    return round(sum(one.measures.get("queries", 0) for one in behind))


def _warnings(workspace: Workspace, run: Run, session: Session) -> list[str]:
    erased = Erasures.of(workspace).learnt_by(run.experiment, session.model_version)
    work = [f"the erased document {name!r}" for name in erased]
    work.append(set_aside_since(workspace, learnt_in(workspace, run, session)))
    said = (f"Version {session.model_version} has learnt from {one}." for one in work if one)
    return list(dict.fromkeys(said))


def _registry(workspace: Workspace, experiment: str) -> "Registry":
    # Late, since BentoML's supervisor imports the service too, and has no use for MLflow.
    from corefloop_pipelines.integrations.mlflow.registry import Registry

    return Registry(workspace, experiment)
