"""Putting a version in BentoML's model store, and building the bento that serves it.

The bento holds corefloop's own code, so that its image installs nothing that is not published.
"""

import json
import re
import shutil
import tempfile
from importlib import import_module, metadata
from pathlib import Path

import bentoml

from corefloop.annotation.house_rules.rule import write_rules
from corefloop.model.committee import copy_self_contained
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.mlflow.wheel import FOR_TRAINING_ONLY, pinned_requirements
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace.folder import Workspace

_PACKAGES = ("corefloop", "corefloop_pipelines", "corefloop_services")
_NOT_COPIED = shutil.ignore_patterns("__pycache__", "*.safetensors", "page", "sample_texts")
_LABELS = ("code_version", "data_hash", "model_hash", "dev_f1")
_ENTRY = """from pathlib import Path

from corefloop_services.standalone.service import make_service

Standalone = make_service(Path(__file__).with_name("version.json"))
"""


def build_bento(workspace: Workspace, experiment: str | None, version: int | None) -> str:
    """Of that version, or else of the champion. Gives the bento's tag."""
    run = chosen_run(workspace, experiment)
    registry = Registry(workspace, run.experiment)
    version = version or registry.require_champion()
    tags = registry.version(version).tags
    name = f"corefloop-{re.sub('[^a-z0-9]+', '-', run.experiment.lower())}".rstrip("-")
    labels = {"experiment": run.experiment, "version": str(version)}
    labels |= {key: tags[key] for key in _LABELS if key in tags}
    with bentoml.models.create(name, labels=labels) as model:
        copy_self_contained(registry.folder(version), Path(model.path))
        write_rules(workspace.rules.in_force(), Path(model.path))
    facts = {
        "bento": name,
        "model": str(model.tag),
        "name": run.experiment,
        "version": version,
        "settings": json.loads(tags["settings"]),
        "corefloop": metadata.version("corefloop"),
    }
    requirements = pinned_requirements(without=(*FOR_TRAINING_ONLY, "mlflow"))
    with tempfile.TemporaryDirectory() as scratch:
        for package in _PACKAGES:
            source = import_module(package).__path__[0]
            shutil.copytree(source, Path(scratch, package), ignore=_NOT_COPIED)
        Path(scratch, "service.py").write_text(_ENTRY)
        Path(scratch, "version.json").write_text(json.dumps(facts, indent=1))
        bento = bentoml.build(
            "service:Standalone",
            name=name,
            labels=labels,
            description=f"Version {version} of the coreference model {run.experiment}.",
            python={"packages": requirements, "lock_packages": False},
            build_ctx=scratch,
        )
    return str(bento.tag)
