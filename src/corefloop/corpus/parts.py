"""The parts of a partly labelled document that people have vouched for."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress, groupby

from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.passages import Passages, joined, tokens_in

_PART = " (from token "


def has_unread_text(document: Document) -> bool:
    """False for a document that does not say what has been read, as gold does not."""
    return document.read is not None and tokens_in(document.read) < len(document)


def confirmed_only(document: Document) -> Document:
    """Without the model's guesses. An entity that only a guess held together falls apart."""
    if document.confirmed is None:
        return document
    labels = None
    if document.entities is not None:
        found = {
            span: (label, source)
            for cluster, label in zip(document.clusters or (), document.entities, strict=True)
            for span, source in zip(cluster, label.sources, strict=True)
        }
        labels, used = [], set()
        for group in document.confirmed:
            label = found[group[0]][0]
            own = label.id if label.id not in used else f"{label.id}.{group[0].start}"
            labels.append(label._replace(id=own, sources=tuple(found[s][1] for s in group)))
            used.add(own)
    entities = None if labels is None else tuple(labels)
    return document.labelled(document.confirmed, document.confirmed, entities)


def read_parts(document: Document) -> list[Document]:
    """Each run of sentences that has been read, as a document of its own."""
    read = Passages(joined(document.read or ()))
    runs = groupby(document.sentence_spans, key=read.__contains__)
    spans = [list(sentences) for is_read, sentences in runs if is_read]
    if spans == [list(document.sentence_spans)]:
        return [document]
    return [_part(document, sentences) for sentences in spans]


def is_part(document: Document) -> bool:
    """Whether `read_parts` cut it from a longer one."""
    return _PART in document.id


def _part(document: Document, sentences: list[Span]) -> Document:
    """A run of the document's sentences, with the mentions that lie within it."""
    part = first, end = Span(sentences[0].start, sentences[-1].end)
    (text, offsets), (left, right) = document.surface, document.characters(part)
    cut = Document(
        f"{document.id}{_PART}{first})",
        tuple(document.tokens[start:stop] for start, stop in sentences),
        document.speakers and document.speakers[first:end],
        text=text[left:right],
        offsets=tuple((start - left, stop - left) for start, stop in offsets[first:end]),
        language=document.language,
    )

    def moved(span: Span) -> Span | None:
        return Span(span.start - first, span.end - first) if span.within(part) else None

    clusters, confirmed = _mapped(document.clusters, moved), _mapped(document.confirmed, moved)
    entities = document.entities and tuple(
        label._replace(sources=tuple(compress(label.sources, map(moved, cluster))))
        for cluster, label in zip(document.clusters or (), document.entities, strict=True)
    )
    return replace(cut, clusters=clusters, confirmed=confirmed, entities=entities)


def _mapped(clusters: Clusters | None, move: Callable[[Span], Span | None]) -> Clusters | None:
    return clusters and tuple(tuple(filter(None, map(move, cluster))) for cluster in clusters)
