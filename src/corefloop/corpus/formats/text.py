"""Plain text, which is kept exactly but for its line ends."""

from collections.abc import Iterator

from corefloop.corpus.document import Document
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.source import Place, Source
from corefloop.corpus.tokenising import tokenise


def parse(source: Source) -> Iterator[Document]:
    yield raw_document(source.name, source.text, source)


def raw_document(name: str, text: str, source: Source, place: Place = None) -> Document:
    limits.check_size(len(text), limits.TEXT_CHARACTERS, "characters of text")
    source.note("Documents without any text", place, not text.strip())
    return tokenise(name, text)
