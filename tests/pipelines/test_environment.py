"""A tool's telemetry is off before the tool is imported, and no other import sets anything."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import importlib, json, os, sys

class Watch:
    def find_spec(self, name, *_):
        if name == sys.argv[2]:
            print(json.dumps(dict(os.environ)), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
importlib.import_module(sys.argv[1])
importlib.import_module(sys.argv[2])
"""


def set_before(tool, module):
    """The variables that `module` has set by the time that `tool` is first imported."""
    given = {"LC_ALL": "C.UTF-8"}
    said = subprocess.check_output([sys.executable, "-c", SCRIPT, module, tool], env=given)
    return dict(json.loads(said).items() - given.items())


@pytest.mark.parametrize(
    ("tool", "module", "variable"),
    [
        ("bentoml", "corefloop_services.service", "BENTOML_DO_NOT_TRACK"),
        ("boto3", "corefloop_pipelines.admin.moving", "AWS_EC2_METADATA_DISABLED"),
        ("dvc", "corefloop_pipelines.admin.backup", "DVC_NO_ANALYTICS"),
        ("great_expectations", "corefloop_pipelines.session.steps", "GX_ANALYTICS_ENABLED"),
        ("mlflow", "corefloop_pipelines.admin.doctor", "MLFLOW_DISABLE_TELEMETRY"),
        ("prefect", "corefloop_flows.deployments", "PREFECT_SERVER_ANALYTICS_ENABLED"),
        ("torch", "corefloop.model.span_ranker.encoder", "HF_HUB_DISABLE_TELEMETRY"),
    ],
)
def test_telemetry_is_off_before_the_tool_is_imported(tool, module, variable):
    off = ("false",) if variable.endswith("ENABLED") else ("1", "true")
    assert set_before(tool, module)[variable] in off


@pytest.mark.parametrize("module", ["corefloop.api", "corefloop_pipelines.workspace.folder"])
def test_other_imports_set_nothing(module):
    assert set_before("absent", module) == {}


def test_the_service_has_sqlalchemys_orm_before_any_thread_can_query():
    script = "import sys, corefloop_services.app.state; assert 'sqlalchemy.orm' in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
