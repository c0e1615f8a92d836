"""A session in Markdown, for an auditor. Links that begin with `#/` lead into MLflow's page."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from corefloop.annotation.answers import AnyAnswer, ModelSave
from corefloop.annotation.decisions import decisions_by_document
from corefloop.annotation.house_rules.rule import read_rules
from corefloop.annotation.label_counts import PAPERS_LABELS_PER_QUERY
from corefloop.common.words import counted
from corefloop.model.resolver import read_description
from corefloop_pipelines.integrations.mlflow.tracking import flattened
from corefloop_pipelines.integrations.prefect.server import flow_run_address
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import Session, read_runs
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.store.answers import by_document

_MARKUP = re.compile(r"[][\\`*_<>|&~@]|:(?=//)")


def answers_by_person(answers: Iterable[AnyAnswer]) -> dict[str, int]:
    names = (a.annotator + " (model-labelled)" * isinstance(a, ModelSave) for a in answers)
    return dict(Counter(name or "no one named" for name in names).most_common())


def summary(
    draft: Draft,
    checks: Sequence[Mapping[str, Any]],
    tags: Mapping[str, str],
    parents: Mapping[str, str],
) -> str:
    """`tags` are those of its version, and `parents` those of its parent's."""
    session = draft.session
    artifacts = f"#/{session.mlflow_run}/artifacts"
    passed = sum(check["success"] for check in checks)
    links = [
        f"[its MLflow run](#/{session.mlflow_run})",
        _version(draft, session.model_version),
    ]
    if session.flow_run:
        links.append(f"[its Prefect run]({flow_run_address(draft.workspace, session.flow_run)})")
    lines = [
        f"**Outcome.** {as_markdown(session.outcome)}",
        *map(as_markdown, session.differences),
        f"**Scores.** {_scores(draft)}",
        f"**Data.** {counted(round(session.measures['documents']), 'training document')} "
        f"([list]({artifacts}/documents.md)), with the DVC hash `{session.data_hash}`. "
        f"[{passed} of {counted(len(checks), 'check')} passed]({artifacts}/data_docs/index.html).",
        f"**Answers.** {_answers(draft)}",
        *_house_rules(draft),
        f"**Code.** corefloop `{tags['code_version']}`. {_training(draft, tags)}",
        f"**Changes.** {' '.join(_changes(draft, tags, parents))}",
        f"**See** {', '.join(links)}.",
    ]
    return "\n\n".join(lines) + "\n"


def document_list(draft: Draft) -> str:
    """Every document that was trained or scored on, with who answered and what was guessed."""
    people = by_document(labelled_set.read_answers(draft.data))
    rows = []
    for use, examples in (
        ("training", labelled_set.read_examples(draft.data)),
        ("self-training", labelled_set.read_guessed(draft.data)),
    ):
        for document in (example.document for example in examples):
            known = set(chain(*document.confirmed or ()))
            guessed = set(chain(*document.clusters or ())) - known
            answers = _by_person(answers_by_person(people.get(document.id, ())))
            answers = answers or ("given with the document" if use == "training" else "")
            cells = (as_markdown(document.id), use, f"{len(known):,}", f"{len(guessed):,}", answers)
            rows.append(f"| {' | '.join(cells)} |")
    rows += (f"| {as_markdown(name)} | dev | | | |" for name in draft.run.plan.dev)
    head = "| Document | Use | Labelled mentions | Guessed or model-labelled mentions | Answers |"
    return "\n".join([head, "|---|---|--:|--:|---|", *rows, ""])


def _scores(draft: Draft) -> str:
    plan, measures = draft.run.plan, draft.session.measures
    said = f"CoNLL F1 is {measures['dev_f1']:.1f} on {as_markdown(plan.measured_on)}"
    if "test_f1" in measures:
        said += f", and {measures['test_f1']:.1f} on {counted(len(plan.test), 'test document')}"
    if (trial := draft.session.trial) and trial.by != "dev_f1":
        said += ", which decided nothing"
    counted_too = "count" if read_description(draft.model)[1]["singletons"] else "do not count"
    return f"{said}. Entities of one mention {counted_too}."


def _answers(draft: Draft) -> str:
    session = draft.session
    said = [f"{_by_person(session.answers_by)}." if session.answers_by else "None."]
    if session.learnt and (answers := labelled_set.read_answers_by_id(draft.data)):
        disputes = sum(len(known.disputes()) for known in decisions_by_document(answers).values())
        said.append(f"Open disputes, in which the earlier decision was used: {disputes:,}.")
    if "labels_per_action" in (measures := session.measures):
        said.append(
            f"People gave {measures['labels_per_action']:.1f} labels for each action and "
            f"{measures.get('labels_per_query', 0):.1f} per query, where the paper's best is "
            f"{PAPERS_LABELS_PER_QUERY}. House rules gave {measures['rule_labels']:,.0f} more."
        )
    if session.learnt:
        said += map(as_markdown, session.left_out or ["No answer was excluded."])
    return " ".join(said)


def _house_rules(draft: Draft) -> Iterator[str]:
    if rules := read_rules(draft.data):
        yield f"**House rules.** {' '.join(as_markdown(rule.sentence) for rule in rules)}"


def _training(draft: Draft, tags: Mapping[str, str]) -> str:
    session, model = draft.session, draft.run.settings.model
    if not session.epochs:
        return "It is the model that the workspace began with, and was not trained here."
    encoder = "fine-tuned" if tags["encoder_fine_tuned"] == "true" else "not fine-tuned"
    unused = f" {as_markdown(session.why_no_gpu)}" if session.why_no_gpu else ""
    return (
        f"The preset `{model.preset}` was trained for {counted(len(session.epochs), 'epoch')} on "
        f"the device `{session.device}`. Its encoder is {encoder}.{unused}{_trial(session)} "
        "The run's parameters have every setting."
    )


def _trial(session: Session) -> str:
    said = ""
    if (trial := session.trial) and trial.share is not None:
        said += f" It keeps {trial.share:.0%} of what training changed in the initial model."
    if trial and trial.kept_back:
        documents = counted(len(trial.kept_back), "document")
        said += f" It was first tested on labels of {documents}, which it then learnt too."
    return said


def _changes(draft: Draft, tags: Mapping[str, str], parents: Mapping[str, str]) -> Iterator[str]:
    session, number = draft.session, draft.session.parent_version
    sessions = (s for run in read_runs(draft.workspace, draft.run.experiment) for s in run.sessions)
    if number is None or not (
        parent := next((s for s in sessions if s.model_version == number), None)
    ):
        yield "It has no parent."
        return
    yield f"Since its parent, {_version(draft, number)}:"
    before, now = (round(one.measures.get("documents", 0)) for one in (parent, session))
    went = f"went from {before:,} to {now:,}" if before != now else "are as many"
    yield f"the training documents {went}."
    yield _answer_changes(parent, session)
    if parents.get("dev_set") != tags["dev_set"]:
        yield "The dev set changed, so their scores do not compare."
    else:
        yield "Dev F1 went from {:.1f} to {:.1f}.".format(
            *(s.measures["dev_f1"] for s in (parent, session))
        )
    old, new = (flattened(json.loads(one.get("settings", "{}"))) for one in (parents, tags))
    changed = [
        as_markdown(f"{name} from {old.get(name, 'its default')} to {new.get(name, 'its default')}")
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    ]
    yield f"Settings changed: {'; '.join(changed)}." if changed else "No setting changed."
    code = parents.get("code_version", "not recorded")
    yield "The code is the same." if code == tags["code_version"] else f"Its code was `{code}`."


def _answer_changes(parent: Session, session: Session) -> str:
    if parent.answers_by is None or session.answers_by is None:
        return "Its answers were not counted by person."
    change = Counter(session.answers_by)
    change.subtract(parent.answers_by)
    said = ", ".join(f"{as_markdown(name)} {count:+,}" for name, count in change.items() if count)
    return f"Answers: {said}." if said else "Each person has as many answers."


def _by_person(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} by {as_markdown(name)}" for name, count in counts.items())


def _version(draft: Draft, number: int | None) -> str:
    return f"[version {number}](#/models/{draft.run.experiment}/versions/{number})"


def as_markdown(words: str) -> str:
    """People's words, with nothing that Markdown or HTML would act on."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", " ".join(words.split()))
