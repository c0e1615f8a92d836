"""What every kind's simulation works with: the session's budget, and its annotator."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.scores import Scores
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.corpus.document import Document
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.workspace.folder import Workspace

Read = Callable[[Sequence[str], str], Iterator[tuple[Document, Scores]]]
AnsweredDocument = tuple[Document, Scores, list[AnyAnswer]]  # With its new answers.


@dataclass(frozen=True)
class SimulatedSession:
    """
    Attributes:
        earlier, spent: What the sessions before it decided of each document, and their seconds.
        read: Scores the named documents, showing progress under the description it is given.
    """

    workspace: Workspace
    run: Run
    number: int
    earlier: Mapping[str, Decisions]
    spent: float
    read: Read
    _constraints: dict[str, Constraints] = field(default_factory=dict, init=False)

    def constraints(self, name: str) -> Constraints:
        """As the session began."""
        if name not in self._constraints:
            self._constraints[name] = constraints_of(self.earlier.get(name, Decisions()))
        return self._constraints[name]

    def seconds_left(self, session: int) -> float:
        """Until that session's end. Sessions share the time as they share the documents."""
        schedule, times = self.run.settings.schedule, self.run.settings.times
        sizes = list(map(len, self.run.plan.batches))
        questions = sum(sizes) * schedule.queries_per_document
        total = 3600 * (schedule.hours or 0) or questions * (times.question + times.follow_up)
        return total * sum(sizes[:session]) / sum(sizes) - self.spent

    def annotator(self, name: str, scores: Scores) -> SimulatedAnnotator:
        return SimulatedAnnotator(
            self.workspace.documents.labelled(name).clusters or (),
            self.run.settings.protocol,
            singletons=self.workspace.singletons,
            candidates=scores.spans,
            rng=Random(f"annotator {self.run.seed} {name}"),
        )
