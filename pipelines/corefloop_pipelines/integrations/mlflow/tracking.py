"""Sessions as MLflow runs, nested under one for the experiment and seed."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, RunTag

from corefloop_pipelines.integrations.mlflow.tracking_store import artifact_root, connect
from corefloop_pipelines.runs.code_version import code_commit
from corefloop_pipelines.runs.records import SUMMARY, Run, Session
from corefloop_pipelines.settings.experiment import FULL, LIVE
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.locks import repository_lock

logger = logging.getLogger(__name__)
REPORTS = "corefloop.reports"  # No experiment of a user's can have this name.
_DESCRIPTION = "mlflow.note.content"
_LONGEST_DESCRIPTION = 4800
_OF_A_RUN = "The sessions of one run are its child runs. Its charts have their measures by session."


def log_session(
    client: MlflowClient,
    workspace: Workspace,
    run: Run,
    session: Session,
    tags: Mapping[str, str],
    report: Path,
) -> str:
    """Log all but the model, and give the nested run's id. Logging again adds nothing."""
    experiment_id = _experiment(client, workspace, run.experiment)

    def find_or_create(name: str, key: str, tags: Mapping[str, str]) -> str:
        if found := client.search_runs([experiment_id], f"tags.corefloop_key = '{key}'"):
            return found[0].info.run_id
        all_tags = {**tags, **_source(run), "corefloop_key": key}
        return client.create_run(
            experiment_id, _milliseconds(session.started), all_tags, name
        ).info.run_id

    def log(run_id: str, first_step: int, measure_step: int, measures: Mapping[str, float]) -> None:
        time = _milliseconds(session.started)
        metrics = [Metric(name, value, time, measure_step) for name, value in measures.items()]
        for step, epoch in enumerate(session.epochs, start=first_step):
            if epoch.dev_f1 is not None:
                metrics.append(Metric("epoch_dev_f1", epoch.dev_f1, time, step))
            metrics.append(Metric("epoch_loss", epoch.loss, time, step))
        client.log_batch(run_id, metrics)
        client.set_terminated(run_id)

    parent = find_or_create(
        f"{run.experiment} seed {run.seed}", f"seed-{run.seed}", {_DESCRIPTION: _OF_A_RUN}
    )
    nested = find_or_create(session.name, session.inputs, {"mlflow.parentRunId": parent})
    settings = flattened({"seed": run.seed, **run.settings.model_dump(mode="json")})
    parameters = [Param(name, value) for name, value in settings.items()]
    if not client.get_run(parent).data.params:
        client.log_batch(parent, params=parameters)
    client.log_batch(nested, params=parameters, tags=[RunTag(*tag) for tag in tags.items()])
    client.log_inputs(nested, [_lineage(run, session)])
    client.log_artifact(nested, str(report))
    log(nested, 1, 0, session.measures)
    log(
        parent, 1 + sum(len(done.epochs) for done in run.sessions), session.number, session.measures
    )
    return nested


def log_pages(
    client: MlflowClient, run_id: str, summary: str, pages: Mapping[str, str], data_docs: Path
) -> None:
    """The summary becomes the run's description. `pages` are artifacts, by their names."""
    client.set_tag(run_id, _DESCRIPTION, fitted(summary, place_of(client, run_id)))
    for name, text in pages.items():
        client.log_text(run_id, text, name)
    if data_docs.exists():  # A session that an earlier release began has none.
        client.log_artifacts(run_id, str(data_docs), data_docs.name)


def fitted(summary: str, place: str) -> str:
    """Within the length of a description in MLflow."""
    if len(summary) <= _LONGEST_DESCRIPTION:
        return summary
    start = summary[:_LONGEST_DESCRIPTION].rpartition("\n\n")[0]
    return f"{start}\n\n[The whole summary](#/{place}/artifacts/{SUMMARY})"


def purpose(experiment: str) -> str:
    if experiment == REPORTS:
        return "The pages that `corefloop report` wrote."
    learnt = {
        LIVE: "the annotators' answers",
        FULL: "all gold labels and all of the annotators' answers, by `corefloop train`",
    }.get(experiment, f"a simulated annotator's answers, under `experiments/{experiment}.yaml`")
    return (
        f"Coreference models trained on {learnt}. Each session gives a run and a version of "
        f"[the model {experiment}](#/models/{experiment}), whose alias `champion` marks the best."
    )


def place_of(client: MlflowClient, run_id: str) -> str:
    """What follows `#/` in the address of the run's page."""
    return f"experiments/{client.get_run(run_id).info.experiment_id}/runs/{run_id}"


def log_report(workspace: Workspace, page: str) -> None:
    """As a run of its own, with the page as its artifact."""
    client = connect(workspace)
    with repository_lock(workspace):
        run_id = client.create_run(
            _experiment(client, workspace, REPORTS), run_name="report"
        ).info.run_id
        try:
            client.log_text(run_id, page, "report.html")
        except BaseException:
            client.set_terminated(run_id, "FAILED")
            raise
        client.set_terminated(run_id)


def _experiment(client: MlflowClient, workspace: Workspace, name: str) -> str:
    # Without its kind, some versions of MLflow open an experiment on the page for traces.
    tags = {"mlflow.experimentKind": "custom_model_development", _DESCRIPTION: purpose(name)}
    if not (found := client.get_experiment_by_name(name)):
        return client.create_experiment(name, f"{artifact_root(workspace)}/{name}", tags)
    if found.lifecycle_stage == "deleted":  # MLflow lets no other experiment take its name.
        logger.info("The MLflow experiment %s had been deleted, and is restored.", name)
        client.restore_experiment(found.experiment_id)
    for key in tags.keys() - found.tags.keys():
        client.set_experiment_tag(found.experiment_id, key, tags[key])
    return found.experiment_id


def _source(run: Run) -> dict[str, str]:
    command = "corefloop train" if run.experiment == FULL else f"corefloop run {run.experiment}"
    tags = {"mlflow.source.name": command, "mlflow.source.type": "JOB", "mlflow.user": "corefloop"}
    return tags | ({"mlflow.source.git.commit": code_commit()} if code_commit() else {})


def _lineage(run: Run, session: Session) -> DatasetInput:
    source = json.dumps({"path": (run.folder / "data").as_posix(), "rev": session.data_commit})
    dataset = Dataset("labelled set", session.data_hash, "dvc", source)
    return DatasetInput(dataset, [InputTag("mlflow.data.context", "training")])


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in values.items():
        nested = isinstance(value, Mapping)
        flat |= flattened(value, f"{prefix}{name}.") if nested else {prefix + name: str(value)}
    return flat


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
