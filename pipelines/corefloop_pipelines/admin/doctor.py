"""Checks of a workspace, its services and its models. They repair nothing."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from corefloop.annotation.answers import answer_from_record
from corefloop.annotation.answers.save import NO_TEXT
from corefloop.common.errors import CorefloopError
from corefloop_pipelines.admin.erasing import unfinished_erasures
from corefloop_pipelines.admin.lineage import lineage_problems
from corefloop_pipelines.integrations.dask.health import cluster_problems
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.integrations.faults import explained
from corefloop_pipelines.integrations.mlflow import tracking_store
from corefloop_pipelines.integrations.prefect.client import deployed
from corefloop_pipelines.integrations.prefect.server import running_server
from corefloop_pipelines.integrations.probing import responds
from corefloop_pipelines.integrations.s3 import storage
from corefloop_pipelines.session.devices import why_no_gpu
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.mounts import options_against_locks
from corefloop_pipelines.store.schema import documents, log
from corefloop_pipelines.workspace.experiments import experiment_names, load_experiment
from corefloop_pipelines.workspace.folder import Workspace

_LEAST_FREE = 10**9


@dataclass(frozen=True)
class Finding:
    check: str
    problems: list[str]


def examine(workspace: Workspace, services: Iterable[str] = ()) -> Iterator[Finding]:
    """`services` are the addresses of running services."""
    team = workspace.team
    yield _run("Settings", partial(_settings, workspace))
    yield _run("Free disk space", partial(_disk, workspace))
    yield _run("File locks", partial(_locks, workspace))
    yield _run("Documents and answers", partial(_database, workspace))
    yield _run("Erasures", partial(unfinished_erasures, workspace))
    yield _run("GPU, if there is one", partial(_gpu, workspace))
    yield _run("Git repository", partial(versioning.check_repository, workspace))
    needed = [_run("MLflow", partial(_mlflow, workspace))]
    if team.storage:
        needed.append(_run("S3 storage", partial(storage.require_writable, team)))
    yield from needed
    if api := team.prefect or running_server(workspace):
        yield _run("Prefect", partial(_prefect, api))
    if team.dask:
        yield _run("Dask", partial(cluster_problems, team.dask))
    for address in services:
        yield _run(f"Service at {address}", partial(_service, address))
    if not any(finding.problems for finding in needed):
        models = tracking_store.connect(workspace).search_registered_models()
        names = {model.name for model in models} | {path.name for path in workspace.runs.glob("*/")}
        for name in sorted(names):
            yield _run(f"Lineage of {name}", partial(lineage_problems, workspace, name))


def _run(check: str, find: Callable[[], Iterable[str] | None]) -> Finding:
    problems: list[str] = []
    try:
        with explained():
            problems.extend(find() or ())
    except (CorefloopError, OSError) as error:
        problems.append(str(error).replace("\n`corefloop doctor` checks it.", " Check it."))
    return Finding(check, problems)


def _settings(workspace: Workspace) -> list[str]:
    loads = (partial(_load, workspace, name) for name in experiment_names(workspace))
    return sorted({problem for load in loads for problem in _run("", load).problems})


def _load(workspace: Workspace, experiment: str) -> None:
    load_experiment(workspace, experiment)


def _disk(workspace: Workspace) -> Iterator[str]:
    if (free := shutil.disk_usage(workspace.root).free) < _LEAST_FREE:
        yield f"Only {free // 10**6} MB are free. Make room; {workspace.cache} can be deleted."


def _locks(workspace: Workspace) -> Iterator[str]:
    for option in options_against_locks(workspace.root):
        yield (
            f"{workspace.root} is mounted with `{option}`, so two machines could write at once and "
            "damage it. Mount it without that, or move the workspace to a local disk."
        )


def _gpu(workspace: Workspace) -> Iterator[str]:
    with suppress(CorefloopError):  # Bad settings have a check of their own.
        if reason := why_no_gpu(load_experiment(workspace, LIVE).model):
            yield f"{reason} Or set model.device to cpu."


def _database(workspace: Workspace) -> Iterator[str]:
    answers = select(log.c.id, log.c.answer, documents.c.tokens).join(documents)
    with workspace.database.reading() as connection:
        if connection.dialect.name == "sqlite":
            faults = connection.exec_driver_sql("PRAGMA integrity_check(3)").scalars()
            yield from (f"{fault}. Restore a backup." for fault in faults if fault != "ok")
        rows = connection.execute(answers.where(log.c.answer.is_not(None)))
        for number, record, tokens in rows:
            try:
                answer = answer_from_record(record)
                spans = {*answer.query.spans} - {NO_TEXT} | {*answer.labels}
                fits = all(0 <= start < end <= tokens for start, end in spans)
            except (KeyError, TypeError, ValueError):
                fits = False
            if not fits:
                yield f"Answer {number} does not fit its document. Restore a backup."


def _mlflow(workspace: Workspace) -> None:
    tracking_store.connect(workspace).search_experiments(max_results=1)


def _prefect(api: str) -> Iterator[str]:
    if LIVE not in deployed(api):
        yield "The experiment live has no deployment. Run `corefloop deploy`."


def _service(address: str) -> Iterator[str]:
    if not responds(f"{address.rstrip('/')}/readyz"):
        yield "It is not ready. Its log says why."
