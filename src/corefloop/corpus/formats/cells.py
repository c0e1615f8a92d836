"""Fitting values into formats made of lines and tabs."""

import re

from corefloop.corpus.document import Document
from corefloop.corpus.formats.source import Notes

_UNWRITABLE = re.compile(r"[^\S ]|[\x00\ufeff]|\A | \Z|\A\Z")
# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA = re.compile(r'(\A|;)(?=[ "]*[=+\-@＝＋－＠])')


def where(document: Document) -> str:
    return f"document {document.id!r}"


def cell(value: str, document: Document, notes: Notes) -> str:
    """`value` with "_" for what would break a row or be trimmed from it."""
    fitted = _UNWRITABLE.sub("_", value)
    if fitted != value:
        notes.add('Tabs, line breaks and blanks in tokens or names, written "_"', where(document))
    return fitted


def note_lost_labels(document: Document, notes: Notes, *, keeps_parties: bool = False) -> None:
    kind = "Documents whose entity names and mention sources need .jsonl, .csv or .conllu"
    notes.add(kind, where(document), bool(document.entities))
    kind = "Documents whose parties' shared ids need .jsonl, .csv or .conllu"
    has_parties = any(label.party for label in document.entities or ())
    notes.add(kind, where(document), has_parties and not keeps_parties)
    kind = "Dev documents, which this format cannot tell from the rest (--split can)"
    notes.add(kind, where(document), document.split == "dev")


def inert(text: str) -> str:
    """On one line, and with nothing that a spreadsheet would run."""
    return _FORMULA.sub(r"\1'", " ".join(text.split()))
