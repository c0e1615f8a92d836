"""Faults in what a lead asks for. The service tells them from the workspace's own troubles."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from corefloop.common.errors import CorefloopError


class NotPossible(CorefloopError):
    pass


class Unknown(NotPossible):
    pass


def require_known(names: Iterable[str], known: Collection[str], noun: str, remedy: str) -> None:
    for name in names:
        if name not in known:
            alike = [n for n in known if n.casefold() == name.casefold()]
            alike = alike or get_close_matches(name, known, n=1)
            hint = f" Did you mean {alike[0]!r}?" if alike else ""
            raise Unknown(f"There is no {noun} {name!r}.{hint} {remedy} Nothing was changed.")
