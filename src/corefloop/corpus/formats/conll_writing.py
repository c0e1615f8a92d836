"""Writing CoNLL-2012 for the reference scorer. `conll.py` has the format's rules."""

import re
from collections.abc import Iterator, Sequence

from corefloop.corpus.document import Document
from corefloop.corpus.formats.brackets import Bracket, lay_out
from corefloop.corpus.formats.cells import cell, note_lost_labels, where
from corefloop.corpus.formats.conll import split_part
from corefloop.corpus.formats.source import Notes
from corefloop.corpus.parts import has_unread_text


def render(documents: Sequence[Document], notes: Notes) -> str:
    """Twelve columns, with the tabs and numeric ids that the reference scorer needs."""
    return "".join(f"{line}\n" for document in documents for line in _lines(document, notes))


def _lines(document: Document, notes: Notes) -> Iterator[str]:
    marks, crossing = lay_out(document.clusters or ())
    _note_losses(document, sum(map(len, crossing.values())), notes)
    note_lost_labels(document, notes)
    name, part = split_part(cell(document.id, document, notes))
    first_column = re.sub(r"[\s#]", "_", name)
    yield f"#begin document ({name}); part {part:03}"
    for sentence in document.sentence_spans:
        for position, at in enumerate(range(*sentence)):
            word = cell(document.tokens[at], document, notes)
            speaker = document.speakers[at] if document.speakers else ""
            speaker = cell(speaker, document, notes) if speaker else "-"
            aside = ",".join(f"{m.entity}:{m.span.end - at}" for m in crossing.get(at, ()))
            brackets = (Bracket(str(m.entity), m.opens, m.closes) for m in marks.get(at, ()))
            yield (
                f"{first_column}\t{part}\t{position}\t{word}\t-\t*\t-\t-\t"
                f"{f'Crossing={aside}' if aside else '-'}\t{speaker}\t*\t"
                f"{'|'.join(map(str, brackets)) or '-'}"
            )
        yield ""
    yield "#end document"


def _note_losses(document: Document, crossing: int, notes: Notes) -> None:
    losses = {
        "Mentions that cross another of their entity, which only corefloop will read": crossing,
        "Unlabelled documents, which CoNLL-2012 shows as having no mentions": (
            document.clusters is None
        ),
        "Documents whose confirmed links CoNLL-2012 cannot tell from predicted ones": (
            document.confirmed not in (None, document.clusters)
        ),
        "Unfinished documents, whose unread text CoNLL-2012 shows as fully labelled": (
            has_unread_text(document)
        ),
        "Documents whose original spacing CoNLL-2012 cannot hold": document.text is not None,
    }
    for kind, count in losses.items():
        notes.add(kind, where(document), count)
