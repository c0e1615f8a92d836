"""Prefect flows and deployments. They order a session's steps, and say where those run."""

import logging

import corefloop_pipelines.integrations.prefect  # noqa: F401 - turns Prefect's telemetry off
from corefloop.common.garbage import collect_less

collect_less()  # Prefect starts a new process for each flow run.
for _package in ("corefloop", "corefloop_pipelines"):  # So that progress reaches the run's log.
    logging.getLogger(_package).setLevel(logging.INFO)
