"""Model versions in MLflow's registry. Each experiment has a registered model of its own name."""

import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import mlflow
from mlflow.entities.model_registry import ModelVersion
from mlflow.exceptions import MlflowException

from corefloop.common.errors import CorefloopError
from corefloop.model.interface import Resolver
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.integrations.mlflow.tracking import purpose
from corefloop_pipelines.integrations.mlflow.tracking_store import connect, tracking_uri
from corefloop_pipelines.integrations.mlflow.wheel import library_requirements, write_wheel
from corefloop_pipelines.integrations.s3 import storage
from corefloop_pipelines.workspace import packing
from corefloop_pipelines.workspace.caching import cached_folder
from corefloop_pipelines.workspace.folder import Workspace

CHAMPION = "champion"
RESOLVER = "resolver"


class Registry:
    def __init__(self, workspace: Workspace, experiment: str) -> None:
        self.client = connect(workspace)
        self._workspace = workspace
        self._name = experiment

    def register(self, folder: Path, run_id: str, tags: Mapping[str, str]) -> int:
        """Register the saved resolver in `folder`, unless this MLflow run has a version already."""
        if existing := self.client.search_model_versions(f"run_id = '{run_id}'"):
            return int(existing[0].version)
        if not self.client.search_registered_models(f"name = '{self._name}'"):
            self.client.create_registered_model(self._name)
        mlflow.set_tracking_uri(tracking_uri(self._workspace))  # `log_model` has no client form.
        mlflow.set_registry_uri(tracking_uri(self._workspace))
        mlflow.set_experiment(self._name)
        experiment_id = self.client.get_run(run_id).info.experiment_id
        of_this_run = f"source_run_id = '{run_id}'"
        for unfinished in self.client.search_logged_models([experiment_id], of_this_run):
            self.client.delete_logged_model(unfinished.model_id)  # From an attempt cut short.
        with (
            mlflow.start_run(run_id),
            warnings.catch_warnings(action="ignore"),
            tempfile.TemporaryDirectory() as scratch,
        ):
            wheel = write_wheel(Path(scratch))
            logged = mlflow.pyfunc.log_model(
                name="model",
                python_model=str(Path(__file__).with_name("pyfunc_model.py")),
                artifacts={RESOLVER: str(folder)},
                input_example=["Mara Quill signed the lease. She read it twice."],
                code_paths=[str(wheel)],  # MLflow installs from within the model's folder.
                pip_requirements=[*library_requirements(), f"code/{wheel.name}"],
            )
        created = self.client.create_model_version(
            self._name, logged.model_uri, run_id, dict(tags), model_id=logged.model_id
        )
        return int(created.version)

    def describe(self, number: int, summary: str) -> None:
        self.client.update_model_version(self._name, str(number), summary)
        if not self.client.get_registered_model(self._name).description:
            self.client.update_registered_model(self._name, purpose(self._name))

    def tags_of(self, number: int | None) -> dict[str, str]:
        """Nothing for no version, or for one that has been deleted."""
        with suppress(CorefloopError):
            return dict(self.version(number).tags) if number else {}
        return {}

    def version(self, number: int) -> ModelVersion:
        try:
            return self.client.get_model_version(self._name, str(number))
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            raise CorefloopError(
                f"{self._name} has no model version {number}. `corefloop model list` lists them."
            ) from None

    def numbers(self) -> set[int]:
        found = self.client.search_model_versions(f"name = '{self._name}'")
        return {int(version.version) for version in found}

    def champion(self) -> int | None:
        for model in self.client.search_registered_models(f"name = '{self._name}'"):
            if CHAMPION in model.aliases:
                return int(model.aliases[CHAMPION])
        return None

    def require_champion(self) -> int:
        if (number := self.champion()) is None:
            raise CorefloopError(
                f"No version of {self._name} has the alias {CHAMPION!r}. "
                "Choose one with `corefloop model use`."
            )
        return number

    def promote(self, number: int) -> None:
        self.client.set_registered_model_alias(self._name, CHAMPION, str(number))

    def require_whole(self, number: int) -> None:
        """Refuse a version that does not load, or whose files have changed."""
        folder = self.folder(number)
        load_resolver(folder, quantised=False)
        registered = self.version(number).tags.get("model_hash")  # Workspace format 1 kept none.
        if registered and packing.digest(packing.pack(folder)) != registered:
            raise CorefloopError(
                f"The files in {folder} are not those registered. Restore them from a backup."
            )

    def load(self, number: int) -> Resolver:
        """The word vectors of what it reads are kept in the workspace's cache."""
        return load_resolver(self.folder(number), self._workspace.cache, quantised=False)

    def folder(self, number: int) -> Path:
        """Where the version's saved resolver is, or its copy from the team's bucket."""
        version = self.version(number)
        address = self.client.get_model_version_download_uri(self._name, str(number))
        team = self._workspace.team
        if not team.storage:
            return Path(url2pathname(urlsplit(address).path), "artifacts", RESOLVER)
        remote = f"{address.removeprefix(storage.address(team, ''))}/artifacts/{RESOLVER}"
        copy = self._workspace.cache / "models" / str(version.model_id or version.run_id)
        return cached_folder(copy, partial(storage.download, team, remote))
