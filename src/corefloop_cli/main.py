"""The `corefloop` command."""

import sys

import typer

from corefloop.errors import CorefloopError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def corefloop() -> None:
    """Active learning for coreference annotation."""


def main() -> None:
    try:
        app()
    except (CorefloopError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
