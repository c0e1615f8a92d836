"""Which stored document a text that was sent is. White space and tokenisation are ignored."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise

from corefloop.corpus.document import Document
from corefloop_pipelines.live.checks import NotPossible
from corefloop_pipelines.store.documents import Listing, Role
from corefloop_pipelines.workspace.folder import Workspace

ANSWERABLE = (Role.POOL, Role.TRAIN)


def find(workspace: Workspace, sent: Document) -> Listing | None:
    """Of several with that text, one that takes no answers prevails."""
    twins = workspace.documents.listings(text_hash=sent.text_hash, with_removed=True)
    return min(twins, key=lambda entry: (entry.removed, entry.role in ANSWERABLE), default=None)


def laid_over(stored: Document, sent: Document) -> Document:
    """The stored document's tokens, at their places in the text that was sent."""
    text, lengths = sent.surface[0], [len(token) for token in _visible(stored)]
    if not all(lengths):
        raise NotPossible(f"Document {stored.id!r} has a token of white space. Use /review.")
    places = [match.start() for match in re.finditer(r"\S", text)]
    bounds = pairwise(accumulate(lengths, initial=0))
    offsets = tuple((places[start], places[end - 1] + 1) for start, end in bounds)
    return replace(stored, text=text, offsets=offsets)


def _visible(document: Document) -> list[str]:
    text, offsets = document.surface
    return ["".join(text[start:end].split()) for start, end in offsets]
