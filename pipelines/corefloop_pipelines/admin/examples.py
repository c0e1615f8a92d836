"""Erasing the examples by which a session's summary quotes the documents that it learnt from."""

import json
from collections.abc import Mapping, Sequence

from corefloop.common.files import write_atomically
from corefloop_pipelines.integrations.dvc import history
from corefloop_pipelines.integrations.mlflow import tracking_store
from corefloop_pipelines.integrations.mlflow.erasing import rewrite_artifacts
from corefloop_pipelines.integrations.prefect.client import rewrite_summaries
from corefloop_pipelines.runs.records import SUMMARY, read_runs
from corefloop_pipelines.session.summary import as_markdown
from corefloop_pipelines.store.purging import purging, rewrite_cells
from corefloop_pipelines.workspace.folder import Workspace

_GONE = "An example was erased."
_RECORD = "run.json"


def erase_examples(workspace: Workspace, versions: Mapping[str, Sequence[int]]) -> None:
    """All of those versions', since an example does not say which document it is from.

    The runs' records change last: after an interruption, they still say what to look for.
    """
    root, team, runs = workspace.root, workspace.team, read_runs(workspace)
    examples = {
        line
        for run in runs
        for session in run.sessions
        if session.model_version in versions.get(run.experiment, ())
        for line in session.differences
        if "“" in line or '"' in line
    }
    if not examples:
        return
    texts = examples | set(map(as_markdown, examples))
    in_json = {
        json.dumps(t, ensure_ascii=escaped)[1:-1] for t in texts for escaped in (True, False)
    }
    forms = sorted(texts | in_json, key=len, reverse=True)

    def in_text(text: str) -> str:
        for form in forms:
            text = text.replace(form, _GONE)
        return text

    def in_file(content: bytes) -> bytes:
        return in_text(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    files = (*(root / tracking_store.DATABASE).parent.glob("*.db"), *root.glob(".prefect/*.db"))
    for address in filter(None, (*files, team.mlflow, team.prefect_database)):
        with purging(address) as connection:
            rewrite_cells(connection, in_text, len(forms[-1]))
    rewrite_artifacts(workspace, SUMMARY, in_file)
    history.rewrite(root, (SUMMARY, _RECORD), in_file)
    if team.prefect:
        rewrite_summaries(team.prefect, in_text)
    for path in (root / run.folder / name for name in (SUMMARY, _RECORD) for run in runs):
        if path.exists() and (new := in_file(old := path.read_bytes())) != old:
            write_atomically(path, new)
