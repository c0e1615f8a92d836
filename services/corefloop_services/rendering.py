"""The library's spans, queries and answers, as replies give them."""

from collections.abc import Iterable

from corefloop.annotation.answers import AnyAnswer, PassageQuery, Query, Review, Scope
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.selection.suggestions import Suggestions
from corefloop_services import replies
from corefloop_services.query_ids import passage_id, query_id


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


def query(
    document: Document, asked: Query, suggestions: Suggestions, second_opinion: bool = False
) -> replies.Query:
    return replies.Query(
        id=query_id(asked),
        document_id=document.id,
        proform=mention(document, asked.proform),
        candidate=mention(document, asked.candidate),
        suggestions=mentions(document, suggestions.likely),
        suggestions_if_yes=mentions(document, suggestions.if_yes),
        suggestions_if_no=mentions(document, suggestions.if_no),
        score=asked.score,
        second_opinion=second_opinion,
    )


def passage_query(
    document: Document, asked: PassageQuery, suggestions: Clusters
) -> replies.PassageQuery:
    return replies.PassageQuery(
        id=passage_id(document.id, asked.passage),
        document_id=document.id,
        passage=passage(document, asked.passage),
        exempt=mentions(document, asked.exempt),
        suggestions=clusters(document, suggestions),
        score=asked.score,
    )


def past_answer(
    document: Document, answer_id: int, given: AnyAnswer
) -> replies.Answer | replies.Review:
    if isinstance(given, Review):
        return replies.Review(
            id=answer_id, annotator=given.annotator, passage=passage(document, given.passage)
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
