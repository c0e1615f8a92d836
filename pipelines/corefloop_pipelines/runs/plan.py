"""Which documents a run trains on, asks about, and is scored on."""

import hashlib
import json
from itertools import pairwise
from pathlib import Path
from random import Random

from pydantic import BaseModel

from corefloop.annotation.example import Example
from corefloop.annotation.scheme import marks_singletons
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Clusters, Document, without_singletons
from corefloop.corpus.sample import read_sample
from corefloop.model.starter import STARTERS, training_hashes
from corefloop_pipelines.settings.experiment import FULL, LIVE, Schedule
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.documents import Listing, Role
from corefloop_pipelines.workspace.folder import Workspace

# A dev set that is large enough to judge by alone.
FEWEST_DOCUMENTS = 5  # With fewer, Student's t alone widens an interval by over 60%.
FEWEST_TOKENS = 10_000
_HELD_OUT = 0.2
_OWN = "your own"


class Plan(BaseModel):
    """Document ids. `batches` has each session's; `measured_on` describes `dev` in words.

    `reviewed` has the labels of the dev documents that annotators held out and read to the end.
    """

    seed: list[str]
    batches: list[list[str]]
    dev: list[str]
    test: list[str]
    measured_on: str
    reviewed: dict[str, Clusters] = {}

    @property
    def dev_hash(self) -> str:
        content = json.dumps([sorted(self.dev), self.reviewed], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    @property
    def has_own_dev(self) -> bool:
        return is_own_dev(self.measured_on)

    def has_large_dev(self, workspace: Workspace) -> bool:
        """Of the team's own."""
        tokens = sum(e.tokens for e in workspace.documents.listings() if e.id in self.dev)
        return self.has_own_dev and len(self.dev) >= FEWEST_DOCUMENTS and tokens >= FEWEST_TOKENS

    def dev_documents(self, workspace: Workspace) -> list[Document]:
        if not self.dev:
            return read_sample().splits["dev"]
        store = workspace.documents
        return [
            store.unlabelled(name).labelled(self.reviewed[name])
            if name in self.reviewed
            else store.labelled(name)
            for name in self.dev
        ]


def is_own_dev(measured_on: str) -> bool:
    """From a plan's words for its dev set, which a registered version keeps too."""
    return measured_on.endswith(f"({_OWN})")


def learns_from_people(workspace: Workspace, experiment: str) -> bool:
    """`live` does, and so does `full` once they have answered on a document without gold.

    Any other experiment is a simulation.
    """
    if experiment != FULL:
        return experiment == LIVE
    states = AnswerIndex(workspace.answers).states()
    unlabelled = (entry.id for entry in workspace.documents.listings() if not entry.has_gold)
    return any(name in states and states[name].teaches for name in unlabelled)


def simulated_plan(
    workspace: Workspace, schedule: Schedule, seed: int, *, needs_seed: bool = True
) -> Plan:
    """Deal the documents that have gold labels into a seed and batches."""
    listings = workspace.documents.listings()
    gold = [
        entry.id for entry in listings if entry.role in (Role.TRAIN, Role.POOL) and entry.has_gold
    ]
    chosen, rest = _deal(gold, schedule, seed)
    size = schedule.session_documents or max(1, round(len(gold) * schedule.session_share))
    cuts = [*range(0, len(rest), size)][: schedule.sessions]
    batches = [rest[start:end] for start, end in pairwise([*cuts, len(rest)])]
    dev = [entry for entry in listings if entry.role is Role.DEV]
    chosen = _ids(listings, Role.SEED) + chosen
    return _plan(workspace, listings, chosen, batches, dev, needs_seed=needs_seed or not batches)


def live_plan(workspace: Workspace, schedule: Schedule, initial_model: Path | None = None) -> Plan:
    """Train on all gold outside the pool, and score on the team's own dev set if it has one.

    An initial model needs no seed, and failing all else is scored on the sample. The starter is
    not trained again on the few of its own texts that are here, which would crowd out the rest.
    A text that the initial model has learnt is never in the dev set.
    """
    every = workspace.documents.listings(with_removed=True)
    listings, pool = (
        [entry for entry in every if not entry.removed],
        set(live_pool(every, schedule)),
    )
    learnt = training_hashes(initial_model) if initial_model else frozenset()
    is_starter = initial_model in STARTERS.values()
    new = [e for e in listings if e.added or e.text_hash not in learnt or not is_starter]
    seed = [name for name in _ids(new, Role.SEED, Role.TRAIN) if name not in pool]
    lengths = {entry.id: entry.tokens for entry in listings if entry.text_hash not in learnt}
    reviewed = {
        name: state.constraints().clusters(singletons=True)
        for name, state in AnswerIndex(workspace.answers).states().items()
        if state.held_out and state.reviewed_tokens == lengths.get(name)
    }
    read = (Example(workspace.documents.unlabelled(n).labelled(c)) for n, c in reviewed.items())
    if not (workspace.singletons or marks_singletons(read)):
        reviewed = {name: without_singletons(clusters) for name, clusters in reviewed.items()}
    dev = [entry for entry in listings if entry.role is Role.DEV and entry.id in lengths]
    own = [entry for entry in dev if entry.added] + [e for e in listings if e.id in reviewed]
    plan = _plan(workspace, listings, seed, [], own or dev, needs_seed=initial_model is None)
    return plan.model_copy(update={"reviewed": reviewed})


def full_plan(workspace: Workspace, schedule: Schedule, initial_model: Path | None) -> Plan:
    """The same, with the pool's gold too. It is tested on the team's own documents alone."""
    plan = live_plan(workspace, schedule, initial_model)
    states = AnswerIndex(workspace.answers).states()
    plan.test = [entry.id for entry in workspace.documents.listings(Role.TEST) if entry.added]
    gold = (entry.id for entry in workspace.documents.listings(Role.POOL) if entry.has_gold)
    plan.seed += (name for name in gold if not (name in states and states[name].held_out))
    return plan


def live_pool(listings: list[Listing], schedule: Schedule) -> list[str]:
    """The team's own documents; until it adds some, the corpus's beyond the seed."""
    own = [e.id for e in listings if e.role is Role.POOL or (e.role is Role.ERASED and e.added)]
    names = own or _deal(_ids(listings, Role.TRAIN), schedule, 0)[1]
    removed = {entry.id for entry in listings if entry.removed}
    return [name for name in names if name not in removed]


def _deal(names: list[str], schedule: Schedule, seed: int) -> tuple[list[str], list[str]]:
    shuffled = Random(seed).sample(sorted(names), len(names))
    cut = max(1, round(len(names) * schedule.seed_share))
    if schedule.seed_documents is not None and schedule.seed_share < 1:
        cut = schedule.seed_documents
    return shuffled[:cut], shuffled[cut:]


def _plan(
    workspace: Workspace,
    listings: list[Listing],
    seed: list[str],
    batches: list[list[str]],
    dev: list[Listing],
    *,
    needs_seed: bool = True,
) -> Plan:
    if needs_seed and len(seed) < (1 if dev else 2):
        raise CorefloopError(
            f"{workspace.root} has too few labelled documents to train and score a first model. "
            "Add at least two with `corefloop add --as seed`, or make a workspace with --corpus."
        )
    if dev:
        origins = sorted({_OWN if entry.added else workspace.corpus for entry in dev})
        dev_ids = [entry.id for entry in dev]
        measured_on = f"{len(dev)} dev documents ({' and '.join(origins)})"
    elif len(seed) < 2 or (not needs_seed and not batches):
        dev_ids, measured_on = [], "the sample's dev documents, as there is no dev set"
    else:
        hashes = {entry.id: entry.text_hash for entry in listings}
        dev_ids = sorted(seed, key=hashes.__getitem__)[: max(1, round(len(seed) * _HELD_OUT))]
        seed = [name for name in seed if name not in dev_ids]
        measured_on = f"{len(dev_ids)} documents held out of the seed, as there is no dev set"
    return Plan(
        seed=seed,
        batches=batches,
        dev=dev_ids,
        test=_ids(listings, Role.TEST),
        measured_on=measured_on,
    )


def _ids(listings: list[Listing], *roles: Role) -> list[str]:
    return [entry.id for entry in listings if entry.role in roles]
