"""A simulated session's questions and answers, within its budget."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from random import Random

from corefloop.annotation.answers import AnyAnswer, PassageQuery, Review
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.corpus.document import Document, Span
from corefloop.scores import Scores
from corefloop.selection.passages import passage_queries
from corefloop.selection.queries import interview
from corefloop.selection.selectors import find_selector
from corefloop_pipelines.runs import Run
from corefloop_pipelines.workspace import Workspace

Read = Callable[[Sequence[str], str], Iterator[tuple[Document, Scores]]]
Sitting = tuple[Document, Scores, list[AnyAnswer]]


@dataclass(frozen=True)
class Asking:
    """`read` scores the named documents, showing progress under the description it is given."""

    workspace: Workspace
    run: Run
    session: int
    earlier: Mapping[str, list[AnyAnswer]]
    read: Read

    def sittings(self) -> Iterator[Sitting]:
        """Each document asked about, with its new answers."""
        return self._passages() if self.run.settings.query == "passage" else self._pairs()

    def _pairs(self) -> Iterator[Sitting]:
        """The session's own documents. Time is shared evenly among them."""
        settings, batch = self.run.settings, self.run.plan.batches[self.session - 1]
        seconds, selector = self._seconds_left(self.session), find_selector(settings.selector)
        for done, (document, scores) in enumerate(self.read(batch, "labelling")):
            rng = Random(f"selector {self.run.seed} {document.id}")
            annotator = self._annotator(document.id, scores)
            asked = interview(document.id, scores, annotator.answer, selector, rng)
            given: list[AnyAnswer] = []
            if settings.schedule.hours is None:
                given += islice(asked, settings.schedule.queries_per_document)
            else:
                reserve = seconds * (1 - 1 / (len(batch) - done))
                while seconds > reserve and (answer := next(asked, None)):
                    if settings.times.estimate(answer) > seconds:
                        break
                    given.append(answer)
                    seconds -= settings.times.estimate(answer)
            yield document, scores, given

    def _passages(self) -> Iterator[Sitting]:
        """The best of the whole pool. When the run's time ends, the annotator stops mid-passage."""
        settings, batches = self.run.settings, self.run.plan.batches
        queries: list[PassageQuery] = []
        for document, scores in self.read(list(chain(*batches)), "selecting"):
            known = Constraints(self.earlier.get(document.id, ()))
            rng = Random(f"selector {self.run.seed} {document.id}")
            queries += passage_queries(document, scores, known, settings.passage, rng)
        queries.sort(key=lambda query: -query.score)
        seconds = self._seconds_left(len(batches))
        reserve = seconds - self._seconds_left(self.session)
        chosen = self.read([query.document_id for query in queries], "labelling")
        for query, (document, scores) in zip(queries, chosen, strict=True):
            if seconds <= reserve or not (review := self._review(document, scores, query, seconds)):
                break
            seconds -= settings.times.estimate(review)
            yield document, scores, [review]
            if review.passage != query.passage:
                break

    def _review(
        self, document: Document, scores: Scores, query: PassageQuery, seconds: float
    ) -> Review | None:
        """Of as many of the passage's sentences as the time allows."""
        start, end = query.passage
        ends = [s.end for s in document.sentence_spans if start < s.end < end] + [end]

        def up_to(last: int) -> Review:
            passage = Span(start, last)
            exempt = tuple(span for span in query.exempt if span.within(passage))
            annotator = self._annotator(document.id, scores)
            return annotator.review(replace(query, passage=passage, exempt=exempt))

        estimate = self.run.settings.times.estimate
        if estimate(whole := up_to(end)) <= seconds:
            return whole
        fitting = bisect_right(ends, seconds, key=lambda last: estimate(up_to(last)))
        return up_to(ends[fitting - 1]) if fitting else None

    def _seconds_left(self, session: int) -> float:
        """Until that session's end. Sessions share the time as they share the documents."""
        schedule, times = self.run.settings.schedule, self.run.settings.times
        sizes = list(map(len, self.run.plan.batches))
        questions = sum(sizes) * schedule.queries_per_document
        total = 3600 * (schedule.hours or 0) or questions * (times.question + times.follow_up)
        spent = sum(map(times.estimate, chain(*self.earlier.values())))
        return total * sum(sizes[:session]) / sum(sizes) - spent

    def _annotator(self, name: str, scores: Scores) -> SimulatedAnnotator:
        return SimulatedAnnotator(
            self.workspace.documents.labelled(name).clusters or (),
            self.run.settings.protocol,
            singletons=self.workspace.singletons,
            candidates=scores.spans,
            rng=Random(f"annotator {self.run.seed} {name}"),
        )
