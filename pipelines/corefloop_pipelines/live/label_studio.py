"""Label Studio's annotations become reviews; changed and deleted ones take theirs back."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout

from corefloop.annotation.answers import Review
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.formats import Reading
from corefloop_pipelines.live.checks import NotPossible
from corefloop_pipelines.live.matching import ANSWERABLE, find, laid_over
from corefloop_pipelines.live.recording import Recorder
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.database import WAIT_SECONDS
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.store.label_studio import FOR_GOOD, Register
from corefloop_pipelines.workspace.adding import add_documents
from corefloop_pipelines.workspace.folder import Workspace

WITHOUT_TOKEN = "label-studio"  # The sender's name.


class Marks(NamedTuple):
    """
    Attributes:
        text: The task's, with the id that it is to have if it is new.
        versions: Those of the document that its regions were copied from.
        clusters_on: Gives the clusters on a document's tokens, and notes on them.
    """

    text: Document
    versions: Collection[int]
    clusters_on: Callable[[Document], tuple[Clusters, list[str]]]


class Submission(NamedTuple):
    """It has no `marks` if it was skipped, or marks nothing."""

    annotation: int
    updated: float
    user: int | None
    seconds: float | None
    marks: Marks | None
    is_skip: bool


class Outcome(NamedTuple):
    outcome: Literal["recorded", "retracted", "ignored"]
    answer_id: int | None = None
    document_id: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class AnnotationRecorder:
    """For one project. The sender is the owner of the recorder."""

    recorder: Recorder
    register: Register

    def submit(self, given: Submission) -> Outcome:
        person = self._sender if given.user is None else f"{self._sender}/user-{given.user}"
        with self._turn():
            known = self.register.entry(self._sender, given.annotation)
            if known and known.updated >= given.updated:
                note = "This version of the annotation, or a later one, has come before."
                return Outcome("ignored", known.answer, notes=(note,))
            if not given.marks:
                outcome = self._replace([given.annotation], given.updated, None, person)
                note = "It was skipped." if given.is_skip else "It marks nothing."
                return outcome._replace(notes=(note,))
            review, notes = self._review(given.marks, person, given.seconds)
            answer_id = self.recorder.append(review)
            self._replace([given.annotation], given.updated, answer_id, person)
        disputes = self.recorder.pool.answers.state(review.document_id).disputes
        if count := len({dispute.span for dispute in disputes if dispute.answer == answer_id}):
            notes.insert(
                0, f"Mentions on which a colleague differs, to settle in the overview: {count}"
            )
        return Outcome("recorded", answer_id, review.document_id, tuple(notes))

    def delete(self, annotations: Iterable[int]) -> Outcome:
        with self._turn():
            return self._replace(annotations, FOR_GOOD, None, self._sender)

    @property
    def _sender(self) -> str:
        return self.recorder.owner or WITHOUT_TOKEN

    @property
    def _workspace(self) -> Workspace:
        return self.recorder.pool.workspace

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Webhooks take turns, so that what one reads still holds when it writes."""
        lock = FileLock(self._workspace.scratch("label-studio.lock"), timeout=WAIT_SECONDS)
        try:
            turn = lock.acquire()
        except Timeout:
            raise CorefloopError(
                "Another process is recording an annotation, or is frozen. End it if this goes on."
            ) from None
        with turn:
            yield

    def _replace(
        self, annotations: Iterable[int], updated: float, answer: int | None, by: str
    ) -> Outcome:
        former = self.register.replace(self._sender, annotations, updated, answer)
        self._workspace.answers.retract(LIVE, former, by)
        return Outcome("retracted" if former else "ignored")

    def _review(self, marks: Marks, person: str, seconds: float | None) -> tuple[Review, list[str]]:
        """A new text joins the pool, but only once its annotation has been found sound."""
        stored = self._stored(marks.text)
        document = stored or marks.text
        clusters, notes = marks.clusters_on(document)
        if not stored:
            reading = Reading((document,), (Path("Label Studio"),))
            added = add_documents(self._workspace, reading, Role.POOL, skip_bad=True)
            if not added.count:
                raise NotPossible(
                    " ".join([*added.problems, *added.notes, "Nothing was recorded."])
                )
        state = self.recorder.pool.answers.state(document.id)
        seen = max((version for version in marks.versions if version <= state.version), default=0)
        whole = Span(0, len(document))
        review = Review(
            document.id, whole, clusters, state.held_out, person, seconds, based_on=seen
        )
        return review, notes

    def _stored(self, sent: Document) -> Document | None:
        if (entry := find(self._workspace, sent)) is None:
            return None
        if entry.role not in ANSWERABLE:
            place = "was erased" if entry.role is Role.ERASED else f"is in {entry.role}"
            raise NotPossible(
                f"The task has the text of {entry.id!r}, which {place} and takes no answers. "
                "Delete the task."
            )
        return laid_over(self._workspace.documents.unlabelled(entry.id), sent)
