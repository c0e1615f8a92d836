"""A team's S3 bucket. Credentials come from where boto3 looks for them."""

import uuid
from pathlib import Path
from typing import Any

from corefloop.common.errors import CorefloopError
from corefloop.common.progress import track
from corefloop_pipelines.settings.team import TeamSettings


def address(team: TeamSettings, folder: str) -> str:
    return f"{str(team.storage).rstrip('/')}/{folder}"


def require_writable(team: TeamSettings) -> None:
    from botocore.exceptions import BotoCoreError, ClientError

    bucket, key = _split(address(team, f"check-{uuid.uuid4().hex}"))
    try:
        client = _client(team)
        client.put_object(Bucket=bucket, Key=key, Body=b"")
        client.delete_object(Bucket=bucket, Key=key)
    except (BotoCoreError, ClientError) as error:
        raise CorefloopError(
            f"Cannot write to {team.storage}: {error}. Check that the bucket exists, and "
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        ) from None


def upload(team: TeamSettings, source: Path, folder: str) -> None:
    client, (bucket, prefix) = _client(team), _split(address(team, folder))
    for path in track([path for path in source.rglob("*") if path.is_file()], "Uploading"):
        client.upload_file(str(path), bucket, f"{prefix}/{path.relative_to(source).as_posix()}")


def download(team: TeamSettings, folder: str, target: Path) -> None:
    client, (bucket, prefix) = _client(team), _split(address(team, folder))
    for path in track(paths(team, folder), "Downloading"):
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        client.download_file(bucket, f"{prefix}/{path}", str(target / path))


def paths(team: TeamSettings, folder: str) -> list[str]:
    """Of its files, from the folder. None of them leads out of it."""
    bucket, prefix = _split(address(team, f"{folder}/"))
    pages = _client(team).get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
    found = (one["Key"].removeprefix(prefix) for page in pages for one in page.get("Contents", ()))
    return [path for path in found if not {"", ".."}.intersection(path.split("/"))]


def read(team: TeamSettings, path: str) -> bytes:
    bucket, key = _split(address(team, path))
    return _client(team).get_object(Bucket=bucket, Key=key)["Body"].read()


def write(team: TeamSettings, path: str, content: bytes) -> None:
    bucket, key = _split(address(team, path))
    _client(team).put_object(Bucket=bucket, Key=key, Body=content)


def delete(team: TeamSettings, path: str) -> None:
    bucket, key = _split(address(team, path))
    _client(team).delete_object(Bucket=bucket, Key=key)


def _client(team: TeamSettings) -> Any:
    import boto3
    from botocore.config import Config

    config = Config(connect_timeout=10, retries={"max_attempts": 2})
    return boto3.session.Session().client("s3", endpoint_url=team.s3_endpoint, config=config)


def _split(uri: str) -> tuple[str, str]:
    bucket, _, key = uri.removeprefix("s3://").partition("/")
    return bucket, key
