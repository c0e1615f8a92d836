"""The built distribution works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
import yaml

from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.workspace.folder import Workspace
from helpers import BIN, CHECKOUT, corefloop

pytestmark = pytest.mark.environment


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build") / "dist"
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        folder,
        CHECKOUT,
    ]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_only_prefixed_packages_and_all_their_files(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert all(name.startswith("corefloop") for name in names)
    for package in CHECKOUT.glob("*/corefloop*/__init__.py"):
        own = (p for p in package.parent.rglob("*") if p.is_file() and p.suffix != ".pyc")
        assert {p.relative_to(package.parents[1]).as_posix() for p in own} <= names


def installed_alone(requirement, folder, cwd):
    """The Python of an environment that borrows our dependencies, but not the checkout."""
    venv.create(folder / "env")
    python = folder / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index"]
    subprocess.run([*pip, requirement], check=True, capture_output=True, cwd=cwd)
    site = next((folder / "env/lib").glob("*/site-packages"))
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output(
        [python, "-c", "import corefloop; print(corefloop.__file__)"], cwd=folder, text=True
    )
    assert Path(where.strip()).is_relative_to(site)
    return python


def test_a_registered_version_runs_on_the_small_wheel_logged_with_it(trained_workspace, tmp_path):
    model = Registry(Workspace.open(trained_workspace), "live").folder(1).parents[1]
    [ours] = (line for line in (model / "requirements.txt").read_text().split() if "/" in line)
    assert "corefloop==" not in (model / "requirements.txt").read_text()
    assert (model / ours).stat().st_size < 10**6
    script = (
        "import mlflow, sys; _, m, *t = sys.argv; print(mlflow.pyfunc.load_model(m).predict(t))"
    )
    python = installed_alone(ours, tmp_path, cwd=model)
    command = [python, "-c", script, model, "Mara Quill signed the lease. She read it twice."]
    assert "'text': 'She'" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_wheel_runs_the_demos_job_in_an_empty_folder(wheel, quick, tmp_path):
    python = installed_alone(wheel, tmp_path, cwd=tmp_path)
    options = {"program": python.with_name("corefloop"), "cwd": tmp_path}
    corefloop("init", "demo", **options)
    (tmp_path / "demo/corefloop.yaml").write_text(yaml.safe_dump(quick))
    assert (
        "Test F1" in corefloop("run", "exp4", "-w", "demo", "--sessions", "all", **options).stdout
    )
    assert list((tmp_path / "demo/mlflow").rglob("code/corefloop-*.whl"))


def test_a_bento_builds(wheel, tmp_path):
    services = shutil.copytree(CHECKOUT / "services", tmp_path / "services")
    shutil.copytree(wheel.parent, services / "wheels", dirs_exist_ok=True)
    environment = {**os.environ, "BENTOML_HOME": str(tmp_path), "BENTOML_DO_NOT_TRACK": "true"}
    result = subprocess.run(
        [BIN / "bentoml", "build"], cwd=services, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    [spec] = tmp_path.glob("bentos/corefloop/*/apis/openapi.yaml")
    assert "/select" in json.dumps(yaml.safe_load(spec.read_text())["paths"])
    bento = spec.parents[1]
    assert f"./wheels/{wheel.name}" in (bento / "env/python/requirements.txt").read_text()
    assert (bento / "src/wheels" / wheel.name).is_file()
    steps = (bento / "env/docker/Dockerfile").read_text()
    assert steps.index("./src/wheels") < steps.index("pip install -r")
