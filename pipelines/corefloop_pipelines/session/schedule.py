"""Which run to advance, and which of its sessions are due."""

import logging
from collections.abc import Generator
from itertools import chain

from filelock import FileLock, Timeout

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.initial_models import initial_model_of, require_unseen
from corefloop_pipelines.runs.plan import (
    Plan,
    full_plan,
    learns_from_people,
    live_plan,
    simulated_plan,
)
from corefloop_pipelines.runs.records import Run, Session, read_runs
from corefloop_pipelines.session.draft import begin, being_registered, discard
from corefloop_pipelines.settings.experiment import FULL, LIVE, Experiment
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace

logger = logging.getLogger(__name__)


def sessions_due(
    workspace: Workspace,
    experiment: str,
    seed: int | None,
    count: int | None,
    model: str | None = None,
    flow_run: str = "",
) -> Generator[str]:
    """Begin up to `count` sessions (None: all), yielding each one's name for the caller to run it.

    Session 0 comes with the first, and the training afresh with the last. One process at a time
    advances an experiment; its lock dies with it.
    """
    settings = settings_of(workspace, experiment, model)
    lock = FileLock(workspace.scratch(f"{experiment}.run.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Waiting for another run of %s to end.", experiment)
        lock.acquire()
    try:
        done = 0
        if interrupted := being_registered(workspace, experiment):
            # Finished first, whatever has changed since, so that no version is left unrecorded.
            begin(
                workspace,
                interrupted.run,
                interrupted.session.model_copy(update={"flow_run": flow_run}),
            )
            yield interrupted.session.name
            discard(workspace, experiment)
            is_meant = model is None or interrupted.run.settings.model == settings.model
            if (
                not interrupted.run.is_open_ended
                and seed in (None, interrupted.run.seed)
                and is_meant
            ):
                seed, done = interrupted.run.seed, int(interrupted.session.number > 0)
        run = choose_run(workspace, experiment, settings, seed, same_model=model is not None)
        if run.settings != settings and not run.finished:
            logger.info(
                "This run keeps the settings it began with. Give a new seed to use today's."
            )
        while session := _next_session(workspace, run):
            if count is not None and done >= count and session.number and not session.afresh:
                break
            session.flow_run = flow_run
            begin(workspace, run, session)
            yield session.name
            discard(workspace, experiment)
            done += session.number > 0
            run = choose_run(workspace, experiment, settings, run.seed)
    finally:
        lock.release()


def settings_of(workspace: Workspace, experiment: str, model: str | None) -> Experiment:
    """`model` names a preset to use in place of the settings'. `full` learns as `live` does."""
    is_like_live = experiment == FULL and learns_from_people(workspace, experiment)
    return load_experiment(workspace, experiment, model, LIVE if is_like_live else None)


def choose_run(
    workspace: Workspace,
    experiment: str,
    settings: Experiment,
    seed: int | None,
    *,
    same_model: bool = False,
) -> Run:
    """The run with this seed. Without one: the unfinished run, or else one with the next seed.

    With `same_model`, an unfinished one of another model is passed over. `live` has only one run,
    which follows the workspace as it changes.
    """
    if seed is not None and seed < 0:
        raise CorefloopError(f"The seed cannot be {seed}. Give a whole number from 0.")
    runs, sessions = read_runs(workspace, experiment), []
    if experiment == LIVE and runs:
        seed, sessions, runs = runs[-1].seed, runs[-1].sessions, []
    resumes = seed is None and not learns_from_people(workspace, experiment)
    erased = workspace.directives.standing("erased").erased.keys()
    for run in reversed(runs):
        fits = not run.finished and (not same_model or run.settings.model == settings.model)
        lost = erased & {*run.plan.seed, *chain(*run.plan.batches), *run.plan.dev, *run.plan.test}
        if run.seed == seed and lost and not run.finished:
            raise CorefloopError(
                f"This run needs {min(lost)!r}, which has been erased. Give a new seed."
            )
        if run.seed == seed or (resumes and fits and not lost):
            return run
    if seed is None:
        seed = max((run.seed + 1 for run in runs), default=0)
    plan = _plan(workspace, experiment, settings, seed)
    return Run(experiment=experiment, seed=seed, settings=settings, plan=plan, sessions=sessions)


def _plan(workspace: Workspace, experiment: str, settings: Experiment, seed: int) -> Plan:
    initial = initial_model_of(workspace, experiment, settings)
    if learns_from_people(workspace, experiment):
        make = live_plan if experiment == LIVE else full_plan
        return make(workspace, settings.schedule, initial)
    plan = simulated_plan(workspace, settings.schedule, seed, needs_seed=not initial)
    if initial:
        used = {*chain(*plan.batches), *plan.dev, *plan.test}
        require_unseen(workspace, experiment, initial, used)
    return plan


def _next_session(workspace: Workspace, run: Run) -> Session | None:
    """None if the run is finished, or has nothing new to learn from."""
    if run.finished:
        return None
    if run.plan.batches or not learns_from_people(workspace, run.experiment):
        parent = run.sessions[-1].model_version if run.sessions else None
        return run.next_session(parent, afresh=len(run.sessions) > len(run.plan.batches))
    index = AnswerIndex(workspace.answers)
    answers = [] if run.is_open_ended and not run.sessions else list(index.in_force())
    if not run.sessions:
        return run.next_session(None, str(answers), answers_seen=len(answers))
    given = [str(answers), *(name for name, state in index.directives().held_out.items() if state)]
    given += (f"erased {name}" for name in index.directives().erased)  # It may have had no answers.
    logged = workspace.rules.logged().values()
    given += (f"rule {r.id} {r.state}" for r in logged if r.state in ("in force", "taken back"))
    if run.sessions[-1].inputs == run.inputs_hash(run.sessions[-1].number, *given):
        return None
    champion = Registry(workspace, LIVE).require_champion()
    return run.next_session(champion, *given, answers_seen=len(answers))
