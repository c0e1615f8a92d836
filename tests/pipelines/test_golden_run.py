"""Published results stay valid for as long as these pass without a new RESULTS_VERSION."""

import pytest

import golden_run
from corefloop_pipelines.settings.results_version import RESULTS_VERSION

ADVICE = "Behaviour changed. If that is meant, raise RESULTS_VERSION and run `make golden`."


@pytest.fixture(scope="module")
def small_workspace(tmp_path_factory):
    return golden_run.make_workspace(tmp_path_factory.mktemp("golden") / "workspace")


def test_the_golden_run_is_of_this_version():
    assert golden_run.recorded_facts()["results_version"] == RESULTS_VERSION, "Run `make golden`."


@pytest.mark.parametrize("name", golden_run.EXPERIMENTS)
def test_queries_answers_and_training_labels_are_those_recorded(small_workspace, name):
    recorded = (golden_run.FOLDER / f"{name}.txt").read_text().splitlines()
    assert golden_run.run_experiment(small_workspace, name) == recorded, ADVICE


def test_the_network_learns_as_recorded(tiny_encoder):
    recorded = golden_run.recorded_facts()["network_losses"]
    assert golden_run.are_close(golden_run.network_losses(tiny_encoder), recorded), ADVICE
