"""Taking a document out of every snapshot: in the cache, the working tree and the team's bucket."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import yaml

from corefloop.common.files import remove_drafts, write_atomically
from corefloop.common.progress import track
from corefloop_pipelines.integrations.dvc import snapshots, versioning
from corefloop_pipelines.integrations.dvc.isolation import CACHE
from corefloop_pipelines.integrations.s3 import storage
from corefloop_pipelines.runs.erasures import Erasures
from corefloop_pipelines.settings.yaml_files import read_yaml
from corefloop_pipelines.workspace.folder import Workspace


def snapshots_with(workspace: Workspace, name: str) -> list[str]:
    """Their hashes. Whatever only the bucket had is in the cache afterwards."""
    cache, team = workspace.root / CACHE, workspace.team
    versioning.keep_snapshots(workspace)
    for path in storage.paths(team, versioning.BUCKET_FOLDER) if team.storage else ():
        if not (cache / path).exists():
            write_atomically(cache / path, storage.read(team, f"{versioning.BUCKET_FOLDER}/{path}"))
    hashes = [path.parent.name + path.name for path in cache.glob("files/md5/*/*.dir")]
    return [
        data_hash
        for data_hash in track(hashes, "Reading snapshots")
        for files in [snapshots.contents(snapshots.reader(cache), data_hash) or {}]
        if any(_without(name, content) != content for content in files.values())
    ]


def erase_from_snapshots(workspace: Workspace, name: str) -> None:
    """The rest of each becomes a snapshot, which is on record before the old one goes."""
    root, cache, record = workspace.root, workspace.root / CACHE, Erasures.of(workspace)
    for old in snapshots_with(workspace, name):
        files = snapshots.contents(snapshots.reader(cache), old) or {}
        listing = [
            {"md5": _store(workspace, _without(name, content)), "relpath": file}
            for file, content in files.items()
        ]
        record.snapshots[old] = _store(workspace, json.dumps(listing).encode(), ".dir")
    record.save(workspace)
    versioning.keep_snapshots(workspace)
    for pointer in workspace.runs.glob("*/seed-*/data.dvc"):
        [out] = read_yaml(pointer).get("outs") or [{}]
        if out.get("md5") in record.snapshots:
            out = {"md5": record.standing_for(out["md5"]), "hash": "md5", "path": out["path"]}
            write_atomically(pointer, yaml.safe_dump({"outs": [out]}))
    for folder in workspace.runs.glob("*/seed-*/"):
        remove_drafts(folder)
        remove_drafts(folder / "data")
        for path, rest in _holding(name, folder / "data"):
            write_atomically(path, rest)
    for old in record.snapshots:
        linked = root / snapshots.FOLDER / old.removesuffix(".dir")
        shutil.rmtree(linked, ignore_errors=True)
        linked.with_suffix(".dvc").unlink(missing_ok=True)
        _delete(workspace, snapshots.place(cache, old))
    for path, _ in _holding(name, root / snapshots.FOLDER):  # Those of a damaged snapshot.
        path.unlink()
    for path, _ in _holding(name, cache):
        _delete(workspace, path)


def _without(name: str, content: bytes) -> bytes:
    """Every line of a snapshot's files is a JSON object about one document."""
    marks = [f'"{key}": {json.dumps(name)},'.encode() for key in ("doc_key", "document_id")]
    lines = content.splitlines(keepends=True)
    return b"".join(line for line in lines if not any(mark in line for mark in marks))


def _holding(name: str, folder: Path) -> Iterator[tuple[Path, bytes]]:
    """Each file that has the document, with the rest of its content."""
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        if (rest := _without(name, content := path.read_bytes())) != content:
            yield path, rest


def _store(workspace: Workspace, content: bytes, ending: str = "") -> str:
    md5 = snapshots.md5_of(content) + ending
    if not (path := snapshots.place(workspace.root / CACHE, md5)).exists():
        write_atomically(path, content)
    if workspace.team.storage:
        storage.write(workspace.team, _in_bucket(workspace, path), content)
    return md5


def _delete(workspace: Workspace, path: Path) -> None:
    if workspace.team.storage:
        storage.delete(workspace.team, _in_bucket(workspace, path))
    path.unlink(missing_ok=True)


def _in_bucket(workspace: Workspace, path: Path) -> str:
    return f"{versioning.BUCKET_FOLDER}/{path.relative_to(workspace.root / CACHE).as_posix()}"
