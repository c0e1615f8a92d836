"""The BentoML service."""

import corefloop_pipelines  # noqa: F401 - turns BentoML's telemetry off before it is imported
