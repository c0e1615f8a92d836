"""Adding documents, and the lead's say over them."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from fastapi import APIRouter

from corefloop.corpus.formats import Choices, Reading, read_documents
from corefloop_pipelines.leading.dev_set import dev_set
from corefloop_pipelines.leading.documents import direct
from corefloop_pipelines.leading.replacing import replace_document
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.adding import NothingAdded, add_documents
from corefloop_services.routes.common import CurrentState, Lead
from corefloop_services.schemas import leading
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()
_LONGEST_FILE_NAME = 255  # Bytes.
_WITHOUT_OPTIONS = {
    "--encoding": "Save it again as UTF-8.",
    "--text-column": "Keep one column for the text, and in a table call it 'text'.",
    "--layer": "Export it again with only the layer that holds the coreference.",
}


@router.patch("/documents")
def manage(request: leading.DirectionIn, service: CurrentState, lead: Lead) -> leading.Directed:
    """Remove, hold out, prioritise or assign documents, or undo that: all of them, or none."""
    if not (changes := request.changes()):
        raise Refusal(422, "Send `removed`, `held_out`, `prioritised` or `assigned_to`.")
    direct(service.documents, request.ids, changes, lead)
    return leading.Directed(dev_set=dev_set(service.documents))


@router.post("/documents")
def add(request: leading.FilesIn, service: CurrentState, lead: Lead) -> leading.Added:
    """Add files in any format that `corefloop add` reads: all of them, or none."""
    reading = _read(request.files, service.workspace.language)
    if request.replaces is not None:
        notes = replace_document(service.documents, request.replaces, reading, lead)
        return leading.Added(added=1, notes=notes)
    try:
        added = add_documents(service.workspace, reading, Role(request.role), by=lead)
    except NothingAdded as error:
        raise Refusal(422, "\n".join([*error.problems, "Nothing was added."])) from None
    return leading.Added(added=added.count, notes=added.warnings + added.notes)


@router.post("/erase")
def erase(request: leading.ErasureIn, service: CurrentState, lead: Lead) -> leading.Erasure:
    """Destroy a document and its answers, in every file of the workspace. It cannot be undone."""
    from corefloop_pipelines.admin import erasing  # Late, since it imports MLflow and DVC.

    if request.confirm is None:
        notes = erasing.consequences(service.workspace, request.id)
        return leading.Erasure(erased=False, notes=notes)
    if request.confirm != request.id:
        raise Refusal(422, "`confirm` must repeat the document's id. Nothing was erased.")
    return leading.Erasure(erased=True, notes=erasing.erase(service.workspace, request.id, lead))


def _read(files: list[leading.FileIn], language: str) -> Reading:
    """Through a scratch folder, whose path no message shows."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for file in files:
            name = file.name
            is_plain = name == Path(name).name and name != ".." and "\0" not in name
            if not is_plain or len(name.encode()) > _LONGEST_FILE_NAME:
                raise Refusal(422, f"{name!r} cannot be a file's name. Rename it.")
            if (path := Path(scratch, name)) in paths:
                raise Refusal(422, f"Two files are called {name!r}. Rename one.")
            path.write_bytes(file.content)
            paths.append(path)
        reading = read_documents(paths, skip_bad=True, choices=Choices(language=language))
    return replace(
        reading,
        sources=tuple(Path(source.name) for source in reading.sources),
        notes=tuple(_for_an_upload(note, scratch) for note in reading.notes),
        problems=tuple(_for_an_upload(problem, scratch) for problem in reading.problems),
    )


def _for_an_upload(message: str, scratch: str) -> str:
    """An upload has no options, so a remedy that names one gives way to a change in the file."""
    message = re.sub(r" \(--[a-z-]+ [^)]*\)", "", message.replace(f"{scratch}/", ""))
    for option, remedy in _WITHOUT_OPTIONS.items():
        message = re.sub(rf"(?<=\. )[A-Z][^.]* {option}\b[^.]*\.", remedy, message)
    return message
