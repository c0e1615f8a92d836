"""People stay in a document for several passages, to repay learning who is who in it."""

from collections.abc import Callable, Iterable, Iterator

from corefloop.corpus.document import Span

Place = tuple[str, Span]  # A document's id, and a passage.


def in_visits(
    best_first: Iterable[Place], best_in: Callable[[str], Iterable[Place]], size: int
) -> Iterator[Place]:
    """The best passage that is left begins a visit to its document, of `size` passages."""
    given: set[Place] = set()
    for best in best_first:
        if best not in given:
            visit = [place for place in best_in(best[0]) if place not in given][:size]
            given.update(visit)
            yield from visit
