"""DVC and git: snapshots of the labelled set."""

import os

# Nothing phones home.
os.environ.update(DVC_NO_ANALYTICS="1")
