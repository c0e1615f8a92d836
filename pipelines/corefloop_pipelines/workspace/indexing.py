"""Filling the index of names."""

import hashlib
from collections.abc import Collection
from contextlib import suppress

from corefloop.annotation.house_rules.rule import Rules
from corefloop.annotation.parties import named_entities
from corefloop.common.errors import CorefloopError
from corefloop.common.progress import track
from corefloop.corpus.document import Clusters, Document
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.name_index import Indexed, NameIndex
from corefloop_pipelines.workspace.folder import Workspace

_VERSION = 1  # Raise it when `named_entities` gives something else, and all is indexed again.


def stamp_of(state: DocumentState, rules: Rules = ()) -> str:
    """An answer changes only by getting exemptions, when a rule that it followed is taken back."""
    given = [(n, len(getattr(answer, "exempt", ()))) for n, answer in state.answers.items()]
    answers = (state.version, state.held_out, given) if given else ()
    return hashlib.sha256(ascii((_VERSION, answers, *rules)).encode()).hexdigest()[:16]


def indexed(
    document: Document,
    state: DocumentState,
    rules: Rules = (),
    read_by: str = "",
    guessed: Clusters = (),
) -> Indexed:
    entities = named_entities(document, guessed, state.decisions, rules)
    return Indexed(document.id, stamp_of(state, rules), read_by, entities, guessed)


def index_new(workspace: Workspace, documents: Collection[Document]) -> None:
    keep(workspace, [indexed(d, DocumentState()) for d in track(documents, "Indexing names")])


def keep(workspace: Workspace, rows: Collection[Indexed]) -> None:
    """What cannot be written, as on a full disk, costs a later search only time."""
    with suppress(CorefloopError):
        NameIndex(workspace.database).put(rows)
