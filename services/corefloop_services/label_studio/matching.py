"""Which stored document a task's text is.

White space is ignored, and so is tokenisation: by the store's own fingerprint, a corpus's test
document would pass for a new text wherever the corpus splits a word otherwise than we do.
"""

import hashlib
import re
import threading
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise

from corefloop.corpus.document import Document
from corefloop_pipelines.store.documents import DocumentStore, Listing, Role
from corefloop_services.office import Office
from corefloop_services.refusal import Refusal

ANSWERABLE = (Role.POOL, Role.TRAIN)


class Catalogue:
    def __init__(self, store: DocumentStore) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._listed = 0
        self._count = 0
        self._by_content: dict[bytes, Listing] = {}

    def find(self, document: Document) -> Listing | None:
        """Of several with that content, one that takes no answers prevails."""
        with self._lock:
            if (count := self._store.count()) != self._count:
                for entry in self._store.listings()[self._listed :]:
                    content = _content(self._store.unlabelled(entry.id))
                    if content not in self._by_content or entry.role not in ANSWERABLE:
                        self._by_content[content] = entry
                    self._listed += 1
                self._count = count
            return self._by_content.get(_content(document))


@cache
def catalogue(office: Office) -> Catalogue:
    return Catalogue(office.workspace.documents)


def laid_over(stored: Document, sent: Document) -> Document:
    """The stored document's tokens, at their places in the text that was sent."""
    text, lengths = sent.surface[0], [len(token) for token in _visible(stored)]
    if not all(lengths):
        raise Refusal(409, f"Document {stored.id!r} has a token of white space. Use /review.")
    places = [match.start() for match in re.finditer(r"\S", text)]
    bounds = pairwise(accumulate(lengths, initial=0))
    offsets = tuple((places[start], places[end - 1] + 1) for start, end in bounds)
    return replace(stored, text=text, offsets=offsets)


def _visible(document: Document) -> list[str]:
    text, offsets = document.surface
    return ["".join(text[start:end].split()) for start, end in offsets]


def _content(document: Document) -> bytes:
    return hashlib.sha256("".join(_visible(document)).encode(errors="surrogatepass")).digest()
