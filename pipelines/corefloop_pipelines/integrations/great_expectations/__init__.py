"""Great Expectations: checks of the data before any training."""

import os

# Nothing phones home. Great Expectations reads this when it is imported.
os.environ.update(GX_ANALYTICS_ENABLED="false")
