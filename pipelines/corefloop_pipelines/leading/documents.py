"""How far each document has come, and the lead's say over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corefloop_pipelines.leading.annotators import require_annotators
from corefloop_pipelines.live.checks import (
    NotPossible,
    require_fit_for_dev,
    require_in_pool,
    require_known,
)
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.directives import Directive, Topic
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.documents import Listing, Role

_NOTHING = DocumentState()
_ASKED_ABOUT = (Role.POOL, Role.TRAIN)


@dataclass(frozen=True)
class DocumentProgress:
    """`done` is a share: of its text read, or of its questions answered if the team asks those."""

    id: str
    role: str
    tokens: int
    answers: int
    reviewed_tokens: int
    questions: int
    done: float
    finished: bool
    annotators: list[str]
    held_out: bool
    removed: bool
    assigned_to: list[str]
    prioritised: bool


def team_documents(pool: PoolDocuments) -> list[Listing]:
    """The pool and all that the team has added, removed or not."""
    lengths = pool.lengths()
    kept = (entry for entry in pool.listings() if entry.role is not Role.ERASED)
    return [e for e in kept if e.added or e.removed or e.id in lengths]


def progress(pool: PoolDocuments, listings: Sequence[Listing]) -> list[DocumentProgress]:
    states, lead = pool.answers.states(with_removed=True), pool.answers.directives()

    def described(entry: Listing) -> DocumentProgress:
        state, is_gold = states.get(entry.id, _NOTHING), entry.role not in _ASKED_ABOUT
        return DocumentProgress(
            id=entry.id,
            role="pool" if entry.role in _ASKED_ABOUT else entry.role.value,
            tokens=entry.tokens,
            answers=len(state.answers),
            reviewed_tokens=state.reviewed_tokens,
            questions=len(state.askers),
            done=1.0 if is_gold else pool.share_done(entry.tokens, state),
            finished=is_gold or pool.is_finished(entry.tokens, state),
            annotators=state.annotators,
            held_out=state.held_out,
            removed=entry.removed,
            assigned_to=lead.assigned.get(entry.id, []),
            prioritised=entry.id in lead.prioritised,
        )

    return list(map(described, listings))


def direct(pool: PoolDocuments, names: Sequence[str], changes: dict[Topic, Any], by: str) -> None:
    """Make all these changes to all these documents, or none."""
    listings = {entry.id: entry for entry in pool.listings()}
    require_known(names, listings, "document", "Check the list of documents.")
    chosen = [listings[name] for name in dict.fromkeys(names)]
    if erased := [entry.id for entry in chosen if entry.role is Role.ERASED]:
        raise NotPossible(f"{erased[0]!r} has been erased, for good. Nothing was changed.")
    if changes.get("removed") is False:
        _require_no_twin(chosen, list(listings.values()))
    if any(value for topic, value in changes.items() if topic != "removed"):
        require_in_pool(pool, chosen)
    if changes.get("assigned"):
        require_annotators(pool.workspace, pool.answers, changes["assigned"])
    if changes.get("held_out"):
        require_fit_for_dev(pool, chosen)
    pool.workspace.directives.append(
        (
            Directive(topic, entry.id, value if topic == "held_out" else value or None)
            for entry in chosen
            for topic, value in changes.items()
        ),
        by,
    )


def unassign(pool: PoolDocuments, names: Sequence[str], people: Sequence[str], by: str) -> None:
    """Whoever else the documents are assigned to keeps them."""
    listings, assigned = {e.id for e in pool.listings()}, pool.answers.directives().assigned
    require_known(names, listings, "document", "Check the list of documents.")
    holders = {person for name in names for person in assigned.get(name, ())}
    require_known(people, holders, "assignee or document", "Check the list of documents.")
    pool.workspace.directives.append(
        (
            Directive("assigned", name, [p for p in assigned[name] if p not in people] or None)
            for name in dict.fromkeys(names)
            if name in assigned
        ),
        by,
    )


def _require_no_twin(chosen: list[Listing], listings: list[Listing]) -> None:
    present = {entry.text_hash: entry.id for entry in listings if not entry.removed}
    for entry in chosen:
        if entry.removed and (twin := present.setdefault(entry.text_hash, entry.id)) != entry.id:
            raise NotPossible(
                f"{entry.id!r} has the same text as {twin!r}. Remove that first. "
                "Nothing was changed."
            )
