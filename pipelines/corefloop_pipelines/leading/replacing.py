"""Putting a corrected file in a document's place. A stored document never changes."""

from dataclasses import replace
from itertools import count

from filelock import FileLock

from corefloop.common.words import counted
from corefloop.corpus.formats import Reading
from corefloop.corpus.language_check import language_warnings
from corefloop_pipelines.live.checks import NotPossible, require_known
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.workspace.adding import adding_problem, addition


def replace_document(pool: PoolDocuments, name: str, reading: Reading, by: str) -> list[str]:
    """The old one is removed, with its answers. The new one takes its role and the lead's choices.

    Gives sentences that say so.
    """
    workspace = pool.workspace
    if reading.problems:
        raise NotPossible("\n".join([*reading.problems, "Nothing was changed."]))
    if len(reading.documents) != 1 or not len(document := reading.documents[0]):
        raise NotPossible("The new file must hold one document, with text. Nothing was changed.")
    with FileLock(workspace.scratch("adding.lock")):
        listings = {entry.id: entry for entry in pool.listings()}
        present = [entry.id for entry in listings.values() if not entry.removed]
        require_known([name], present, "document", "Check the list of documents.")
        old, stored = listings[name], workspace.documents.labelled(name)
        if (stored.tokens, stored.clusters) == (document.tokens, document.clusters):
            raise NotPossible(f"{reading.sources[0]} is the same as {name!r}. Nothing was changed.")
        twins = (listings[n] for n in present if n != name)
        twin = next((entry for entry in twins if entry.text_hash == document.text_hash), None)
        if problem := adding_problem(document, old.role, twin, None):
            raise NotPossible(f"{reading.sources[0]} {problem} Nothing was changed.")
        numbered = (f"{document.id} ({n})" if n > 1 else document.id for n in count(1))
        new = next(free for free in numbered if free not in listings)
        lead, state = pool.answers.directives(), pool.answers.state(name)
        kept = [
            Directive("assigned", new, lead.assigned.get(name)),
            Directive("prioritised", new, lead.prioritised.get(name)),
            Directive("held_out", new, state.held_out),
        ]
        added = [replace(document, id=new, language=workspace.language)]
        along = [Directive("removed", name, True), addition(added, old.role)]
        along += (one for one in kept if one.value)
        workspace.documents.add(added, old.role, added=True, along=along, author=by)
    said = [f"Added {new!r} in place of {name!r}, which is removed and can be restored."]
    if state.answers:
        said.append(
            f"The old text keeps its {counted(len(state.answers), 'answer')}; the new one has none."
        )
    return [*language_warnings([document], workspace.language), *reading.notes, *said]
