"""The six steps. Each can be repeated without harm, so a killed session resumes."""

import json
import logging
import time
from dataclasses import replace
from importlib.metadata import version

from corefloop.annotation.house_rules.rule import read_rules, write_rules
from corefloop.common.files import drafted_folder, write_atomically
from corefloop.common.words import counted
from corefloop.corpus.formats.jsonl import to_record
from corefloop.model.resolver import has_tuned_encoder, load_resolver
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.integrations.dvc.comparing import version_tag, write_comparisons
from corefloop_pipelines.integrations.great_expectations import validation
from corefloop_pipelines.integrations.mlflow import tracking
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.mlflow.reliability import log_reliability
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.code_version import code_version
from corefloop_pipelines.runs.records import SUMMARY
from corefloop_pipelines.session import promotion
from corefloop_pipelines.session.devices import why_no_gpu
from corefloop_pipelines.session.draft import Draft, discard, step
from corefloop_pipelines.session.fitting import fit
from corefloop_pipelines.session.labelling import label
from corefloop_pipelines.session.measuring import annotation_measures, model_measures, tallies
from corefloop_pipelines.session.seed_models import fit_once
from corefloop_pipelines.session.summary import answers_by_person, document_list, summary
from corefloop_pipelines.workspace import packing
from corefloop_pipelines.workspace.locks import repository_lock

logger = logging.getLogger(__name__)
_LONGEST_TAG = 4000  # MLflow refuses much more.


@step
def annotate(draft: Draft) -> None:
    """Select and answer. Simulated answers stay in the draft until they have been validated."""
    if not draft.is_simulated:
        write_rules(draft.workspace.rules.in_force(), draft.data)
    label(draft).write(draft.data)
    if (learnt := draft.session.learnt) and draft.session.answers_seen:
        learnt.rules = [rule.sentence for rule in read_rules(draft.data)]


@step
def validate(draft: Draft) -> None:
    """Check the labelled set. A failure discards the draft, and so leaves no trace."""
    plan, documents = draft.run.plan, draft.workspace.documents
    splits = {
        "train": labelled_set.read_records(draft.data / labelled_set.LABELLED),
        "dev": list(map(to_record, plan.dev_documents(draft.workspace))),
        "test": [to_record(documents.unlabelled(name)) for name in plan.test],
    }
    try:
        report = validation.validate(
            splits,
            labelled_set.read_records(draft.data / labelled_set.CONSTRAINTS),
            trains_afresh=draft.initial_model is None,
            workspace=draft.workspace,
            page=draft.data_docs / "index.html",
        )
    except validation.ValidationFailure:
        discard(draft.workspace, draft.run.experiment)
        raise
    write_atomically(draft.report, json.dumps(report, indent=1))
    passed, count = sum(check["success"] for check in report), len(splits["train"])
    logger.info(
        "%s: %d of %d checks passed on %s.",
        draft.session.name.capitalize(),
        passed,
        len(report),
        counted(count, "training document"),
    )


@step
def snapshot(draft: Draft) -> None:
    """Log the simulated answers, and version the labelled set and constraints."""
    run, session = draft.run, draft.session
    if draft.is_simulated:
        draft.workspace.answers.extend_to(run.stream, labelled_set.read_answers(draft.data))
    message = f"Snapshot the data of {run.experiment}, seed {run.seed}, {session.name}"
    session.data_hash, session.data_commit = versioning.snapshot(
        draft.workspace, draft.data, run.folder / "data", message
    )


@step
def train(draft: Draft) -> None:
    """Make the session's training plan, and carry it out."""
    session = draft.session
    if reason := why_no_gpu(draft.run.settings.model):
        logger.warning("%s", reason)
    session.why_no_gpu = reason
    with drafted_folder(draft.model) as folder:
        if session.number == 0 and draft.run.plan.batches and not draft.initial_model:
            session.epochs, session.device = fit_once(draft, folder, fit)
        else:
            session.epochs, session.device = fit(draft, folder)
        write_rules(read_rules(draft.data), folder)


@step
def evaluate(draft: Draft) -> None:
    """Score the saved model on dev; and on test, if it is the run's last."""
    run, session, documents = draft.run, draft.session, draft.workspace.documents
    resolver = load_resolver(draft.model, draft.workspace.cache, quantised=False)
    dev = tallies(resolver, run.plan.dev_documents(draft.workspace))
    session.measures |= model_measures(dev, "dev") | annotation_measures(draft)
    if session.epochs and not session.trial and session.epochs[-1].dev_f1 is None:
        session.epochs[-1] = replace(session.epochs[-1], dev_f1=session.measures["dev_f1"])
    if session.learnt:
        session.dev_set, session.dev_tallies = run.plan.dev_hash, dev
        session.earlier_tallies = promotion.earlier_tallies(draft)
    if session.number + 1 == run.length and run.plan.test:
        session.test_tallies = tallies(resolver, list(map(documents.labelled, run.plan.test)))
        session.measures |= model_measures(session.test_tallies, "test")


@step
def register(draft: Draft) -> None:
    """Log the session, register its model, and make that the champion if it has earned that."""
    workspace, run, session = draft.workspace, draft.run, draft.session
    registry, tags = Registry(workspace, run.experiment), _lineage(draft)
    with repository_lock(workspace):
        run_id = tracking.log_session(registry.client, workspace, run, session, tags, draft.report)
        log_reliability(registry.client, run_id, draft.model)
        tags["settings"] = run.settings.model_dump_json()
        session.model_version = registry.register(draft.model, run_id, tags)
        session.mlflow_run = tracking.place_of(registry.client, run_id)
        is_better, session.outcome = promotion.verdict(draft, registry)
        if is_better:
            registry.promote(session.model_version)
        session.ended = time.time()
        _describe(draft, registry, run_id, tags)
        recorded = run.model_copy(update={"sessions": [*run.sessions, session]})
        write_comparisons(workspace, recorded)
        recorded.save(workspace)
        message = f"Record {run.experiment}, seed {run.seed}, {session.name}"
        versioning.commit(workspace, message, run.folder)
        versioning.tag(workspace, version_tag(run.experiment, session.model_version))
    if session.trial and session.trial.by != "dev_f1":
        logger.info("%s, %s: %s", run.experiment, session.name, session.outcome)
        return
    logger.info(
        "%s, %s: dev F1 %.1f, model version %d",
        run.experiment,
        session.name,
        session.measures["dev_f1"],
        session.model_version,
    )


STEPS = (annotate, validate, snapshot, train, evaluate, register)


def _describe(draft: Draft, registry: Registry, run_id: str, tags: dict[str, str]) -> None:
    session = draft.session
    assert session.model_version is not None
    session.answers_by = answers_by_person(labelled_set.read_answers(draft.data))
    checks = json.loads(draft.report.read_bytes())
    text = summary(draft, checks, tags, registry.tags_of(session.parent_version))
    pages = {SUMMARY: text, "documents.md": document_list(draft)}
    tracking.log_pages(registry.client, run_id, text, pages, draft.data_docs)
    registry.describe(session.model_version, tracking.fitted(text, session.mlflow_run))
    write_atomically(draft.workspace.root / draft.run.folder / SUMMARY, text)


def _lineage(draft: Draft) -> dict[str, str]:
    run, session = draft.run, draft.session
    facts = {
        "session": "final" if session.afresh else session.number,
        "seed": run.seed,
        "parent_version": session.parent_version or "none",
        "data_hash": session.data_hash,
        "data_commit": session.data_commit,
        "data_path": (run.folder / "data").as_posix(),
        "model_hash": packing.digest(packing.pack(draft.model)),
        "dev_f1": session.measures["dev_f1"],
        "dev_set": run.plan.dev_hash,
        "measured_on": run.plan.measured_on,
        "device": session.device,
        "encoder_fine_tuned": str(has_tuned_encoder(draft.model)).lower(),
        "corefloop_version": version("corefloop"),
        "code_version": code_version(),
        "prefect_flow_run": session.flow_run,
    }
    if session.why_no_gpu:
        facts["why_no_gpu"] = session.why_no_gpu
    if session.left_out:
        facts["left_out"] = " ".join(session.left_out)[:_LONGEST_TAG]
    if rules := read_rules(draft.data):
        facts["house_rules"] = " ".join(rule.sentence for rule in rules)[:_LONGEST_TAG]
    if given := draft.initial_model:
        facts["initial_model_hash"] = packing.digest(packing.pack(given))
    return {name: str(value) for name, value in facts.items()}
