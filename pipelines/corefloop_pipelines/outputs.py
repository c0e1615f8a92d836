"""What a workspace gives back: predictions, the labelled corpus, and a version's training data."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from corefloop.annotation.decoding import decode
from corefloop.corpus.document import Document
from corefloop.model.resolver import Resolver
from corefloop.progress import track
from corefloop.scores import Scores
from corefloop_pipelines import labelled_set, versioning
from corefloop_pipelines.creation import require_vacant
from corefloop_pipelines.experiments import LIVE
from corefloop_pipelines.live.corpus import live_corpus
from corefloop_pipelines.registry import Registry
from corefloop_pipelines.runs import chosen_run
from corefloop_pipelines.scoring import scored
from corefloop_pipelines.workspace import Workspace


def predict(
    workspace: Workspace, documents: Sequence[Document], experiment: str | None
) -> list[Document]:
    registry = Registry(workspace, chosen_run(workspace, experiment).experiment)
    model = registry.folder(registry.require_champion())
    texts = (document.unlabelled() for document in track(documents, "Predicting"))
    return [document.labelled(decode(scores)) for document, scores in scored(model, texts, None)]


def labelled_corpus(workspace: Workspace, experiment: str | None) -> list[Document]:
    """A simulated run's labelled set; or the team's own seed, and all that people have answered.

    People's answers come first if no experiment is named, whether or not `live` has trained.
    """
    if experiment is None and workspace.answers.in_force(LIVE):
        experiment = LIVE
    if experiment == LIVE or chosen_run(workspace, experiment).experiment == LIVE:
        resolver = _champion(workspace)

        def read(name: str) -> tuple[Document, Scores]:
            document = workspace.documents.unlabelled(name)
            return document, resolver.score(document)

        return live_corpus(workspace, read)
    run = chosen_run(workspace, experiment)
    with tempfile.TemporaryDirectory() as scratch:
        last, folder = run.sessions[-1], Path(scratch, "data")
        versioning.restore(workspace, run.folder / "data", last.data_commit, last.data_hash, folder)
        return [example.document for example in labelled_set.read_examples(folder)]


def restore_training_data(workspace: Workspace, experiment: str, version: int, folder: Path) -> str:
    """Write what a registered version was trained on into `folder`, and give its hash."""
    require_vacant(folder)
    chosen_run(workspace, experiment)
    tags = Registry(workspace, experiment).version(version).tags
    versioning.restore(
        workspace, Path(tags["data_path"]), tags["data_commit"], tags["data_hash"], folder.resolve()
    )
    return tags["data_hash"]


def _champion(workspace: Workspace) -> Resolver:
    registry = Registry(workspace, chosen_run(workspace, None).experiment)
    return registry.load(registry.require_champion())
