"""Resolving documents with a workspace's model, here or on its cluster."""

from collections.abc import Sequence

from corefloop.api import Model, Result
from corefloop.common.progress import track
from corefloop.corpus.document import Document
from corefloop.model.calibrating import read_calibration
from corefloop_pipelines.cluster import fan_out
from corefloop_pipelines.cluster.scoring import scored
from corefloop_pipelines.live.serving import served_folder
from corefloop_pipelines.workspace.folder import Workspace


def predict(
    workspace: Workspace,
    documents: Sequence[Document],
    experiment: str | None,
    device: str | None = None,
) -> list[Result]:
    """With a `device`, the work stays on this machine."""
    folder, rules = served_folder(workspace, experiment), workspace.rules.in_force()
    if device or not fan_out.cluster():
        return Model(folder, device=device, rules=rules).predict(documents)
    calibration = read_calibration(folder)
    texts = (document.unlabelled() for document in track(documents, "Predicting"))
    return [
        Result.decoded(document, scores.under(rules, document), calibration)
        for document, scores in scored(folder, texts, None, quantised=True)
    ]
