import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    """The folder with corpora/, formats/ and scorer-cases/, which are other people's work."""
    if not os.environ.get("COREFLOOP_TEST_DATA"):
        pytest.skip("COREFLOOP_TEST_DATA does not name the folder of third-party test data")
    return Path(os.environ["COREFLOOP_TEST_DATA"]).resolve()
