"""How much work it is to bring one labelling to another."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from corefloop.corpus.document import Clusters, Span

Entity = TypeVar("Entity", bound=Hashable)


def corrections(guessed: Clusters, right: Clusters) -> int:
    return len(mistaken(guessed, right))


def mistaken(guessed: Clusters, right: Clusters) -> set[Span]:
    """Mentions to add, to remove or to move."""
    before, after = ({s: n for n, c in enumerate(side) for s in c} for side in (guessed, right))
    paired = matched(guessed, after, {})
    kept = {span for span, n in before.items() if span in after and after[span] == paired.get(n)}
    return (before.keys() | after.keys()) - kept


def matched(
    clusters: Sequence[Iterable[Span]], owners: Mapping[Span, Entity], already: dict[int, Entity]
) -> dict[int, Entity]:
    """At most one entity for each cluster and one cluster for each entity, by largest overlap."""
    overlaps = Counter(
        (n, owners[s]) for n, spans in enumerate(clusters) for s in spans if s in owners
    )
    ids, taken = dict(already), set(already.values())
    for (number, entity), _ in overlaps.most_common():
        if number not in ids and entity not in taken:
            ids[number] = entity
            taken.add(entity)
    return ids
