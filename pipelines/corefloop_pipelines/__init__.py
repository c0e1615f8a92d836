"""Workspaces, and the steps of a session with the tools that check, version and track them."""

import logging
import os

# Nothing phones home. The tools read these when they are imported, so they are set before that.
os.environ.update(
    BENTOML_DO_NOT_TRACK="true",
    DO_NOT_TRACK="true",
    DVC_NO_ANALYTICS="1",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)
os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")  # Or missing keys are sought there.
os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")

for _package in ("corefloop", __name__):  # Progress reaches the console and Prefect's run logs.
    logging.getLogger(_package).setLevel(logging.INFO)
