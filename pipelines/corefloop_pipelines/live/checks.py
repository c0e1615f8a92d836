"""Faults in what people ask for. The service tells them from the workspace's own troubles."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from corefloop.common.errors import CorefloopError
from corefloop.model.starter import training_hashes
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.runs.initial_models import initial_model_of
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.documents import Listing, Role
from corefloop_pipelines.workspace.folder import Workspace


class NotPossible(CorefloopError):
    pass


class Unknown(NotPossible):
    pass


class NotAllowed(NotPossible):
    pass


class Invalid(NotPossible):
    pass


def require_lead(workspace: Workspace, owner: str | None, to: str) -> None:
    if not workspace.tokens.may_lead(owner):
        raise NotAllowed(f"Only a lead can {to}. Ask one, or send a lead's token.")


def require_known(names: Iterable[str], known: Collection[str], noun: str, remedy: str) -> None:
    for name in names:
        if name not in known:
            alike = [n for n in known if n.casefold() == name.casefold()]
            alike = alike or get_close_matches(name, known, n=1)
            hint = f" Did you mean {alike[0]!r}?" if alike else ""
            raise Unknown(f"There is no {noun} {name!r}.{hint} {remedy} Nothing was changed.")


def require_fit_for_dev(pool: PoolDocuments, chosen: list[Listing]) -> None:
    initial = initial_model_of(pool.workspace, LIVE, pool.live)
    learnt = training_hashes(initial) if initial else frozenset()
    for entry in chosen:
        if entry.role is not Role.POOL or entry.text_hash in learnt:
            why = (
                "came with the corpus" if not entry.added else "trained this project's first model"
            )
            raise NotPossible(
                f"{entry.id!r} {why}, so it cannot score models. Hold out another of your own "
                "documents. Nothing was changed."
            )


def require_in_pool(pool: PoolDocuments, chosen: list[Listing]) -> None:
    lengths = pool.lengths()
    for entry in chosen:
        if entry.id not in lengths:
            why = "is removed. Restore it first" if entry.removed else "is not in the pool"
            raise NotPossible(f"{entry.id!r} {why}. Nothing was changed.")
