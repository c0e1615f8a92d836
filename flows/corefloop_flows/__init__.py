"""Prefect flows and deployments. They order a session's steps, and say where those run."""

import corefloop_pipelines  # noqa: F401 - turns Prefect's telemetry off before it is imported
