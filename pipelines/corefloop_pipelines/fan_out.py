"""Work that can be spread over machines. It runs here, unless a flow lends a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Calls a function with each tuple of arguments, and gives the results in that order.
Cluster = Callable[[Callable[..., Any], Iterable[tuple]], Iterator[Any]]

_lent: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def cluster() -> Cluster | None:
    return _lent.get()


@contextmanager
def lending(lent: Cluster) -> Iterator[None]:
    token = _lent.set(lent)
    try:
        yield
    finally:
        _lent.reset(token)
