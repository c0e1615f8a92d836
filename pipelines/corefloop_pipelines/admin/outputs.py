"""What a workspace gives back: predictions, the labelled corpus, and a version's training data."""

from collections.abc import Sequence
from pathlib import Path

from corefloop.annotation.decoding import decode
from corefloop.common.progress import track
from corefloop.corpus.document import Document
from corefloop_pipelines.admin.creation import require_vacant
from corefloop_pipelines.cluster.scoring import scored
from corefloop_pipelines.integrations.dvc import versioning
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.session.sources import answer_source
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.workspace.folder import Workspace


def predict(
    workspace: Workspace, documents: Sequence[Document], experiment: str | None
) -> list[Document]:
    registry = Registry(workspace, chosen_run(workspace, experiment).experiment)
    model = registry.folder(registry.require_champion())
    texts = (document.unlabelled() for document in track(documents, "Predicting"))
    return [
        document.labelled(decode(scores))
        for document, scores in scored(model, texts, None, quantised=True)
    ]


def labelled_corpus(workspace: Workspace, experiment: str | None) -> list[Document]:
    """If no experiment is named, people's answers come first, and then the run that is served."""
    if experiment is None:
        has_answers = workspace.answers.in_force(LIVE)
        experiment = LIVE if has_answers else chosen_run(workspace, None).experiment
    return answer_source(experiment).labelled_corpus(workspace, experiment)


def restore_training_data(workspace: Workspace, experiment: str, version: int, folder: Path) -> str:
    """Write what a registered version was trained on into `folder`, and give its hash."""
    require_vacant(folder)
    chosen_run(workspace, experiment)
    tags = Registry(workspace, experiment).version(version).tags
    versioning.restore(
        workspace, Path(tags["data_path"]), tags["data_commit"], tags["data_hash"], folder.resolve()
    )
    return tags["data_hash"]
