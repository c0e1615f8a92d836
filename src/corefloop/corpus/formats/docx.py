"""Word documents: the body's visible paragraphs in order, with tracked changes accepted.

A footnote or an endnote follows the paragraph that refers to it, so that it breaks no sentence. The
XML is read directly: python-docx leaves out tracked insertions, content controls and text boxes,
and neither it nor Mammoth or docx2python gives the clause numbers that Word shows.
"""

import email
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import mail, symbols, web_page
from corefloop.corpus.formats.decoding import decode, unix_lines
from corefloop.corpus.formats.docx_numbering import Numbering, numeral
from corefloop.corpus.formats.docx_package import Package, attribute, tag_of, value_at
from corefloop.corpus.formats.docx_styles import Styles, font_of, is_hidden, is_on
from corefloop.corpus.formats.source import Choices, Source
from corefloop.corpus.formats.text import raw_document

_ASIDES = frozenset(("comments", "header", "footer"))
_NOTE_NUMERALS = {"footnote": "decimal", "endnote": "lowerRoman"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, deleted and moved-away text, and the pronunciation above a word.
_NOT_TEXT = frozenset(("pPr", "rPr", "del", "moveFrom", "rt"))
_MIME = re.compile(rb"\s*(?:MIME-Version|From|Content-Type):", re.IGNORECASE)


def parse(source: Source, data: bytes) -> Iterator[Document]:
    try:
        text = _text(Package(data), source)
    except CorefloopError:
        raise
    except Exception as error:  # zipfile, its codecs and expat each have errors of their own
        raise CorefloopError(
            f"This Word or zip file is damaged ({error}). Open it and save it again."
        ) from error
    source.note("Signs of a symbol font, read as '\ufffd'", count=text.count(symbols.UNKNOWN))
    yield raw_document(source.name, text, source)


def _text(package: Package, source: Source) -> str:
    file = _File(package, source)
    paragraphs = _Reader(file).paragraphs(package.xml(package.main))
    for kind, name in file.related.values():
        if kind in _ASIDES and package.has(name):
            count = len(_Reader(file).paragraphs(package.xml(name)))
            source.note("Paragraphs of headers, footers and comments, left out", count=count)
    return "\n\n".join(paragraphs)


class _File:
    """What the body refers to."""

    def __init__(self, package: Package, source: Source) -> None:
        self._package, self.source = package, source
        self.related = package.related(package.main)
        self.styles = Styles(self._part("styles"))
        self.numbering = Numbering(self._part("numbering"), self.styles)
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in _NOTE_NUMERALS
            for note in self._part(f"{kind}s")
        }
        self._notes_read: Counter[str] = Counter()

    def note(self, kind: str, reference: Element) -> list[str]:
        if (note := self._notes.pop((kind, attribute(reference, "id")), None)) is None:
            return []
        mark = ""
        if attribute(reference, "customMarkFollows") in ("", "0", "false", "off"):
            self._notes_read[kind] += 1
            mark = f"[{numeral(self._notes_read[kind], _NOTE_NUMERALS[kind])}] "
        return [mark * (not at) + text for at, text in enumerate(_Reader(self).paragraphs(note))]

    def embedded(self, reference: Element) -> str:
        """A file that Word merges into the text when it opens the document."""
        part = self.related[attribute(reference, "id")][1]
        data, source = self._package.read(part), replace(self.source, choices=Choices())
        if data.startswith(b"PK"):
            return _text(self._package.inner(data), source)
        if data.lstrip().startswith(b"{\\rtf"):
            raise CorefloopError("Part of its text is embedded RTF. Open it in Word and save it.")
        is_plain = part.lower().endswith(".txt")
        if _MIME.match(data) and not is_plain:
            return mail.body(email.message_from_bytes(data.lstrip()), source)
        text = unix_lines(decode(data, source, web_page.declared_encoding(data)))
        return text if is_plain else web_page.page_text(text, source)

    def _part(self, wanted: str) -> Element:
        names = (name for kind, name in self.related.values() if kind == wanted)
        name = next(filter(self._package.has, names), None)
        return self._package.xml(name) if name else Element(wanted)


@dataclass
class _Paragraph:
    pieces: list[str] = field(default_factory=list)
    number: str = ""
    notes: list[str] = field(default_factory=list)


class _Reader:
    """Reads the body, or one note."""

    def __init__(self, file: _File) -> None:
        self._file = file
        self._found: list[_Paragraph] = []
        self._unended: _Paragraph | None = None  # The next paragraph joins it.
        self._in_code: list[bool] = []  # For each open field, whether its result is yet to come.

    def paragraphs(self, root: Element) -> list[str]:
        self._collect(root, _Paragraph(), [])
        if any(self._in_code):
            raise ValueError("a field never ends")
        texts = []
        for paragraph in self._found:
            if text := "".join(paragraph.pieces).strip():
                texts.append(f"{paragraph.number} {text}".lstrip())
            elif any(map(str.isalpha, paragraph.number)):  # As "ARTICLE IV" stands alone.
                texts.append(paragraph.number.strip())
            texts += paragraph.notes
        return texts

    def _collect(self, parent: Element, current: _Paragraph, styles: list[Element]) -> None:
        for element in parent:
            tag = tag_of(element)
            if tag == "p":
                self._paragraph(element)
            elif tag == "r":
                self._run(element, current, styles)
            elif tag == "AlternateContent":  # The same thing, for newer and for older programs.
                for branch in [one for one in element if _has_text(one)][:1]:
                    self._collect(branch, current, styles)
            elif tag == "altChunk":
                self._found.append(_Paragraph([self._file.embedded(element)]))
            elif tag == "tc":
                self._unended = None
                self._collect(element, current, styles)
                self._unended = None
            elif tag in _NOT_TEXT or (tag == "tr" and element.find("{*}trPr/{*}del") is not None):
                continue
            elif tag == "fldChar":
                self._field(element, current)
            elif not any(self._in_code):
                self._content(tag, element, current, styles)

    def _paragraph(self, element: Element) -> None:
        if (paragraph := self._unended) is None:
            self._found.append(paragraph := _Paragraph())
        self._unended, styles = None, self._file.styles.of_paragraph(element)
        mark = {tag_of(one) for one in element.iterfind("{*}pPr/{*}rPr/*")}
        is_deleted = bool(mark & {"del", "moveFrom"})
        runs_in = "specVanish" in mark  # A heading, which its text follows on the same line.
        if not is_deleted and (runs_in or not is_hidden([*element.findall("{*}pPr"), *styles])):
            number = self._file.numbering.count(element).strip()
            paragraph.number = paragraph.number or number
        self._collect(element, paragraph, styles)
        self._unended = paragraph if is_deleted or runs_in or any(self._in_code) else None

    def _run(self, run: Element, current: _Paragraph, inherited: list[Element]) -> None:
        layers = self._file.styles.of_run(run, inherited)
        if not is_hidden(layers):
            self._collect(run, current, layers)
            return
        self._file.source.note("Pieces of hidden text, left out", count=_has_text(run))
        for element in run.iterfind("{*}fldChar"):
            self._field(element, _Paragraph())

    def _content(
        self, tag: str, element: Element, current: _Paragraph, styles: list[Element]
    ) -> None:
        if tag == "t":
            current.pieces.append(symbols.shown(element.text or "", font_of(styles)))
        elif tag == "sym":
            sign = chr(int(attribute(element, "char"), 16))
            current.pieces.append(symbols.shown(sign, attribute(element, "font")))
        elif tag in _CHARACTERS:
            current.pieces.append(_CHARACTERS[tag])
        elif (kind := tag.removesuffix("Reference")) in _NOTE_NUMERALS:
            current.notes += self._file.note(kind, element)
        else:
            self._collect(element, current, styles)

    def _field(self, element: Element, current: _Paragraph) -> None:
        """Only a field's result is shown. Its code may hold the results of other fields."""
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            current.pieces.append("" if any(self._in_code) else _chosen(element))
            self._in_code.append(True)
        elif self._in_code:
            self._in_code[-1:] = [False] * (kind == "separate")


def _has_text(element: Element) -> bool:
    return any(tag_of(one) in ("t", "sym") for one in element.iter())


def _chosen(start: Element) -> str:
    """What a form's list or tick box shows, which the file does not write as a result."""
    if (box := start.find("{*}ffData/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return "☒" if is_on(box.find("{*}default") if state is None else state) else "☐"
    entries = start.findall("{*}ffData/{*}ddList/{*}listEntry")
    at = int(
        value_at(start, "ffData/ddList/result") or value_at(start, "ffData/ddList/default") or 0
    )
    return attribute(entries[at], "val") if at < len(entries) else ""
