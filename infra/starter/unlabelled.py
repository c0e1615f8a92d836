"""Passages of contracts, judgments, novels and Wikipedia, for `accurate` to label."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.corpus.tokenising import tokenise
from starter.excerpts import whole_sources
from starter.public import gap

_OF_A_SOURCE = 4500  # Tokens from its start, where its terms are defined.
_OF_A_NOVEL, _PASSAGE = 54_000, 2000
_GAP_PASSAGES = 10
# LitBank's labelled documents are the novels' openings, and a licence follows their ends.
_FRONT, _BACK = 6000, 5000


def novels(corpora: Path) -> list[Document]:
    """Underscores stand for italics in these files."""
    files = sorted((corpora / "litbank/original").glob("*.txt"))
    return [tokenise(file.stem, file.read_text("utf-8").replace("_", "")) for file in files]


def unlabelled_passages(corpora: Path) -> list[Document]:
    found = list[Document]()
    for source in whole_sources(corpora, "train"):
        found += islice(_passages(source, 0, len(source), _OF_A_SOURCE), 1)
    for novel in novels(corpora):
        passages = _passages(novel, _FRONT, len(novel) - _BACK, _PASSAGE)
        found += islice(passages, _OF_A_NOVEL // _PASSAGE)
    texts = [puzzle.text for puzzle in gap(corpora, "train")]
    starts = range(0, len(texts), _GAP_PASSAGES)
    return found + [
        tokenise(f"gap-{at}", "\n\n".join(texts[at : at + _GAP_PASSAGES])) for at in starts
    ]


def _passages(document: Document, start: int, end: int, size: int) -> Iterator[Document]:
    """Whole sentences, of at least `size` tokens together unless they are the last."""
    first = None
    spans = [span for span in document.sentence_spans if start <= span.start and span.end <= end]
    sentences = []
    for span in spans:
        first = span.start if first is None else first
        sentences.append(document.tokens[slice(*span)])
        if span.end - first >= size or span == spans[-1]:
            yield Document(f"{document.id}-{first}", tuple(sentences))
            first, sentences = None, []
