"""Work that can be spread over machines. It runs here, unless a flow gives it a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Calls a function with each tuple of arguments, and gives the results in that order.
Cluster = Callable[[Callable[..., Any], Iterable[tuple]], Iterator[Any]]

_current: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def cluster() -> Cluster | None:
    return _current.get()


@contextmanager
def using_cluster(chosen: Cluster) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)
