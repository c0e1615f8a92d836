"""The BentoML service."""

import os

# Nothing phones home. BentoML reads this when it is imported.
os.environ.update(BENTOML_DO_NOT_TRACK="true")
