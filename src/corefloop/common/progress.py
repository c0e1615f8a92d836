"""Progress on standard error: bars on a terminal, and an occasional line in a log."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_LINES = 20


@contextmanager
def counter(description: str, total: int, unit: str) -> Iterator[Callable[[str], None]]:
    """Yield a function to call, with a remark, after each unit. Quick work shows nothing."""
    done, reported = 0, time.monotonic()

    def advance(remark: str) -> None:
        nonlocal done, reported
        done += 1
        bar.set_postfix_str(remark, refresh=False)
        bar.update()
        if bar.disable and time.monotonic() - reported > _SECONDS_BETWEEN_LINES:
            logger.info(
                "%s: %s %d of %d%s", description, unit, done, total, remark and f", {remark}"
            )
            reported = time.monotonic()

    with tqdm(desc=description, total=total, unit=unit, delay=1, leave=False, disable=None) as bar:
        yield advance


def track(items: Collection[Item], description: str) -> Iterator[Item]:
    """Iterate over documents, counting them."""
    with counter(description, len(items), "document") as advance:
        for item in items:
            yield item
            advance("")
