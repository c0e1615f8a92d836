"""Passage queries: ranking, simulating and showing them."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random
from typing import Any

from corefloop.annotation.answers import PassageQuery, Save
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.selection.passages import passage_queries
from corefloop_pipelines.queries.leasing import Offer
from corefloop_pipelines.queries.simulation import AnsweredDocument, SimulatedSession
from corefloop_pipelines.settings.experiment import Experiment


def rank(
    document: Document, scores: Scores, known: Constraints, clusters: Clusters, settings: Experiment
) -> Iterator[Offer]:
    for query in passage_queries(document, scores, known, settings.passage, Random(), clusters):
        yield Offer(document, query, query.part_of(clusters))


def simulate(session: SimulatedSession) -> Iterator[AnsweredDocument]:
    """The best of the whole pool. When the run's time ends, the annotator stops mid-passage."""
    settings, batches = session.run.settings, session.run.plan.batches
    queries: list[PassageQuery] = []
    for document, scores in session.read(list(chain(*batches)), "selecting"):
        known = session.constraints(document.id)
        rng = Random(f"selector {session.run.seed} {document.id}")
        queries += passage_queries(document, scores, known, settings.passage, rng)
    queries.sort(key=lambda query: -query.score)
    seconds = session.seconds_left(len(batches))
    reserve = seconds - session.seconds_left(session.number)
    unread = session.read(list(dict.fromkeys(q.document_id for q in queries)), "labelling")
    read: dict[str, tuple[Document, Scores]] = {}
    for query in queries:
        if query.document_id not in read:
            read[query.document_id] = next(unread)
        document, scores = read[query.document_id]
        if seconds <= reserve or not (review := _review(session, document, scores, query, seconds)):
            break
        seconds -= settings.times.estimate(review)
        yield document, scores, [review]
        if review.passage != query.passage:
            break


def _review(
    session: SimulatedSession,
    document: Document,
    scores: Scores,
    query: PassageQuery,
    seconds: float,
) -> Save | None:
    """Of as many of the passage's sentences as the time allows."""
    start, end = query.passage
    ends = [s.end for s in document.sentence_spans if start < s.end < end] + [end]
    shown = decode(scores, session.constraints(document.id))

    def up_to(last: int) -> Save:
        passage = Span(start, last)
        exempt = tuple(span for span in query.exempt if span.within(passage))
        annotator = session.annotator(document.id, scores)
        return annotator.review(replace(query, passage=passage, exempt=exempt), shown)

    estimate = session.run.settings.times.estimate
    if estimate(whole := up_to(end)) <= seconds:
        return whole
    fitting = bisect_right(ends, seconds, key=lambda last: estimate(up_to(last)))
    return up_to(ends[fitting - 1]) if fitting else None


def show(offer: Offer) -> dict[str, Any]:
    query = offer.query
    assert isinstance(query, PassageQuery)
    shown = {"passage": query.passage, "exempt": query.exempt, "suggestions": offer.suggestions}
    return shown | {"second_opinion": offer.is_second_opinion}
