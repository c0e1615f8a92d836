"""Passage queries: ranking and showing them."""

from collections.abc import Iterator
from random import Random
from typing import Any

from corefloop.annotation.answers import PassageQuery
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document
from corefloop.selection.passages import passage_queries
from corefloop_pipelines.queries.leasing import Offer
from corefloop_pipelines.settings.experiment import Experiment


def rank(
    document: Document, scores: Scores, known: Constraints, clusters: Clusters, settings: Experiment
) -> Iterator[Offer]:
    for query in passage_queries(document, scores, known, settings.passage, Random(), clusters):
        yield Offer(document, query, query.part_of(clusters))


def show(offer: Offer) -> dict[str, Any]:
    query = offer.query
    assert isinstance(query, PassageQuery)
    shown = {"passage": query.passage, "exempt": query.exempt, "suggestions": offer.suggestions}
    return shown | {"second_opinion": offer.is_second_opinion}
