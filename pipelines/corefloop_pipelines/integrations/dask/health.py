"""What keeps a Dask cluster from running our jobs."""

from collections.abc import Iterator


def cluster_problems(address: str) -> Iterator[str]:
    from distributed import Client

    try:
        with Client(address, timeout=10, set_as_default=False) as client:
            threads = client.nthreads()
    except OSError:
        yield f"No Dask scheduler answers at {address}. Start it, or correct team.yaml."
        return
    if not threads:
        yield f"The Dask cluster at {address} has no workers. Start one."
