"""Adding a team's documents: all or nothing, with every problem listed."""

from collections import Counter
from dataclasses import dataclass

from filelock import FileLock

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import Reading
from corefloop_pipelines.store.documents import Listing, Role
from corefloop_pipelines.workspace.folder import Workspace

_SCORED = (Role.DEV, Role.TEST)


@dataclass(frozen=True)
class Added:
    count: int
    notes: list[str]
    problems: list[str]  # What was skipped.


def add_documents(
    workspace: Workspace, reading: Reading, role: Role, *, skip_bad: bool = False
) -> Added:
    """`reading.problems` count among the problems, so that one message has them all."""
    new: list[Document] = []
    problems = list(reading.problems)
    passed_over: Counter[str] = Counter()
    with FileLock(workspace.scratch("adding.lock")):
        listings = workspace.documents.listings()
        by_id, by_text = {e.id: e for e in listings}, {e.text_hash: e for e in listings}
        for document, source in zip(reading.documents, reading.sources, strict=True):
            twin = by_text.get(document.text_hash)
            if not len(document):
                passed_over["with no text"] += 1
            elif twin and twin.role is role and _same_labels(workspace, new, twin, document):
                passed_over["already there"] += 1
            elif problem := _problem(document, role, twin, by_id.get(document.id)):
                problems.append(f"{source}: document {document.id!r} {problem}")
            else:
                new.append(document)
                entry = Listing.of(document, role, added=True)
                by_id[entry.id] = by_text[entry.text_hash] = entry
        if problems and not skip_bad:
            raise CorefloopError(
                "\n".join([*problems, "Nothing was added. --skip-bad adds the rest."])
            )
        workspace.documents.add(new, role, added=True)
    notes = [f"Passed over {count} {reason}." for reason, count in passed_over.items()]
    return Added(len(new), [*reading.notes, *notes], problems)


def _same_labels(
    workspace: Workspace, new: list[Document], twin: Listing, document: Document
) -> bool:
    if document.clusters is None:
        return True
    known = next((d for d in new if d.id == twin.id), None) or workspace.documents.labelled(twin.id)
    return (known.tokens, known.clusters) == (document.tokens, document.clusters)


def _problem(
    document: Document, role: Role, twin: Listing | None, namesake: Listing | None
) -> str | None:
    if twin and twin.role is role:
        return (
            f"has the text of {twin.id!r} with other labels. Leave it out, or use a new workspace."
        )
    if twin:
        harm = "would leak between splits" if {twin.role, role} & {*_SCORED} else "is there already"
        return f"has the same text as {twin.id!r} in {twin.role}, and {harm}. Leave it out."
    if namesake:
        return f"has an id that another text in {namesake.role} has taken. Rename it."
    if role is not Role.POOL and document.clusters is None:
        return f"has no coreference labels, which {role} needs. Add it with --as pool."
    if role is not Role.POOL and document.confirmed not in (None, document.clusters):
        return f"has predicted links among its labels, and {role} needs gold. Correct them first."
    return None
