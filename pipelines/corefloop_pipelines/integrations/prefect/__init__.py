"""Prefect: finding a workspace's server, and asking it for sessions."""

import os

# Nothing phones home. Prefect reads these when it is imported.
os.environ.update(
    DO_NOT_TRACK="true",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)
