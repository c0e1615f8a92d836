"""Sharing the processor's cores among documents. Much of scoring one uses a single core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document

_MOST_AT_ONCE = 4  # More would only wait for Python's lock.
_WARM_UP = Document("warm-up", (("She", "left"),))


def side_by_side(
    score: Callable[[Document], Scores], documents: Sequence[Document]
) -> Iterator[Scores]:
    """In their order. One that far outweighs all the others is better off with every core."""
    threads, lengths = torch.get_num_threads(), list(map(len, documents))
    workers = min(threads, _MOST_AT_ONCE, round(sum(lengths) / max([1, *lengths])))
    if workers < 2:
        yield from map(score, documents)
        return
    pool = ThreadPoolExecutor(workers, initializer=use_threads, initargs=(threads // workers,))
    try:
        score(_WARM_UP)  # Or each thread would load the encoder.
        yield from pool.map(score, documents)
    finally:
        pool.shutdown(cancel_futures=True)
        use_threads(threads)


def use_threads(count: int) -> None:
    torch.get_num_threads()  # A thread's first call sets its count, which would undo the next.
    torch.set_num_threads(count)
