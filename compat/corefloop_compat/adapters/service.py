"""Of the service."""

from functools import cache
from operator import attrgetter

from corefloop.annotation.answers import PassageQuery, Query
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.selection.suggestions import Suggestions
from corefloop_compat.adapters.pool import Desk, PassageDesk
from corefloop_pipelines.queries.leasing import Offer
from corefloop_services.app.state import ServiceState
from corefloop_services.schemas import rendering, replies
from corefloop_services.schemas.query_ids import query_id


def passage_id(document_id: str, passage: Span) -> str:
    return query_id(PassageQuery(document_id, passage))


def query(
    document: Document, asked: Query, suggestions: Suggestions, second_opinion: bool = False
) -> replies.Query:
    return replies.Query(**rendering.offer(Offer(document, asked, suggestions, second_opinion)))


def passage_query(
    document: Document, asked: PassageQuery, suggestions: Clusters
) -> replies.PassageQuery:
    return replies.PassageQuery(**rendering.offer(Offer(document, asked, suggestions)))


@cache
def _desks(state: ServiceState) -> tuple[Desk, PassageDesk]:
    pairs = Desk(state.workspace, state.answers, state.live, state.settings)
    settings = (state.live.passage, state.settings.lease_seconds)
    return pairs, PassageDesk(state.workspace.database, state.answers, pairs, *settings)


ledger = property(attrgetter("answers"))
desk = property(lambda state: _desks(state)[0])
passage_desk = property(lambda state: _desks(state)[1])
