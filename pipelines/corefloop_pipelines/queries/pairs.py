"""Pair queries: ranking, simulating and showing them."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document
from corefloop.selection.queries import interview, ranked_queries
from corefloop.selection.selectors import find_selector
from corefloop.selection.suggestions import Suggester
from corefloop_pipelines.queries.leasing import Offer
from corefloop_pipelines.queries.simulation import AnsweredDocument, SimulatedSession
from corefloop_pipelines.settings.experiment import Experiment


def rank(
    document: Document, scores: Scores, known: Constraints, clusters: Clusters, settings: Experiment
) -> Iterator[Offer]:
    suggest = Suggester(document, scores, known, clusters)
    selector = find_selector(settings.selector)
    for query in ranked_queries(document.id, scores, known, selector, Random(), clusters):
        yield Offer(document, query, suggest(query))


def simulate(session: SimulatedSession) -> Iterator[AnsweredDocument]:
    """The session's own documents. Time is shared evenly among them."""
    settings, batch = session.run.settings, session.run.plan.batches[session.number - 1]
    seconds, selector = session.seconds_left(session.number), find_selector(settings.selector)
    for done, (document, scores) in enumerate(session.read(batch, "labelling")):
        rng = Random(f"selector {session.run.seed} {document.id}")
        annotator = session.annotator(document.id, scores)
        asked = interview(document.id, scores, annotator.answer, selector, rng)
        given: list[AnyAnswer] = []
        if settings.schedule.budget is None:
            given += islice(asked, settings.schedule.queries_per_document)
        else:
            reserve = seconds * (1 - 1 / (len(batch) - done))
            shown = session.shown(document.id, scores)
            while seconds > reserve and (answer := next(asked, None)):
                if (price := session.price(document, answer, shown, given)) > seconds:
                    break
                given.append(answer)
                seconds -= price
        yield document, scores, given


def show(offer: Offer) -> dict[str, Any]:
    proform, candidate = offer.query.spans
    return {
        "proform": proform,
        "candidate": candidate,
        "suggestions": offer.suggestions.likely,
        "suggestions_if_yes": offer.suggestions.if_yes,
        "suggestions_if_no": offer.suggestions.if_no,
        "second_opinion": offer.is_second_opinion,
    }
