"""Markdown, as the prose that a reader sees: markup, link targets and front matter are left out."""

import re
from collections.abc import Iterator

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.source import Source
from corefloop.corpus.formats.text import raw_document

_DEEPEST = 100
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def parse(source: Source) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    limits.check_size(len(source.text), limits.TEXT_CHARACTERS, "characters of text")
    # With HTML switched off, a placeholder such as <Tenant> stays in the text.
    options = {"html": False, "maxNesting": _DEEPEST}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    paragraphs = []
    for block in parser.parse(_FRONT_MATTER.sub("", source.text)):
        if block.level >= _DEEPEST - 1:  # the parser drops whatever lies deeper
            raise CorefloopError("Its lists or quotations nest too deeply. Save it as .txt.")
        if block.children is None:
            paragraphs.append(block.content.strip("\n"))  # code, or nothing
        else:
            pieces = ("\n" if "break" in item.type else item.content for item in block.children)
            paragraphs.append("".join(pieces))
    yield raw_document(source.name, "\n\n".join(filter(None, paragraphs)), source)
