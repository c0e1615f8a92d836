"""Passages of contracts and novels, for the teacher to label."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.corpus.tokenising import tokenise

SET_ASIDE = 30  # The first contracts by name. They serve only to check the finished model.
_OF_A_CONTRACT = 2200  # Tokens from its start, where its terms are defined.
_OF_A_NOVEL, _PASSAGE = 52_000, 1000
# LitBank's labelled documents are the novels' openings, and a licence follows their ends.
_FRONT, _BACK = 6000, 5000


def contract_files(corpora: Path) -> list[Path]:
    return sorted((corpora / "cuad/txt").glob("*.txt"))


def contracts(corpora: Path) -> list[Document]:
    files = contract_files(corpora)[SET_ASIDE:]
    return [tokenise(file.stem, file.read_text("utf-8")) for file in files]


def novels(corpora: Path) -> list[Document]:
    """Underscores stand for italics in these files."""
    files = sorted((corpora / "litbank/original").glob("*.txt"))
    return [tokenise(file.stem, file.read_text("utf-8").replace("_", "")) for file in files]


def unlabelled_passages(corpora: Path) -> Iterator[Document]:
    for contract in contracts(corpora):
        yield from islice(_passages(contract, 0, len(contract), _OF_A_CONTRACT), 1)
    for novel in novels(corpora):
        passages = _passages(novel, _FRONT, len(novel) - _BACK, _PASSAGE)
        yield from islice(passages, _OF_A_NOVEL // _PASSAGE)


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
