"""From the entities that a file lists to clusters, in which no span comes twice."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from corefloop.corpus.document import Clusters, Document, Span, sorted_clusters
from corefloop.corpus.formats.source import Place, Source

T = TypeVar("T", bound=Hashable)

PREDICTED = "predicted"
_CONFIRMED = "confirmed"


def distinct(entities: Iterable[Iterable[Span]], source: Source, place: Place) -> Clusters:
    """A span in two entities stays in the one that starts first, as in the reference scorer."""
    listed = [spans for entity in entities if (spans := list(entity))]
    owners: dict[Span, int] = {}
    clusters: defaultdict[int, list[Span]] = defaultdict(list)
    for number, entity in enumerate(sorted(listed, key=lambda spans: min(spans).start)):
        for span in entity:
            if span not in owners:
                owners[span] = number
                clusters[number].append(span)
            elif owners[span] == number:
                source.note("Mentions listed twice in one entity, kept once", place)
            else:
                source.note("Mentions in two entities, kept in the one that starts first", place)
    source.repeats.update(
        mentions=sum(map(len, listed)) - len(owners), entities=len(listed) - len(clusters)
    )
    return sorted_clusters(clusters.values())


def linked(mentions: Iterable[T], links: Iterable[tuple[T, T]]) -> list[list[T]]:
    """The groups of mentions that links join, directly or not."""
    groups = {mention: [mention] for mention in mentions}
    for one, other in links:
        small, large = sorted((groups[one], groups[other]), key=len)
        if small is not large:
            large.extend(small)
            groups.update(dict.fromkeys(small, large))
    return list({id(group): group for group in groups.values()}.values())


def statuses(document: Document) -> dict[Span, str]:
    """Each mention as "predicted" or "confirmed1", "confirmed2"..., if the document tells.

    Answers link the mentions that share a number. One entity can hold several such groups.
    """
    if document.confirmed is None:
        return {}
    status = {span: PREDICTED for cluster in document.clusters or () for span in cluster}
    for number, group in enumerate(document.confirmed, start=1):
        status.update(dict.fromkeys(group, f"{_CONFIRMED}{number}"))
    return status


def confirmed_groups(clusters: Clusters, status: Mapping[Span, str]) -> Clusters | None:
    """The inverse of `statuses`. A group that someone has since split stays split."""
    groups: defaultdict[tuple[int, str], list[Span]] = defaultdict(list)
    for number, cluster in enumerate(clusters):
        for span in cluster:
            label = status.get(span, "")
            if label.startswith(_CONFIRMED) and label.removeprefix(_CONFIRMED).isdecimal():
                groups[number, label].append(span)
    return sorted_clusters(groups.values()) if groups or PREDICTED in status.values() else None
