"""The `corefloop` command. Commands import what they need when they run, so that it starts fast."""

import logging
import sys

import typer
from tqdm import tqdm

from corefloop.errors import CorefloopError
from corefloop_cli import (
    file_commands,
    run_commands,
    serve_commands,
    study_commands,
    token_commands,
    upkeep_commands,
    workspace_commands,
)
from corefloop_cli.options import WorkspaceOption
from corefloop_pipelines.faults import explained

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    workspace_commands.init,
    workspace_commands.add,
    run_commands.run,
    run_commands.train,
    workspace_commands.status,
    workspace_commands.predict,
    workspace_commands.export,
    workspace_commands.restore,
    workspace_commands.report,
    file_commands.convert,
    file_commands.stats,
    file_commands.score,
    serve_commands.serve,
    serve_commands.up,
    upkeep_commands.doctor,
    upkeep_commands.move,
    upkeep_commands.deploy,
):
    app.command()(command)
app.add_typer(upkeep_commands.backup, name="backup")
app.add_typer(study_commands.app, name="study")
app.add_typer(token_commands.app, name="token")


@app.callback()
def corefloop(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    """Active learning for coreference annotation."""
    context.obj = workspace


def main() -> None:
    for package in ("corefloop", "corefloop_pipelines"):
        logger = logging.getLogger(package)
        logger.addHandler(_AboveProgressBars())
        logger.propagate = False  # Prefect puts a handler on the root.
    try:
        with explained():
            app()
    except (CorefloopError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(record.getMessage(), file=sys.stderr)
