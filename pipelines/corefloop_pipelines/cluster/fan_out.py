"""Work that can be spread over machines. It runs here, unless a flow gives it a cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Calls a function with each tuple of arguments, and gives the results in that order.
Cluster = Callable[[Callable[..., Any], Iterable[tuple]], Iterator[Any]]

_current: ContextVar[Cluster | None] = ContextVar("cluster", default=None)
_working = threading.Lock()


def cluster() -> Cluster | None:
    return _current.get()


def alone(work: Callable[..., Any], arguments: tuple) -> Any:
    """A worker's threads take turns. They share torch's generator, so a seed would not hold."""
    with _working:
        return work(*arguments)


@contextmanager
def using_cluster(chosen: Cluster) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)
