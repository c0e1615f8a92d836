"""`team.yaml`: the servers that a workspace uses in place of its own files."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

from corefloop.common.errors import CorefloopError
from corefloop.common.settings import Settings
from corefloop_pipelines.settings.yaml_files import read_yaml

FILE = "team.yaml"
Postgres = Annotated[str, Field(pattern=r"^postgresql://[^/]*/\w+")]
Web = Annotated[str, Field(pattern=r"^https?://.")]


class TeamSettings(Settings):
    """It holds no secret. `corefloop move` sets the first three, which go together."""

    database: Postgres | None = None
    mlflow: Postgres | None = None
    storage: Annotated[str, Field(pattern=r"^s3://[^/]+")] | None = None
    s3_endpoint: Web | None = None
    prefect_database: Postgres | None = None
    prefect: Web | None = None
    dask: Annotated[str, Field(pattern=r"^(tcp|tls)://.")] | None = None


def read_team(folder: Path) -> TeamSettings:
    path = folder / FILE
    return parse_team(read_yaml(path), path) if path.exists() else TeamSettings()


def parse_team(values: dict, source: object) -> TeamSettings:
    for name, value in values.items():  # First, so that no later message repeats a password.
        if _has_password(str(value)):
            raise CorefloopError(
                f"{source}: {name!r} holds a password. Take it out, and set PGPASSWORD for "
                "PostgreSQL or PREFECT_API_AUTH_STRING for Prefect."
            )
    team = TeamSettings.parse(values, source)
    stores = (team.database, team.mlflow, team.storage)
    if any(stores) and not all(stores):
        raise CorefloopError(
            f"{source}: database, mlflow and storage go together. Let `corefloop move` set them."
        )
    if team.database and team.database in (team.mlflow, team.prefect_database):
        raise CorefloopError(f"{source}: two tools share a database. Give each its own.")
    if (team.database or team.dask) and not all(map(find_spec, ("psycopg", "prefect_dask"))):
        raise CorefloopError(f"{source} needs more packages. Install `corefloop[team]`.")
    return team


def with_driver(address: str, driver: str = "psycopg") -> str:
    return address.replace("postgresql://", f"postgresql+{driver}://", 1)


def _has_password(address: str) -> bool:
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    return bool(parts.password) or "password=" in parts.query
