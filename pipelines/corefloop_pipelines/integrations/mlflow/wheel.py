"""A wheel of the library as it is running, from which MLflow rebuilds a version's environment.

No index has corefloop. The wheel is made from the imported files, so it needs no checkout and no
build tool. It leaves out the starter, since a version has its own weights.
"""

import hashlib
import io
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Collection
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import corefloop
from corefloop.model.starter import STARTERS

FOR_TRAINING_ONLY = ("dvc", "great-expectations", "matplotlib", "pandas", "prefect", "pygtrie")
_FOR_WORKSPACES_ONLY = ("alembic", "bentoml", "cronsim", "fastapi", "sqlalchemy")
_WHEEL = "Wheel-Version: 1.0\nGenerator: corefloop\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@cache
def library_requirements() -> list[str]:
    return pinned_requirements((*FOR_TRAINING_ONLY, *_FOR_WORKSPACES_ONLY))


def pinned_requirements(without: Collection[str]) -> list[str]:
    """Our dependencies, in the versions that are installed here, for any kind of processor."""
    declared = map(Requirement, metadata.requires("corefloop") or ())
    names = {
        canonicalize_name(one.name)
        for one in declared
        if not one.marker or one.marker.evaluate({"extra": ""})
    }
    needed = sorted(name for name in names if name not in without)
    return [f"{name}=={metadata.version(name).partition('+')[0]}" for name in needed]


def write_wheel(folder: Path) -> Path:
    name, content = _wheel()
    (folder / name).write_bytes(content)
    return folder / name


@cache
def _wheel() -> tuple[str, bytes]:
    """Its name has a hash of its files, since MLflow reuses an environment whose names match."""
    package = Path(corefloop.__file__).parent
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file()
        and "__pycache__" not in path.parts
        and {*STARTERS.values()}.isdisjoint(path.parents)
    }
    ours = metadata.metadata("corefloop")
    digest = hashlib.sha256(_record(files).encode()).hexdigest()[:12]
    version = f"{ours['Version'].partition('+')[0]}+library.h{digest}"
    about = f"corefloop-{version}.dist-info"
    files[f"{about}/WHEEL"] = _WHEEL.encode()
    files[f"{about}/METADATA"] = (
        f"Metadata-Version: 2.4\nName: corefloop\nVersion: {version}\n"
        f"License-Expression: {ours['License-Expression']}\n"
        f"Requires-Python: {ours['Requires-Python']}\n"
    ).encode()
    files[f"{about}/RECORD"] = f"{_record(files)}{about}/RECORD,,\n".encode()
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as archive:
        for name, content in files.items():  # With no date, so equal files give an equal wheel.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return f"corefloop-{version}-py3-none-any.whl", wheel.getvalue()


def _record(files: dict[str, bytes]) -> str:
    hashes = (urlsafe_b64encode(hashlib.sha256(content).digest()) for content in files.values())
    return "".join(
        f"{name},sha256={digest.rstrip(b'=').decode()},{len(content)}\n"
        for (name, content), digest in zip(files.items(), hashes, strict=True)
    )
