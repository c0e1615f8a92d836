"""Training a session's model, and its committee if the selector needs one."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefloop.annotation.example import Example
from corefloop.corpus.document import Document
from corefloop.model import committee, training
from corefloop.model.resolver import continued_resolver, new_resolver, read_description
from corefloop.model.training import Epoch
from corefloop_pipelines.cluster import fan_out
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.learnt import seen_among, set_aside_since
from corefloop_pipelines.runs.records import Learnt
from corefloop_pipelines.session.devices import training_device
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.session.promotion import has_foreign_dev, learnt_by
from corefloop_pipelines.session.sources import answer_source
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.packing import PackedFolder, pack, unpack, unpacked

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingData:
    """All that a member's training depends on, but for its seed and its starting point.

    Attributes:
        adapts: It takes an initial model to a team's labels. A few documents show no gain for
            several epochs, so `min_steps` counts from here, as it would for a new model.
        has_foreign_dev: The dev set is in another language than the team's labels, and so cannot
            choose an epoch. Half of `max_epochs` are trained.
    """

    settings: Experiment
    singletons: bool
    examples: Sequence[Example]
    dev: Sequence[Document]
    self_training: Sequence[Example]
    adapts: bool = False
    has_foreign_dev: bool = False


def fit(draft: Draft, folder: Path) -> tuple[list[Epoch], str]:
    """Save the members in `folder`. Gives the first one's epochs, and its device."""
    workspace, run, session = draft.workspace, draft.run, draft.session
    examples, guessed = (
        labelled_set.read_examples(draft.data),
        labelled_set.read_guessed(draft.data),
    )
    given = initial_model(draft)
    if given and not session.number and not _teaches_more(draft, given):
        examples = []
    elif not given and not session.number and run.settings.starter:
        logger.info("This model starts untrained: its settings are not the starter's.")
    gold = examples[: len(run.plan.seed)] if guessed else []
    dev = run.plan.dev_documents(workspace)
    adapts = bool(given and session.learnt)
    foreign = has_foreign_dev(draft) and any(
        e.document.language == workspace.language for e in examples
    )
    data = TrainingData(
        _for_this_session(draft),
        workspace.singletons,
        examples,
        dev,
        gold + guessed,
        adapts,
        foreign,
    )
    asks_again = run.length is None or session.number < len(run.plan.batches)
    members = range(committee.SIZE if run.settings.has_committee and asks_again else 1)
    # From an initial model each time, `live` keeps nothing of an answer that was taken back.
    restarts = bool(guessed or (given and run.is_open_ended))
    if session.learnt and session.parent_version and not restarts:
        restarts = not _inherits(draft, session.learnt, learnt_by(draft, session.parent_version))
    starts = [_starting_point(draft, member, restarts) for member in members]
    seeds = [1000 * run.seed + session.number + 10**6 * member for member in members]
    # With a GPU here, the members are not sent to workers that may have none.
    cluster = fan_out.cluster() if len(members) > 1 else None
    if cluster and training_device(run.settings.model) == "cpu":
        jobs = (
            (data, seed, start and pack(start)) for seed, start in zip(seeds, starts, strict=True)
        )
        results = []
        for member, (packed, result) in enumerate(cluster(train_member, jobs)):
            unpack(packed, committee.member_folder(folder, member))
            results.append(result)
        return results[0]
    results = [
        _train(data, seed, start, committee.member_folder(folder, member), workspace.cache)
        for member, seed, start in zip(members, seeds, starts, strict=True)
    ]
    return results[0]


def initial_model(draft: Draft) -> Path | None:
    return answer_source(draft.run.experiment).initial_model(draft.workspace, draft.run.settings)


def train_member(
    data: TrainingData, seed: int, start: PackedFolder | None
) -> tuple[PackedFolder, tuple[list[Epoch], str]]:
    """A worker's job."""
    with unpacked(start or {}) as parent, unpacked({}) as target, unpacked({}) as cache:
        result = _train(data, seed, parent if start else None, target, cache)
        return pack(target), result


def _train(
    data: TrainingData, seed: int, start: Path | None, target: Path, cache: Path
) -> tuple[list[Epoch], str]:
    settings = data.settings
    # The settings of `live` can change between its sessions.
    if start and settings.model.can_continue(read_description(start)[0]):
        resolver = continued_resolver(start, settings.model, data.singletons, cache)
    else:
        resolver = new_resolver(settings.model, data.singletons, cache)
    if data.self_training:
        training.pretrain(resolver, data.self_training, settings.self_training.epochs, seed)
    epochs, stopping = [], settings.stopping
    if data.adapts and not data.self_training:
        stopping = stopping.model_copy(update={"min_steps": resolver.steps + stopping.min_steps})
    examples = data.examples
    if (context := settings.passage.context) is not None:
        examples = [example.around_answers(context) for example in examples]
    if examples and stopping.tokens:
        epochs = training.train_for_tokens(resolver, examples, data.dev, stopping, seed)
    elif examples and data.has_foreign_dev:
        count = max(1, stopping.max_epochs // 2)
        epochs = training.train_without_choosing(resolver, examples, data.dev, count, seed)
    elif examples:
        epochs = training.train(resolver, examples, data.dev, stopping, seed)
    target.mkdir(parents=True, exist_ok=True)
    resolver.save(target)
    return epochs, resolver.device if epochs else "none"


def _for_this_session(draft: Draft) -> Experiment:
    """A simulation's sessions continue one model, and so share the tokens that it may train on."""
    run, settings = draft.run, draft.run.settings
    if not (settings.stopping.tokens and 0 < draft.session.number <= len(run.plan.batches)):
        return settings
    share = max(1, settings.stopping.tokens // len(run.plan.batches))
    stopping = settings.stopping.model_copy(update={"tokens": share})
    return settings.model_copy(update={"stopping": stopping})


def _inherits(draft: Draft, own: Learnt, parents: Learnt) -> bool:
    """Add the parent's learning to the session's own, unless some of it must be forgotten."""
    workspace = draft.workspace
    if set_aside_since(workspace, parents) or seen_among(workspace, parents, draft.run.plan.dev):
        return False
    own.texts = sorted({*own.texts, *parents.texts})
    own.latest = dict(sorted([*own.latest.items(), *parents.latest.items()]))
    return True


def _starting_point(draft: Draft, member: int, restarts: bool) -> Path | None:
    session = draft.session
    if session.parent_version is None or session.afresh or restarts:
        return initial_model(draft)
    parent = Registry(draft.workspace, draft.run.experiment).folder(session.parent_version)
    folder = committee.member_folder(parent, member)
    return folder if folder.is_dir() else None


def _teaches_more(draft: Draft, given: Path) -> bool:
    """Whether the seed is worth the wait: a simulation's, the team's own, or of another scheme."""
    workspace = draft.workspace
    return (
        not draft.run.is_open_ended
        or any(entry.role is Role.SEED for entry in workspace.documents.listings())
        or read_description(given)[1]["singletons"] != workspace.singletons
    )
