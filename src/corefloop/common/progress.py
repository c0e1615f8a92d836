"""Progress on standard error: bars on a terminal, and an occasional line in a log."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_LINES = 20
Listener = Callable[[str, int, int], None]  # What is being done, how many units, and of how many.
_listener: ContextVar[Listener] = ContextVar("listener", default=lambda *_: None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Tell `listener` of every counter in the block."""
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)


@contextmanager
def counter(description: str, total: int, unit: str) -> Iterator[Callable[[str], None]]:
    """Yield a function to call, with a remark, after each unit. Quick work shows nothing."""
    done, reported = 0, time.monotonic()

    def advance(remark: str) -> None:
        nonlocal done, reported
        done += 1
        bar.set_postfix_str(remark, refresh=False)
        bar.update()
        _listener.get()(f"{description}, {unit}", done, total)
        if bar.disable and time.monotonic() - reported > _SECONDS_BETWEEN_LINES:
            logger.info(
                "%s: %s %d of %d%s", description, unit, done, total, remark and f", {remark}"
            )
            reported = time.monotonic()

    with tqdm(desc=description, total=total, unit=unit, delay=1, leave=False, disable=None) as bar:
        _listener.get()(f"{description}, {unit}", 0, total)
        yield advance


def track(items: Collection[Item], description: str) -> Iterator[Item]:
    """Iterate over documents, counting them."""
    with counter(description, len(items), "document") as advance:
        for item in items:
            yield item
            advance("")
