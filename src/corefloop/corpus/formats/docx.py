"""Word documents: the body's paragraphs in order, with tracked changes accepted.

The XML is read directly, since python-docx's paragraphs leave out tracked insertions, content
controls and text boxes, all common in contracts.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.source import Source
from corefloop.corpus.formats.text import raw_document

_BODY = re.compile(r"word/document\d*\.xml")
_ASIDE = re.compile(r"word/(footnotes|endnotes|comments|header|footer)\d*\.xml")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tab stops, deleted and moved-away text, and the second copy of a text box.
_NOT_TEXT = frozenset(("pPr", "del", "moveFrom", "Fallback"))


def parse(source: Source, data: bytes) -> Iterator[Document]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            text = _text(archive, source)
    except CorefloopError:
        raise
    except Exception as error:  # zipfile, its codecs and expat each have errors of their own
        raise CorefloopError(
            f"This Word or zip file is damaged ({error}). Open it and save it again."
        ) from error
    yield raw_document(source.name, text, source)


def _text(archive: zipfile.ZipFile, source: Source) -> str:
    names = archive.namelist()
    if not (body := next(filter(_BODY.fullmatch, names), None)):
        if any(name.startswith("xl/") for name in names):
            raise CorefloopError("It is an Excel workbook. Save the sheet as CSV UTF-8.")
        raise CorefloopError(
            "It is a zip archive, not a Word document. Unpack it, or save the document as .docx."
        )
    asides = list(filter(_ASIDE.fullmatch, names))
    size = sum(archive.getinfo(name).file_size for name in [body, *asides])
    limits.check_size(size, limits.UNZIPPED_BYTES, "bytes of text and markup once unzipped")
    for name in asides:
        source.note(
            "Paragraphs of headers, footers, notes and comments, left out",
            count=len(_part(archive, name)),
        )
    return "\n\n".join(_part(archive, body))


def _part(archive: zipfile.ZipFile, name: str) -> list[str]:
    with archive.open(name) as file:
        markup = file.read(archive.getinfo(name).file_size)  # bounded even if the size is false
    paragraphs: list[list[str]] = []
    _collect(ElementTree.fromstring(markup), paragraphs, [])
    return [text for pieces in paragraphs if (text := "".join(pieces).strip())]


def _collect(element: ElementTree.Element, paragraphs: list[list[str]], current: list[str]) -> None:
    tag = element.tag.rpartition("}")[2]
    if tag == "p":
        current = []
        paragraphs.append(current)
    elif tag == "t":
        current.append(element.text or "")
    elif tag in _CHARACTERS:
        current.append(_CHARACTERS[tag])
    if tag not in _NOT_TEXT:
        for child in element:
            _collect(child, paragraphs, current)
