"""The corpus that people have labelled so far."""

from collections.abc import Callable

from corefloop.annotation.decisions import decisions_by_document
from corefloop.annotation.decisions.entity_list import labelled_document
from corefloop.annotation.scores import Scores
from corefloop.common.progress import track
from corefloop.corpus.document import Document
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace


def live_corpus(
    workspace: Workspace, read: Callable[[str], tuple[Document, Scores]]
) -> list[Document]:
    """The team's own seed, and each document with answers as they correct the model's guesses."""
    seed = (workspace.documents.labelled(e.id) for e in workspace.documents.listings(Role.SEED))
    corpus = [document.labelled(document.clusters or (), document.clusters) for document in seed]
    decided = decisions_by_document(workspace.answers.in_force(LIVE))
    for name in track(decided, "Labelling"):
        document, scores = read(name)
        corpus.append(labelled_document(document, decided[name], scores))
    return corpus
