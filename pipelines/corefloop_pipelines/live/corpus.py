"""The corpus that people have labelled so far, and the part of it that an export takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from corefloop.annotation.answers.save import Source
from corefloop.annotation.decisions.entity_list import labelled_document
from corefloop.annotation.scores import Scores
from corefloop.common.progress import track
from corefloop.common.words import counted
from corefloop.corpus.document import Document, Span
from corefloop.corpus.parts import confirmed_only, has_unread_text
from corefloop.corpus.passages import joined
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.live.parties import with_parties
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace

Split = Literal["train", "dev"]
_SAY_WHAT_WAS_READ = (".jsonl", ".jsonlines")


@dataclass(frozen=True)
class ExportFilter:
    """`finished` leaves out the documents that have not been read to the end."""

    with_guesses: bool = False
    finished: bool = False
    split: Split | None = None

    def apply(self, corpus: Iterable[Document], file: Path) -> tuple[list[Document], list[str]]:
        """The documents for that file, and a note on those that its format must leave out.

        Without guesses, text that nobody has read would look as if it had no mentions.
        """
        kept = [d for d in corpus if self.split in (None, d.split or "train")]
        kept = [d for d in kept if not self.finished or _is_finished(d)]
        if self.with_guesses:
            return kept, []
        notes = []
        if count := sum(e.sources.count(Source.MODEL) for d in kept for e in d.entities or ()):
            unchecked = counted(count, "model-labelled mention")
            notes.append(f"Left out {unchecked} that nobody has checked. Export with guesses.")
        kept = [d for d in kept if d.confirmed or d.read or _is_finished(d)]
        can_say = file.suffix.lower() in _SAY_WHAT_WAS_READ
        taken = [confirmed_only(d) for d in kept if can_say or _is_finished(d)]
        note = (
            f"Left out {counted(len(kept) - len(taken), 'unfinished document')}, since this format "
            "cannot say which text was read. Choose JSON lines, or export with guesses."
        )
        return taken, [*notes, note] if len(taken) < len(kept) else notes


def live_corpus(
    workspace: Workspace,
    answers: AnswerIndex,
    guess: Callable[[str], tuple[Document, Scores]] | None = None,
) -> list[Document]:
    """The team's own seed, and each document with answers.

    `guess` reads a document with a model, whose guesses then fill in what nobody has decided.
    """
    seed = (workspace.documents.labelled(e.id) for e in workspace.documents.listings(Role.SEED))
    corpus = [d.labelled(d.clusters or (), d.clusters, d.entities) for d in seed]
    states, nothing = answers.states(), replace(Scores.empty(), singletons=workspace.singletons)
    answered = sorted((min(state.answers), name) for name, state in states.items() if state.answers)
    for _, name in track(answered, "Labelling"):
        document, scores = guess(name) if guess else (workspace.documents.unlabelled(name), nothing)
        state = states[name]
        labelled = labelled_document(document, state.decisions, scores)
        read = joined(state.reviewed) if guess else _decided_text(state)
        corpus.append(replace(labelled, read=read, split="dev" if state.held_out else "train"))
    index = EntityIndex(workspace, states, (name for _, name in answered))
    return list(with_parties(index, corpus))


def _decided_text(state: DocumentState) -> tuple[Span, ...]:
    """What has been read, less the mentions that its readers were told to pass over."""
    if not (exempt := state.decisions.unchecked()):
        return joined(state.reviewed)
    tokens = set(chain(*(range(*passage) for passage in state.reviewed)))
    tokens.difference_update(*(range(*span) for span in exempt))
    return joined(Span(token, token + 1) for token in tokens)


def _is_finished(document: Document) -> bool:
    if document.read is None:
        return document.confirmed in (None, document.clusters)
    return not has_unread_text(document)
