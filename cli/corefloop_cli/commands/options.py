"""Options that several commands take, and their notes."""

import getpass
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from corefloop.corpus.formats import Choices
    from corefloop_pipelines.queries.pool_documents import PoolDocuments
    from corefloop_pipelines.workspace.folder import Workspace

Paths = Annotated[list[Path], typer.Argument(help="Files or folders, in any supported format.")]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="Report what has a problem, and take the rest.")
]
TextColumn = Annotated[
    str | None,
    typer.Option(help="The column or key with the text; in CoNLL, the words' column, from 1."),
]
Encoding = Annotated[
    str | None,
    typer.Option(help="Of text files, such as cp1251. Default: Unicode, or else Windows-1252."),
]
Layer = Annotated[str | None, typer.Option(help="The WebAnno layer that holds the coreference.")]
Links = Annotated[
    list[str] | None,
    typer.Option("--link", help="A label of links that means coreference. Repeat it for more."),
]
Language = Annotated[str, typer.Option(help="The code of the text's language, such as nl or zh.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        "-w",
        help="The workspace. Default: COREFLOOP_WORKSPACE, else the current folder.",
    ),
]
ExperimentOption = Annotated[
    str | None,
    typer.Option(help="Default: live if it has a model, else the experiment that ran last."),
]
VersionOption = Annotated[int | None, typer.Option(min=1, help="Default: the one in use.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="Its ending chooses the format.")]
NewFolder = Annotated[Path, typer.Option("--output", "-o", help="A new or empty folder.")]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        help="A starter (accurate or fast), a folder from `corefloop model export`, or a workspace."
    ),
]


def tell(heading: str, messages: Iterable[str]) -> None:
    for message in messages:
        typer.echo(f"{heading}: {message}", err=True)


def choices(
    encoding: str | None, layer: str | None, links: list[str] | None, language: str
) -> "Choices":
    from corefloop.corpus.formats import Choices
    from corefloop.corpus.languages import language_code

    return Choices(encoding, layer, tuple(links or ()), language_code(language))


def open_workspace(context: typer.Context, folder: Path | None) -> "Workspace":
    """`-w` may stand before the command's name, or after it."""
    from corefloop_pipelines.workspace.folder import Workspace

    return Workspace.open(_named_workspace(context, folder) or ".")


def open_pool(context: typer.Context, folder: Path | None) -> "PoolDocuments":
    from corefloop_pipelines.queries.pool_documents import PoolDocuments

    return PoolDocuments.of(open_workspace(context, folder))


def user_name() -> str:
    """Who the log says ran a command."""
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return f"{getpass.getuser()} (command line)"
    return "command line"


def is_outside_a_workspace(context: typer.Context, folder: Path | None) -> bool:
    return not _named_workspace(context, folder) and not Path("workspace.json").exists()


def _named_workspace(context: typer.Context, folder: Path | None) -> Path | str | None:
    return folder or context.obj or os.environ.get("COREFLOOP_WORKSPACE")
