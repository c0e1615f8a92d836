"""Fanning work out to a Dask cluster, as Prefect tasks. Dask repeats the work of a lost worker."""

import logging
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.cluster import fan_out

logger = logging.getLogger(fan_out.__name__)
_JOBS_A_WORKER = 2  # In flight at a time, which bounds memory.


class Sealed:
    """Prefect walks slowly through the collections that a task takes and gives, but not this."""

    def __init__(self, content: Any) -> None:
        self.content = content


@task(cache_policy=NO_CACHE, persist_result=False)
def job(sealed: Sealed) -> Sealed:
    return Sealed(fan_out.alone(*sealed.content))


@contextmanager
def using_dask(address: str | None) -> Iterator[None]:
    """Within the block, work that fans out goes to the cluster, if there is one."""
    if address is None:
        yield
        return
    from prefect_dask import DaskTaskRunner

    with DaskTaskRunner(address=address, client_kwargs={"timeout": 10}) as runner:
        try:
            workers = runner.client.nthreads()
        except OSError:
            raise CorefloopError(
                f"No Dask scheduler answers at {address}. Start it, or correct team.yaml."
            ) from None
        if not workers:
            logger.info("The Dask cluster at %s has no workers. Waiting for one.", address)
        with fan_out.using_cluster(partial(_map, runner)):
            yield


def _map(runner: Any, work: Callable[..., Any], jobs: Iterable[tuple]) -> Iterator[Any]:
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError

    named, pending = job.with_options(name=work.__name__), deque[Any]()
    most = _JOBS_A_WORKER * max(1, len(runner.client.nthreads()))
    try:
        for arguments in jobs:
            with warnings.catch_warnings(action="ignore"):  # A job carries its model, by design.
                pending.append(runner.submit(named, {"sealed": Sealed((work, arguments))}))
            if len(pending) >= most:
                yield pending.popleft().result().content
        while pending:
            yield pending.popleft().result().content
    except (KilledWorker, FutureCancelledError) as error:
        raise CorefloopError(
            f"The Dask cluster gave up a job: {error}\nCheck it, and run the command again."
        ) from None
    finally:
        for unwanted in pending:  # Left to end, so that no task run stays "Running".
            unwanted.wait()
