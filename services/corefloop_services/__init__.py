"""The BentoML service."""

import os

import corefloop  # noqa: F401 - keeps released names working

# Nothing phones home. BentoML reads this when it is imported.
os.environ.update(BENTOML_DO_NOT_TRACK="true")
