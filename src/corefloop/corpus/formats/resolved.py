"""Resolved text as a file. It changes the words, so it is written only where it is asked for."""

from collections.abc import Sequence

from corefloop.corpus.document import Document
from corefloop.corpus.formats.source import Notes
from corefloop.corpus.resolved_text import resolved_text


def render(documents: Sequence[Document], _notes: Notes, *, every_mention: bool = False) -> str:
    """Of several documents, each follows a line with its id, as `head` writes one."""
    texts = [resolved_text(document, every_mention=every_mention) for document in documents]
    if len(documents) == 1:
        return texts[0]
    named = zip(documents, texts, strict=True)
    return "\n".join(f"==> {document.id} <==\n{text.rstrip()}\n" for document, text in named)
