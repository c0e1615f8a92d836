"""A query's id spells out the query, which can so be answered after any restart or new model."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

from corefloop.annotation.answers import AnyQuery, PassageQuery, Query
from corefloop.corpus.document import Span
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_services.schemas.refusal import Refusal

UNSTORED = "unstored-"  # So that /answer cannot take a query for one on a stored document.
_QUERY_ID = re.compile(r"([0-9]{1,9})-([0-9]{1,9})-([0-9]{1,9})-([0-9]{1,9})-([\w-]+)", re.ASCII)


def query_id(query: AnyQuery) -> str:
    name = urlsafe_b64encode(query.document_id.encode()).decode().rstrip("=")
    parts = (*query.spans[0], *query.spans[-1], name)
    return QUERY_KINDS[query.kind].id_prefix + "-".join(map(str, parts))


def unknown_query() -> Refusal:
    return Refusal(
        404, "No query of the pool has that `query_id`. Use an id from /select with `annotator`."
    )


def pool_query(sent: str) -> Query:
    """The pair question that an answer names."""
    if sent.startswith(UNSTORED):
        raise Refusal(
            404,
            "That `query_id` is for a document that was sent to /select and not stored. Send the "
            "document with its answers to POST /answers.",
        )
    if sent.startswith(QUERY_KINDS[PassageQuery.kind].id_prefix):
        raise Refusal(404, "That `query_id` is a passage's. Send its answer to /review or /save.")
    if (query := parse_query_id(sent)) is None:
        raise unknown_query()
    return query


def parse_passage_id(sent: str) -> tuple[str, Span] | None:
    query = parse_query_id(sent.removeprefix(QUERY_KINDS[PassageQuery.kind].id_prefix))
    return (query.document_id, query.proform) if query else None


def parse_query_id(sent: str) -> Query | None:
    if not (match := _QUERY_ID.fullmatch(sent)):
        return None
    *numbers, name = match.groups()
    a, b, c, d = map(int, numbers)
    try:
        return Query(urlsafe_b64decode(name + "==").decode(), Span(a, b), Span(c, d))
    except ValueError:
        return None
