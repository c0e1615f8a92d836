"""What every kind's simulation works with: the session's budget, its answers, and its annotator."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from random import Random

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import decisions_by_document, merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.decoding import decode
from corefloop.annotation.page_work import page_work
from corefloop.annotation.scores import Scores
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.corpus.document import Clusters, Document
from corefloop_pipelines.runs.records import Run
from corefloop_pipelines.store.answers import by_document
from corefloop_pipelines.workspace.folder import Workspace

Read = Callable[[Sequence[str], str], Iterator[tuple[Document, Scores]]]
AnsweredDocument = tuple[Document, Scores, list[AnyAnswer]]  # With its new answers.


class SimulatedSession:
    """
    Args:
        log: The run's answers so far. It gets the session's.
        read: Scores the named documents, showing progress under the description it is given.
    """

    def __init__(
        self, workspace: Workspace, run: Run, number: int, log: dict[int, AnyAnswer], read: Read
    ) -> None:
        self.workspace, self.run, self.number, self.read = workspace, run, number, read
        self.decided = decisions_by_document(log, drop_disputed=True)
        self.page_work: Counter[str] = Counter()
        self._log, self._earlier = log, dict(self.decided)
        self._given: dict[str, list[AnyAnswer]] = defaultdict(list)
        self._constraints: dict[str, Constraints] = {}
        self._spent = sum(
            map(run.settings.times.estimate, chain(*by_document(log.values()).values()))
        )
        if run.settings.schedule.page_hours:
            self._spent = 3600 * run.total("hours_page")

    def constraints(self, name: str) -> Constraints:
        """As the session began."""
        if name not in self._constraints:
            self._constraints[name] = constraints_of(self._earlier.get(name, Decisions()))
        return self._constraints[name]

    def shown(self, name: str, scores: Scores) -> Clusters:
        """What the page would show now."""
        return decode(scores, constraints_of(self.decided.get(name, Decisions())))

    def add(self, document: Document, scores: Scores, answers: list[AnyAnswer]) -> Constraints:
        """Log them, and count their work. Gives the document's constraints after them."""
        name, new = document.id, dict(enumerate(answers, len(self._log) + 1))
        work = page_work(document, answers, self.shown(name, scores), self._given[name])
        self.page_work.update(work.measures)
        self._log.update(new)
        self._given[name] += answers
        self.decided[name] = merged(new, self.decided.get(name), drop_disputed=True)
        return constraints_of(self.decided[name])

    def price(
        self,
        document: Document,
        answer: AnyAnswer,
        shown: Clusters,
        before: Sequence[AnyAnswer] = (),
    ) -> float:
        """In the budget's seconds. The answers `before` it have not been added yet."""
        if not self.run.settings.schedule.page_hours:
            return self.run.settings.times.estimate(answer)
        return page_work(document, [answer], shown, [*self._given[document.id], *before]).seconds

    def seconds_left(self, session: int) -> float:
        """Until that session's end. Sessions share the time as they share the documents."""
        schedule, times = self.run.settings.schedule, self.run.settings.times
        sizes = list(map(len, self.run.plan.batches))
        questions = sum(sizes) * schedule.queries_per_document
        total = 3600 * (schedule.budget or 0) or questions * (times.question + times.follow_up)
        return total * sum(sizes[:session]) / sum(sizes) - self._spent

    def gold(self, name: str) -> Clusters:
        """Only for a simulated annotator."""
        return self.workspace.documents.labelled(name).clusters or ()

    def annotator(self, name: str, scores: Scores) -> SimulatedAnnotator:
        return SimulatedAnnotator(
            self.gold(name),
            self.run.settings.protocol,
            singletons=self.workspace.singletons,
            candidates=scores.spans,
            rng=Random(f"annotator {self.run.seed} {name}"),
        )
