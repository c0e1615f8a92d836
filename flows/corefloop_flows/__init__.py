"""Prefect flows and deployments. They order a session's steps and do nothing else."""

import corefloop_pipelines  # noqa: F401 - turns Prefect's telemetry off before it is imported
