"""The `corefloop` command. Commands import what they need when they run, so that it starts fast."""

import logging
import sys

import typer
from tqdm import tqdm

from corefloop.common.errors import CorefloopError
from corefloop.common.garbage import collect_less
from corefloop_cli.commands import (
    admin,
    annotators,
    documents,
    exporting,
    files,
    house_rules,
    label_studio,
    language_model,
    models,
    parties,
    predicting,
    progress,
    runs,
    servers,
    studies,
    tokens,
    versions,
    workspaces,
)
from corefloop_cli.commands.options import WorkspaceOption
from corefloop_pipelines.integrations.faults import explained

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    workspaces.init,
    workspaces.add,
    runs.run,
    runs.train,
    language_model.annotate,
    workspaces.status,
    progress.progress,
    progress.history,
    predicting.predict,
    parties.find,
    models.bento,
    exporting.export,
    workspaces.restore,
    workspaces.report,
    files.convert,
    files.stats,
    files.score,
    servers.serve,
    servers.up,
    admin.doctor,
    admin.move,
    admin.deploy,
):
    app.command()(command)
app.add_typer(annotators.app, name="annotators")
app.add_typer(documents.app, name="documents")
app.add_typer(parties.app, name="parties")
app.add_typer(house_rules.app, name="rules")
app.add_typer(admin.backup, name="backup")
app.add_typer(versions.app, name="model")
app.add_typer(studies.app, name="study")
app.add_typer(label_studio.app, name="label-studio")
app.add_typer(tokens.app, name="token")

_ON_WINDOWS = (
    "Warning: on Windows, corefloop needs WSL (`wsl --install`). Without it, workspaces and "
    "servers do not work, and other commands are untested."
)


@app.callback()
def corefloop(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Active learning for coreference annotation."""
    context.obj = workspace


def main() -> None:
    collect_less()
    for package in ("corefloop", "corefloop_pipelines"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.addHandler(_AboveProgressBars())
        logger.propagate = False  # Prefect puts a handler on the root.
    if sys.platform == "win32":
        print(_ON_WINDOWS, file=sys.stderr)
    try:
        with explained():
            app()
    except (CorefloopError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(record.getMessage(), file=sys.stderr)
