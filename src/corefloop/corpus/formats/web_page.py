"""A saved web page, as the text that a browser shows. Style sheets are not applied."""

import re
from collections.abc import Iterator, Mapping

from corefloop.common.errors import CorefloopError
from corefloop.common.words import word_set
from corefloop.corpus.document import Document
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.decoding import code_page
from corefloop.corpus.formats.source import Source
from corefloop.corpus.formats.text import raw_document

_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--(?s:.*?)-->\s*)*+(?:<!doctype html|<html)", re.IGNORECASE
)
_BLOCKS = word_set(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary "
    "table tr ul"
)
_NEVER_SHOWN = word_set("datalist iframe noscript script select style svg template title")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\n\f\r]+")
_AROUND_A_BREAK = re.compile(r" ?([\n\t]) ?")


def recognises(text: str) -> bool:
    return bool(_START.match(text))


def declared_encoding(data: bytes) -> str | None:
    from bs4.dammit import EncodingDetector

    return code_page(EncodingDetector.find_declared_encoding(data, True) or "")


def parse(source: Source) -> Iterator[Document]:
    if 'data-entity="' in source.text:
        source.note_unread_labels("their markup")
    yield raw_document(source.name, page_text(source.text, source), source)


def page_text(markup: str, source: Source) -> str:
    """Paragraphs with a blank line between them. A table's row is one, with tabs between cells."""
    from lxml import etree

    limits.check_size(markup.count("<"), limits.TAGS, "tags")
    page = _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True, encoding="utf-8")
    etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise CorefloopError(f"This page cannot be read ({fatal[0].message}). Save it as text.")
    source.note("Hidden parts of web pages, left out", count=page.hidden_parts)
    return "\n\n".join(page.paragraphs)


class _Page:
    """lxml's parser target. The parser supplies the end tags that a page leaves out."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.hidden_parts = 0
        self._pieces: list[str] = []
        self._unseen = 0  # How deep it is inside what is not shown.
        self._is_uncounted = False
        self._preformatted = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_hidden = "hidden" in attributes or _HIDDEN_STYLE.search(attributes.get("style", ""))
        if self._unseen or is_hidden or tag in _NEVER_SHOWN:
            self._is_uncounted |= not self._unseen and tag not in _NEVER_SHOWN
            self._unseen += 1
        elif tag in _BLOCKS:
            self.close()
            self._preformatted += tag == "pre"
        elif tag in ("br", "td", "th"):
            self._pieces.append("\n" if tag == "br" else "\t")

    def end(self, tag: str) -> None:
        if self._unseen:
            self._unseen -= 1
            self._is_uncounted &= bool(self._unseen)
        elif tag in _BLOCKS:
            self.close()
            self._preformatted -= tag == "pre"

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text if self._preformatted else _SPACE.sub(" ", text))
        elif self._is_uncounted and text.strip():
            self.hidden_parts, self._is_uncounted = self.hidden_parts + 1, False

    def close(self) -> None:
        """End the paragraph."""
        text, self._pieces = "".join(self._pieces), []
        if not self._preformatted:
            text = _AROUND_A_BREAK.sub(r"\1", re.sub(" {2,}", " ", text))
        if text.strip():
            self.paragraphs.append(text.strip())
