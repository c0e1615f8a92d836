"""Snapshots in DVC's cache, and the folder `snapshots`, which keeps every one of them in use.

`dvc gc -w` deletes whatever the working tree does not point to. So each snapshot has a `.dvc` file
in `snapshots`, beside a folder of hard links to the cache. `dvc push` then takes them all too.
"""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import yaml
from dvc.config import Config, ConfigError

from corefloop.common.files import drafted_folder, write_atomically
from corefloop_pipelines.integrations.dvc.isolation import CACHE

logger = logging.getLogger(__name__)
FOLDER = "snapshots"

Reader = Callable[[str], bytes]  # From an object's hash to its content.


def place(cache: Path, md5: str) -> Path:
    return cache / "files" / "md5" / md5[:2] / md5[2:]


def reader(cache: Path) -> Reader:
    return lambda md5: place(cache, md5).read_bytes()


def contents(read: Reader, data_hash: str) -> dict[str, bytes] | None:
    """The snapshot's files by their names, unless one is missing or does not have its hash."""
    try:
        listing = json.loads(_checked(read, data_hash))
        return {entry["relpath"]: _checked(read, entry["md5"]) for entry in listing}
    except (FileNotFoundError, ValueError):
        return None


def users_caches(root: Path) -> Iterator[Path]:
    """Where the user's own settings had an earlier release put snapshots."""
    with suppress(ConfigError):
        settings = Config(str(root / CACHE.parent), validate=False)
        for level in Config.LEVELS:
            if folder := settings.load_one(level).get("cache", {}).get("dir"):
                yield Path(settings.files[level]).parent / Path(folder).expanduser()


def keep(root: Path, hashes: Iterable[str], *, in_bucket: bool) -> None:
    """One that is lost is passed over: `corefloop doctor` and a backup report it."""
    folder, cache = root / FOLDER, root / CACHE
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", "*/\n")
    for data_hash in hashes:
        linked = folder / data_hash.removesuffix(".dir")
        is_linked = linked.is_dir() and place(cache, data_hash).exists()
        if not is_linked and (is_linked := _fetch(root, data_hash)):
            _link(cache, data_hash, linked)
        if (is_linked or in_bucket) and not (pointer := linked.with_suffix(".dvc")).exists():
            out = {"md5": data_hash, "hash": "md5", "path": linked.name}
            write_atomically(pointer, yaml.safe_dump({"outs": [out]}))


def _fetch(root: Path, data_hash: str) -> bool:
    """Whether the workspace's cache has it, if need be from a cache of the user's."""
    if contents(reader(root / CACHE), data_hash):
        return True
    for cache in users_caches(root):
        if files := contents(reader(cache), data_hash):
            logger.info("Copying the snapshot %s from %s into the workspace.", data_hash, cache)
            for md5 in (*map(md5_of, files.values()), data_hash):
                write_atomically(place(root / CACHE, md5), place(cache, md5).read_bytes())
            return True
    return False


def _link(cache: Path, data_hash: str, target: Path) -> None:
    with drafted_folder(target) as draft:
        for entry in json.loads(place(cache, data_hash).read_bytes()):
            source, link = place(cache, entry["md5"]), draft / entry["relpath"]
            try:
                os.link(source, link)
            except OSError:  # Not every file system has hard links.
                shutil.copyfile(source, link)


def _checked(read: Reader, md5: str) -> bytes:
    if md5_of(content := read(md5)) != md5.removesuffix(".dir"):
        raise ValueError(md5)
    return content


def md5_of(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
