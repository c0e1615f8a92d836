"""Calls to a Prefect server, by Prefect's own client and under Prefect's own settings."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import httpx

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.settings.service import is_loopback

if TYPE_CHECKING:
    from prefect.client.orchestration import SyncPrefectClient

FLOW, ANNOTATING_FLOW = "al-session", "annotate"


def is_healthy(api: str) -> bool:
    with _client(api, PREFECT_CLIENT_MAX_RETRIES=0, PREFECT_API_REQUEST_TIMEOUT=5) as client:
        return client.api_healthcheck() is None


def request_session(api: str, experiment: str) -> str:
    """Gives the flow run's id. The key makes it one run, however often the request is retried."""
    with _client(api) as client:
        from prefect.exceptions import ObjectNotFound

        try:
            deployment = client.read_deployment_by_name(f"{FLOW}/{experiment}")
        except ObjectNotFound:
            raise CorefloopError(
                f"Prefect has no deployment of {experiment}. Restart `corefloop up`, or with a "
                "team's server run `corefloop deploy`."
            ) from None
        key = str(uuid.uuid4())
        return str(client.create_flow_run_from_deployment(deployment.id, idempotency_key=key).id)


def deployed(api: str) -> list[str]:
    """The experiments that have a deployment."""
    from prefect.client.schemas.filters import FlowFilter

    with _client(api) as client:
        ours = FlowFilter.model_validate({"name": {"any_": [FLOW]}})
        return [deployment.name for deployment in client.read_deployments(flow_filter=ours)]


def has_succeeded(api: str, flow_run: str) -> bool:
    """False while the flow run is under way; an error if it has failed. A deleted one has ended."""
    if (state := _state(api, flow_run)) is None:
        return True
    if state.is_final() and not state.is_completed():
        raise CorefloopError(f"The session ended as {state.name}: {state.message}")
    return state.is_completed()


def is_waiting(api: str, flow_run: str) -> bool:
    state = _state(api, flow_run)
    return state is not None and (state.is_scheduled() or state.is_pending())


def rewrite_summaries(api: str, change: Callable[[str], str]) -> None:
    """Those that sessions have attached to their flow runs."""
    from prefect.client.schemas.actions import ArtifactUpdate
    from prefect.client.schemas.filters import ArtifactFilter

    ours = ArtifactFilter.model_validate({"key": {"like_": "%-seed-%"}})
    with _client(api) as client:
        found: list[Any] = []
        while page := client.read_artifacts(artifact_filter=ours, offset=len(found)):
            found += page
        for one in found:
            if isinstance(one.data, str) and (new := change(one.data)) != one.data:
                client.update_artifact(one.id, ArtifactUpdate(data=new))


def flush_logs() -> None:
    """Prefect sends a run's log and events in the background: wait, while its server is there.

    It has no public way to wait for the events.
    """
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogHandler

    APILogHandler().flush()
    EventsWorker.drain_all(timeout=10)


def _state(api: str, flow_run: str) -> Any:
    """None if someone has deleted the flow run."""
    with _client(api) as client:
        from prefect.exceptions import ObjectNotFound

        try:
            return client.read_flow_run(uuid.UUID(flow_run)).state
        except ObjectNotFound:
            return None


@contextmanager
def _client(api: str, **changes: object) -> Iterator["SyncPrefectClient"]:
    """Prefect is imported late: that takes seconds, and fixes its settings for the process."""
    from prefect import get_client, settings
    from prefect.exceptions import PrefectException

    values = {getattr(settings, n): v for n, v in {"PREFECT_API_URL": api, **changes}.items()}
    may_use_proxy = not is_loopback(urlsplit(api).hostname or "")
    try:
        with (
            settings.temporary_settings(values),
            get_client({"trust_env": may_use_proxy}, sync_client=True) as client,
        ):
            yield client
    except (httpx.HTTPError, PrefectException) as error:
        cause = str(getattr(error, "http_exc", error)).partition("\n")[0]
        raise CorefloopError(
            f"Prefect did not answer {api}: {cause}. Check its server, or restart `corefloop up`."
        ) from None
