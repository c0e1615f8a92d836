"""The library's spans, queries and answers, as replies give them."""

from collections.abc import Container, Iterable
from typing import Any

from corefloop.annotation.answers import Answer, AnyAnswer, Scope
from corefloop.annotation.decisions.entity_list import Owners, by_entity, name_of, source_of
from corefloop.annotation.decisions.state import Decisions, opposed
from corefloop.corpus.document import Document, Span
from corefloop_pipelines.live.recording import Receipt
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.queries.leasing import Offer
from corefloop_services.schemas import replies
from corefloop_services.schemas.query_ids import query_id


def passage(document: Document, span: Span) -> replies.Passage:
    start, end = document.characters(span)
    return replies.Passage(start=start, end=end, token_start=span.start, token_end=span.end)


def mention(document: Document, span: Span) -> replies.Mention:
    start, end = document.characters(span)
    text = document.surface[0][start:end]
    return replies.Mention(
        start=start, end=end, text=text, token_start=span.start, token_end=span.end
    )


def mentions(document: Document, spans: Iterable[Span]) -> list[replies.Mention]:
    return [mention(document, span) for span in spans]


def clusters(document: Document, entities: Iterable[Iterable[Span]]) -> replies.Clusters:
    return [mentions(document, entity) for entity in entities]


def entities(
    document: Document, known: Decisions, owners: Owners, ruled: Container[Span] = ()
) -> list[replies.Entity]:
    found = []
    for entity, spans in by_entity(owners).items():
        name, kind, _ = name_of(document, known, entity, spans)
        shown, sources = (
            mentions(document, spans),
            [source_of(known, span, ruled) for span in spans],
        )
        found.append(
            replies.Entity(id=entity, name=name, type=kind, mentions=shown, sources=sources)
        )
    return found


def receipt(given: Receipt) -> replies.Receipt:
    return replies.Receipt(
        answer_id=given.answer_id,
        clusters=clusters(given.document, given.clusters),
        contradicts=opposed(given.disputes),
        disputed=mentions(given.document, sorted({dispute.span for dispute in given.disputes})),
        version=given.version,
        settlement_id=given.settlement_id,
    )


def offer(made: Offer) -> dict[str, Any]:
    query = made.query
    shown = _with_mentions(made.document, QUERY_KINDS[query.kind].show(made))
    return {"id": query_id(query), "document_id": query.document_id, "score": query.score, **shown}


def _with_mentions(document: Document, value: Any) -> Any:
    """`value`, with a mention's fields in place of each span in it."""
    if isinstance(value, Span):
        return dict(mention(document, value))
    if isinstance(value, dict):
        return {name: _with_mentions(document, inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_with_mentions(document, inner) for inner in value]
    return value


def past_answer(
    document: Document, answer_id: int, given: AnyAnswer
) -> replies.Answer | replies.Review:
    if not isinstance(given, Answer):
        read = given.passage or Span(0, len(document))
        return replies.Review(
            id=answer_id, annotator=given.annotator, passage=passage(document, read)
        )
    return replies.Answer(
        id=answer_id,
        annotator=given.annotator,
        verdict=given.verdict,
        proform=mention(document, given.proform),
        candidate=mention(document, given.candidate),
        edited=mention(document, given.edited) if given.edited else None,
        mentions=mentions(document, given.mentions),
        exhaustive=given.scope is Scope.ALL,
    )
