import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Importing these turns each tool's telemetry off, for tests that use a tool directly.
import corefloop_pipelines.integrations.dvc
import corefloop_pipelines.integrations.mlflow
import corefloop_pipelines.integrations.prefect
import corefloop_pipelines.integrations.s3  # noqa: F401
from corefloop.common.garbage import collect_less
from helpers import make_tiny_encoder

collect_less()
pytest_plugins = ["workspaces"]
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # Tests run side by side, and start servers.
for name in ("COREFLOOP_WORKSPACE", "PREFECT_API_URL"):
    os.environ.pop(name, None)


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "environment: builds or needs another one; run by `make test-environments`"
    )


def pytest_collection_modifyitems(items):
    """The longest files go first, and the library's last, so that the workers end together."""
    order = ("test_compose.py", "test_faults.py", "test_whole_path.py", "test_contract.py")
    order += ("test_allennlp.py", "test_distribution.py", "test_study.py", "test_golden_run.py")
    order += ("pipelines", "page", "service", "model", "cli")
    places = {name: place for place, name in enumerate(order)}
    items.sort(key=lambda i: places.get(i.path.name, places.get(i.path.parent.name, len(order))))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("COREFLOOP_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may be absent: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def test_data():
    """The folder with corpora/, formats/ and scorer-cases/, which are other people's work."""
    if not os.environ.get("COREFLOOP_TEST_DATA"):
        pytest.skip("COREFLOOP_TEST_DATA does not name the folder of third-party test data")
    return Path(os.environ["COREFLOOP_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def sample():
    from corefloop.corpus.sample import read_sample

    return read_sample()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    return make_tiny_encoder(tmp_path_factory.mktemp("encoder"), sample)


@pytest.fixture(scope="session")
def tiny_model(tiny_encoder):
    """Model settings that train in a moment."""
    return {
        "device": "cpu",
        "encoder": {"name": str(tiny_encoder), "layers": [0, 2], "window": 64},
        "network": {"hidden": 64, "pair_hidden": 32, "dropout": 0.0},
        "optimiser": {"learning_rate": 0.005},
    }
