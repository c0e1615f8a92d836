"""Less time spent looking for garbage among the million objects that the tools' imports make."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLD = 50_000  # At the default of 700, collecting takes a quarter of the imports' time.


def collect_less() -> None:
    """For the rest of this process, and not at all as it ends, which would take a second or two."""
    gc.set_threshold(_THRESHOLD)
    atexit.register(gc.freeze)


@contextmanager
def collecting_less() -> Iterator[None]:
    """For the start of a service, whose large requests must not pile up later."""
    usual = gc.get_threshold()
    gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
