"""Doing what the webhooks that never arrived would have done."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from corefloop.common.errors import CorefloopError
from corefloop.common.progress import track
from corefloop_pipelines.live.checks import NotPossible
from corefloop_pipelines.live.label_studio import WITHOUT_TOKEN
from corefloop_pipelines.live.matching import find
from corefloop_pipelines.live.missed_webhooks import forget_missed, missed
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.label_studio import Entry
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_services.app.state import ServiceState
from corefloop_services.label_studio.fetching import RemoteProject
from corefloop_services.label_studio.labelling import Labelling, read_config
from corefloop_services.label_studio.messages import AnnotatedTask
from corefloop_services.label_studio.submissions import (
    recorder_of,
    register_of,
    submission,
    text_of,
)
from corefloop_services.schemas.refusal import Refusal


@dataclass
class CaughtUp:
    outcomes: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def catch_up(workspace: Workspace, remote: RemoteProject, sender: str | None) -> CaughtUp:
    """It can be repeated, and run while people work. `sender` owns the webhook's token."""
    service, note = ServiceState(workspace, None, "", None), missed(workspace)
    project, done = remote.project(), CaughtUp()
    try:
        names = read_config(project.label_config)
    except Refusal as refusal:
        raise CorefloopError(str(refusal)) from None
    # Before the tasks, or an annotation that is made meanwhile would seem to have been deleted.
    entries = register_of(service, project).entries()
    known = {e.annotation: e for e in sorted(entries, key=lambda entry: entry.updated)}
    sender = _sender(workspace, {entry.sender for entry in entries}, sender)
    tasks = list(remote.tasks())
    annotations = [(task, one) for task in tasks for one in task.annotations]
    due = [
        (task, one)
        for task, one in sorted(annotations, key=lambda pair: pair[1].updated_at)
        if one.id not in known or known[one.id].updated < one.updated_at.timestamp()
        if not one.is_untouched_prediction
    ]
    present = {one.id for _, one in annotations}
    absent = [entry for entry in entries if entry.answer and entry.annotation not in present]
    deleted = [
        e for e in _with_a_task(workspace, absent, tasks, names) if remote.lacks(e.annotation)
    ]
    if due or deleted:
        service.champion.refresh()
    for entry in deleted:
        outcome = recorder_of(service, project, entry.sender).delete([entry.annotation])
        done.outcomes[outcome.outcome] += 1
    for task, one in track(due, "Recording"):
        recorder = recorder_of(
            service, project, known[one.id].sender if one.id in known else sender
        )
        place = f"Task {task.id}, annotation {one.id}"
        try:
            outcome = recorder.submit(submission(project, task, one, workspace.language))
        except (Refusal, NotPossible) as refusal:
            done.refused.append(f"{place}: {refusal}")
            continue
        done.outcomes[outcome.outcome] += 1
        if outcome.outcome == "recorded":
            done.notes += [f"{place}: {said}" for said in outcome.notes]
    if missed(workspace) == note:
        forget_missed(workspace)
    return done


def _sender(workspace: Workspace, earlier: set[str], named: str | None) -> str:
    """Under any name but the webhook's, a later update could not replace what is recorded now."""
    in_use = workspace.tokens.are_in_use()
    possible = set(workspace.tokens.annotators()) if in_use else {WITHOUT_TOKEN}
    likely = possible & {named} if named else possible & earlier or possible & {WITHOUT_TOKEN}
    if len(likely) != 1:
        raise CorefloopError(
            "Say with `--as NAME` whose token Label Studio sends. `corefloop token list` shows "
            "who has one; if nobody does, leave the option out."
        )
    return likely.pop()


def _with_a_task(
    workspace: Workspace, entries: list[Entry], tasks: Iterable[AnnotatedTask], names: Labelling
) -> list[Entry]:
    """Deleting a task withdraws nothing, though its annotations go with it."""
    if not entries:
        return []
    documents = set()
    for task in tasks:
        with suppress(Refusal):
            stored = find(workspace, text_of(task, names, workspace.language))
            documents |= {stored.id} if stored else set()
    answers = workspace.answers.in_force(LIVE)
    return [
        e for e in entries if e.answer in answers and answers[e.answer].document_id in documents
    ]
