"""Documents to a file, in the format that its ending names."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.corpus.document import Document
from corefloop.corpus.formats import (
    conll_writing,
    conllu_writing,
    html_view,
    jsonl,
    marked,
    mention_table,
    webanno_writing,
)
from corefloop.corpus.formats.source import Notes

Renderers = Mapping[str, Callable[[Sequence[Document], Notes], str]]  # By the file's ending.
RENDERERS: Renderers = {
    ".jsonl": jsonl.render,
    ".jsonlines": jsonl.render,
    ".conll": conll_writing.render,
    ".conllu": conllu_writing.render,
    ".tsv": webanno_writing.render,
    ".csv": mention_table.render,
    ".html": html_view.render,
    marked.ENDING: marked.render,
}


def check_output(path: Path, renderers: Renderers = RENDERERS) -> None:
    """Refuse a path that cannot be written, before any work is spent on its content."""
    if not _ending(path, renderers):
        raise CorefloopError(
            f"Cannot tell which format to write to {path}. End its name in one of "
            f"{', '.join(renderers)}."
        )
    if path.is_dir():
        raise CorefloopError(f"{path} is a folder. Give the name of a file to write.")


def write_documents(
    documents: Sequence[Document], path: Path, renderers: Renderers = RENDERERS
) -> tuple[str, ...]:
    """Write all of the file or none of it. Returns notes on what the format could not hold."""
    check_output(path, renderers)
    notes = Notes()
    content = renderers[_ending(path, renderers)](documents, notes)
    try:
        write_atomically(path, content)
    except UnicodeEncodeError as error:
        around = content[max(0, error.start - 20) : error.end + 20]
        raise CorefloopError(
            f"Cannot write {path}: {around!r} holds half of a Unicode surrogate pair. Repair the "
            "text, or write .jsonl."
        ) from error
    except OSError as error:
        raise CorefloopError(
            f"Cannot write {path}: {error.strerror}. Check its folder, or choose another."
        ) from error
    return notes.lines()


def _ending(path: Path, renderers: Renderers) -> str:
    """The longest that fits, or ""."""
    return max(filter(path.name.lower().endswith, renderers), key=len, default="")
