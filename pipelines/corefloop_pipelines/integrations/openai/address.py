"""Where text goes, and whether the key goes with it."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.settings.service import is_loopback

KEY, KEY_URLS = "OPENAI_API_KEY", "COREFLOOP_KEY_URLS"


def checked_url(url: str) -> str:
    """The message does not repeat it, as it may hold a secret."""
    url = url.strip().rstrip("/")
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and not set(url) & set("@?#\\ ")
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.removesuffix("/chat/completions")
    raise CorefloopError(
        "The address must look like http://127.0.0.1:8080/v1, with no password and no query. "
        f"A key belongs in the environment variable {KEY}."
    )


def notice(url: str) -> str:
    """What to tell the user before the first request. Empty if that stays on this machine."""
    parts = urlsplit(url)
    if is_loopback(parts.hostname or ""):
        return ""
    how = ", unencrypted" * (parts.scheme == "http")
    return (
        f"Text of your documents, your guidelines and some of your team's labels will go to "
        f"another machine{how}: {url}."
    )


def own_key() -> str:
    """For an address that the owner of this process names."""
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CorefloopError(f"{KEY} holds a character that no key has. Set it again.")
    return key


def servers_key(url: str) -> str:
    """For an address that came over the network: only if the operator has listed that."""
    listed = os.environ.get(KEY_URLS, "").replace(",", " ").split()
    return own_key() if url in (one.rstrip("/") for one in listed) else ""
