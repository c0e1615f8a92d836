"""What models are scored on, and whether that is enough to judge them by."""

from dataclasses import dataclass

from corefloop.common.words import counted
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.runs.plan import FEWEST_DOCUMENTS, FEWEST_TOKENS
from corefloop_pipelines.store.documents import Role


@dataclass(frozen=True)
class DevSet:
    """The team's own. `unread` are held out, and count once all of their text has been read."""

    documents: int
    tokens: int
    unread: int
    is_big_enough: bool
    advice: str


def dev_set(pool: PoolDocuments) -> DevSet:
    states = pool.answers.states()
    held = [e for e in pool.listings() if e.id in states and states[e.id].held_out]
    ready = [entry for entry in held if states[entry.id].reviewed_tokens == entry.tokens]
    unread = [entry for entry in held if entry not in ready]
    ready += (e for e in pool.listings() if e.role is Role.DEV and e.added and not e.removed)
    tokens = sum(entry.tokens for entry in ready)
    is_enough = len(ready) >= FEWEST_DOCUMENTS and tokens >= FEWEST_TOKENS
    will_be_enough = (
        len(ready + unread) >= FEWEST_DOCUMENTS
        and tokens + sum(entry.tokens for entry in unread) >= FEWEST_TOKENS
    )
    said = [
        f"Models are scored on your dev set alone: {counted(len(ready), 'document')} "
        f"with {counted(tokens, 'token')}."
        if ready
        else "You have no dev set of your own, so new versions are tested on some of your passages."
    ]
    if unread:
        said.append(f"{counted(len(unread), 'held-out document')} will count once read to the end.")
    if not will_be_enough:
        said.append(
            f"For an F1 to follow, hold out at least {FEWEST_DOCUMENTS} typical documents, with "
            f"{FEWEST_TOKENS:,} tokens between them."
        )
    return DevSet(len(ready), tokens, len(unread), is_enough, " ".join(said))
