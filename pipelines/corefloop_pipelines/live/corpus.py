"""The corpus that people have labelled so far."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from corefloop.annotation.decisions.entity_list import labelled_document
from corefloop.annotation.scores import Scores
from corefloop.common.progress import track
from corefloop.corpus.document import Document
from corefloop.corpus.parts import confirmed_only, has_unread_text
from corefloop.corpus.passages import joined
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace

Split = Literal["train", "dev"]


@dataclass(frozen=True)
class ExportFilter:
    """`confirmed` drops the model's guesses, and `finished` the documents not read to the end."""

    confirmed: bool = False
    finished: bool = False
    split: Split | None = None

    def apply(self, documents: list[Document]) -> list[Document]:
        kept = (d for d in documents if self.split in (None, d.split or "train"))
        kept = (d for d in kept if not self.finished or _is_finished(d))
        return list(map(confirmed_only, kept) if self.confirmed else kept)


def live_corpus(
    workspace: Workspace,
    read: Callable[[str], tuple[Document, Scores]],
    answers: AnswerIndex | None = None,
) -> list[Document]:
    """The team's own seed, and each document with answers as they correct the model's guesses."""
    seed = (workspace.documents.labelled(e.id) for e in workspace.documents.listings(Role.SEED))
    corpus = [document.labelled(document.clusters or (), document.clusters) for document in seed]
    states = (answers or AnswerIndex(workspace.answers)).states()
    answered = sorted((min(state.answers), name) for name, state in states.items() if state.answers)
    for _, name in track(answered, "Labelling"):
        (document, scores), state = read(name), states[name]
        labelled = labelled_document(document, state.decisions, scores)
        split = "dev" if state.held_out else "train"
        corpus.append(replace(labelled, read=joined(state.reviewed), split=split))
    return corpus


def _is_finished(document: Document) -> bool:
    if document.read is None:
        return document.confirmed in (None, document.clusters)
    return not has_unread_text(document)
