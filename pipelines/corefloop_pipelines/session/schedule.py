"""Which run to advance, and which of its sessions are due."""

import logging
from collections.abc import Generator

from filelock import FileLock, Timeout

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.session.draft import begin, being_registered, discard
from corefloop_pipelines.session.sources import answer_source
from corefloop_pipelines.settings.experiment import Experiment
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
    settings = answer_source(experiment).settings_of(workspace, experiment, model)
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
        while session := answer_source(experiment).next_session(workspace, run):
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


def choose_run(
    workspace: Workspace,
    experiment: str,
    settings: Experiment,
    seed: int | None,
    *,
    same_model: bool = False,
) -> Run:
    """The run to advance. With `same_model`, an unfinished one of another model is passed over."""
    if seed is not None and seed < 0:
        raise CorefloopError(f"The seed cannot be {seed}. Give a whole number from 0.")
    return answer_source(experiment).choose_run(workspace, experiment, settings, seed, same_model)
