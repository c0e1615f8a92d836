"""How many processor cores this process may use."""

from functools import cache


@cache
def usable_cores() -> int:
    """Unlike `os.cpu_count`, this heeds a container's quota and the process's affinity."""
    from joblib import cpu_count

    return cpu_count()
