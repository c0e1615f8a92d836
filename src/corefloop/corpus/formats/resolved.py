"""Resolved text as a file. It changes the words, so it is written only where it is asked for."""

from collections.abc import Sequence

from corefloop.corpus.document import Document


def render(documents: Sequence[Document], texts: Sequence[str]) -> str:
    """Of several documents, each follows a line with its id, as `head` writes one."""
    if len(documents) == 1:
        return texts[0]
    named = zip(documents, texts, strict=True)
    return "\n".join(f"==> {document.id} <==\n{text.rstrip()}\n" for document, text in named)
