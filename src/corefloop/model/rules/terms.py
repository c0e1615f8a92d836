"""A defined term is one entity with all its uses, and with the name that it stands for."""

from collections.abc import Iterator, Sequence

from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Document, Span
from corefloop.corpus.terms.definitions import QUOTES
from corefloop.corpus.terms.entities import DefinedEntity
from corefloop.model.rules.editing import chain_of, with_links, without_spans

# Annotators are asked about what is less than 0.97 sure, unless their settings say otherwise.
_REPEAT, _DEFINITION = 0.99, 0.9
_PLAUSIBLE = 0.2
_TRAPPINGS = QUOTES | {"the", "this", "'s", "’s", ",", ".", "(", ")"}


def with_defined_terms(
    document: Document, scores: Scores, entities: Sequence[DefinedEntity]
) -> Scores:
    own = {s: scores.index[s] for e in entities for s in e.mentions if s in scores.index}
    scores = without_spans(scores, dict(_rivals(document, scores, entities, own)))
    ending = _likeliest_by_end(scores, own)
    links: dict[int, tuple[int, int, float]] = {}
    for entity in entities:
        rows = {own[span] for span in entity.mentions if span in own}
        is_bracket = not entity.name and document.tokens[entity.definition.start] == "("
        described = ending.pop(entity.definition.start, None) if is_bracket else None
        if described is not None:
            rows.add(described)
        if not rows:
            continue
        ordered, anchor = sorted(rows), own.get(entity.terms[0], min(rows))
        links |= chain_of(ordered, anchor, _REPEAT)
        for row in {own.get(span) for span in (entity.name, *entity.terms) if span} | {described}:
            if row in links:
                links[row] = (*links[row][:2], _DEFINITION)
        links[ordered[0]] = (NO_CANDIDATE, NO_CANDIDATE, _DEFINITION)
    return with_links(scores, links)


def _rivals(
    document: Document, scores: Scores, entities: Sequence[DefinedEntity], own: dict[Span, int]
) -> Iterator[tuple[int, int]]:
    """The network's other cuts of these mentions, each with the row that takes its place."""
    covering = {token: span for span in own for token in range(*span)}
    names = {entity.name for entity in entities}
    tokens = document.tokens
    for row, span in enumerate(scores.spans):
        if span in own:
            continue
        for mention in filter(None, (covering.get(span.start), covering.get(span.end - 1))):
            extra = tokens[span.start : mention.start] + tokens[mention.end : span.end]
            is_described = (
                mention in names and span.start == mention.start and extra[:1] in ((",",), ("(",))
            )
            if span.within(mention) or is_described or _TRAPPINGS.issuperset(map(str.lower, extra)):
                yield row, own[mention]
            elif not mention.within(span):
                yield row, NO_CANDIDATE


def _likeliest_by_end(scores: Scores, own: dict[Span, int]) -> dict[int, int]:
    """For a bracket that follows no name, the phrase before it that the network thinks best."""
    plausible = (scores.mentions > _PLAUSIBLE).nonzero()[0]
    rows = plausible[scores.mentions[plausible].argsort(kind="stable")].tolist()
    return {scores.spans[row].end: row for row in rows if scores.spans[row] not in own}
