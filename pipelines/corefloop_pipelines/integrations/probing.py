"""Whether a server is up."""

from functools import cache

import httpx


def responds(url: str) -> bool:
    try:
        return _client().get(url, timeout=5).is_success
    except httpx.HTTPError:
        return False


@cache
def _client() -> httpx.Client:
    """Making one loads every certificate, which is slow. Local servers need no proxy."""
    return httpx.Client(trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))
