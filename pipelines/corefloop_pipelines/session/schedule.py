"""Which run to advance, and which of its sessions are due."""

import hashlib
import json
import logging
import time
from collections.abc import Generator

from filelock import FileLock, Timeout

from corefloop_pipelines.experiments import LIVE, load_experiment
from corefloop_pipelines.registry import Registry
from corefloop_pipelines.runs import Run, Session, choose_run
from corefloop_pipelines.session.draft import begin, being_registered, discard
from corefloop_pipelines.workspace import Workspace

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
    settings = load_experiment(workspace, experiment, model)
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
            if experiment != LIVE and seed in (None, interrupted.run.seed) and is_meant:
                seed, done = interrupted.run.seed, int(interrupted.session.number > 0)
        run = choose_run(workspace, experiment, settings, seed, same_model=model is not None)
        if experiment != LIVE and run.settings != settings and not run.finished:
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


def _next_session(workspace: Workspace, run: Run) -> Session | None:
    if run.finished:
        return None
    number, answers = len(run.sessions), []
    given = [run.model_dump_json(exclude={"sessions"})]
    if run.experiment == LIVE:
        answers = list(workspace.answers.in_force(LIVE)) if number else []
        given.append(str(answers))
        if number and run.sessions[-1].inputs == _hash(*given, number - 1):
            return None
        afresh, parent = False, Registry(workspace, LIVE).require_champion() if number else None
    else:
        afresh = number > len(run.plan.batches)
        parent = run.sessions[-1].model_version if number else None
    return Session(
        number=number,
        started=time.time(),
        afresh=afresh,
        inputs=_hash(*given, number),
        answers_seen=len(answers),
        measured_on=run.plan.measured_on,
        parent_version=parent,
    )


def _hash(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
