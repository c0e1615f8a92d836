"""Taking a document's words out of MLflow's artifacts, and saying so in the versions' lineage."""

import json
from collections.abc import Callable, Collection
from functools import partial
from pathlib import PurePosixPath

from corefloop.common.files import write_atomically
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.integrations.mlflow.tracking_store import ARTIFACTS, BUCKET_FOLDER, connect
from corefloop_pipelines.integrations.s3 import storage
from corefloop_pipelines.runs.erasures import Erasures
from corefloop_pipelines.workspace import packing
from corefloop_pipelines.workspace.folder import Workspace

TAG = "erased_documents"
_VOCABULARY = "allennlp.json"  # No other kind of model keeps words.
_NOTICE = (
    "**Erased.** It learnt from a document that has since been erased, and that its snapshot no "
    f"longer has. The tag `{TAG}` names it.\n\n"
)
_LONGEST_TAG = 4000


def rewrite_artifacts(workspace: Workspace, name: str, change: Callable[[bytes], bytes]) -> None:
    """Every file of that name, in the team's bucket and in what a move left in the folder."""
    team = workspace.team
    for path in list((workspace.root / ARTIFACTS).rglob(name)):
        if (new := change(old := path.read_bytes())) != old:
            write_atomically(path, new)
    keys = storage.paths(team, BUCKET_FOLDER) if team.storage else []
    for key in (f"{BUCKET_FOLDER}/{key}" for key in keys if PurePosixPath(key).name == name):
        if (new := change(old := storage.read(team, key))) != old:
            storage.write(team, key, new)


def forget_words(workspace: Workspace, words: Collection[str]) -> None:
    """To a model with a vocabulary they become unknown words, and it gets a new hash."""
    change, client = partial(_without, words), connect(workspace)
    for model in client.search_registered_models(max_results=1000):
        registry = Registry(workspace, model.name)
        for version in map(registry.version, registry.numbers()):
            settings = json.loads(version.tags.get("settings", "{}"))
            if settings.get("model", {}).get("preset") != "allennlp":
                continue
            files = packing.pack(registry.folder(int(version.version)))
            if packing.digest(files) == version.tags.get("model_hash"):  # Else it is not whole.
                files |= {n: change(data) for n, data in files.items() if n.endswith(_VOCABULARY)}
                new = packing.digest(files)
                client.set_model_version_tag(model.name, version.version, "model_hash", new)
    rewrite_artifacts(workspace, _VOCABULARY, change)
    for copy in list(workspace.cache.rglob(_VOCABULARY)):
        copy.unlink()


def note_erasure(workspace: Workspace, name: str) -> None:
    record = Erasures.of(workspace)
    for experiment, numbers in record.documents[name].versions.items():
        registry = Registry(workspace, experiment)
        for number in sorted(registry.numbers().intersection(numbers)):
            names = ", ".join(record.learnt_by(experiment, number))[:_LONGEST_TAG]
            registry.client.set_model_version_tag(experiment, str(number), TAG, names)
            summary = registry.version(number).description or ""
            registry.describe(number, _NOTICE + summary.removeprefix(_NOTICE))


def _without(words: Collection[str], content: bytes) -> bytes:
    saved = json.loads(content)
    known = enumerate(saved["vocabulary"]["tokens"])
    saved["vocabulary"]["tokens"] = [f"@@ERASED {n}@@" if w in words else w for n, w in known]
    return json.dumps(saved).encode()
