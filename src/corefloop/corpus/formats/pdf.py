"""PDFs with a text layer, in reading order. A sentence can run on to the next page."""

import re
import threading
import unicodedata
from collections.abc import Iterator

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.line_numbers import without_line_numbers
from corefloop.corpus.formats.page_layout import Word, page_text
from corefloop.corpus.formats.running_lines import without_running_lines
from corefloop.corpus.formats.source import Source
from corefloop.corpus.formats.symbols import UNKNOWN
from corefloop.corpus.formats.text import raw_document

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_MOST_UNKNOWN = 0.1  # Of the characters.
_JUNK = re.compile(r"[#$%&*+<=>^`{|}~]")
_SOUND = re.compile(
    r"://|^[-+($#]*\d[\d,.]*[%)*]*$|[^\x00-\x7f]"
)  # Addresses, sums, other scripts.
_LEAST_JUNK = 30  # Characters.
_PDFIUM = threading.Lock()  # It cannot be used by two threads at once.


def parse(source: Source, data: bytes) -> Iterator[Document]:
    with _PDFIUM:
        printed, filled = _words(data)
    printed, count = without_line_numbers(printed)
    source.note("Line numbers, left out", count=count)
    pages = list(map(page_text, printed, filled))
    pages = [UNKNOWN * len(page) if _is_gibberish(page) else page for page in pages]
    if not any(pages):
        raise CorefloopError(
            "This PDF has no text layer: it is probably a scan. Run it through OCR (for example "
            "OCRmyPDF) first."
        )
    if sum(page.count(UNKNOWN) for page in pages) > _MOST_UNKNOWN * sum(map(len, pages)):
        raise CorefloopError(
            "This PDF's fonts do not say which characters they draw (they have no Unicode map), "
            "so its text would be gibberish. Export it again, or use OCR (ocrmypdf --force-ocr)."
        )
    for number, page in enumerate(pages, start=1):
        source.note("PDF pages without text, perhaps scans", f"page {number}", not page)
        kind = f"Characters that their font does not name, read as '{UNKNOWN}'"
        source.note(kind, f"page {number}", page.count(UNKNOWN))
    pages, dropped = without_running_lines(pages)
    source.note("Page numbers and running headers and footers, left out", count=dropped)
    text = unicodedata.normalize("NFC", "\n".join(filter(None, pages)).translate(_LIGATURES))
    yield raw_document(source.name, text, source)


def _is_gibberish(page: str) -> bool:
    """PDFium takes a simple font without a map to be in ASCII, which may give `!"#$%&'(($)'*+`."""
    words = page.split()
    junk = sum(
        len(w) for w in words if len(set(w)) > 2 and _JUNK.search(w) and not _SOUND.search(w)
    )
    return junk > max(_LEAST_JUNK, 0.7 * sum(map(len, words)))


def _words(data: bytes) -> tuple[list[list[Word]], list[list[Word]]]:
    """For each page, the words that are printed on it, and those that were filled in."""
    import pypdfium2

    from corefloop.corpus.formats.pdf_words import words_of

    pages, characters = [], 0
    try:
        with pypdfium2.PdfDocument(data) as file:
            limits.check_size(len(file), limits.PDF_PAGES, "pages")
            if file.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
                raise CorefloopError("It is a dynamic XFA form. Open it, and print it to a PDF.")
            file.init_forms()
            for page in file:
                text = page.get_textpage()
                characters += text.count_chars()
                limits.check_size(characters, limits.TEXT_CHARACTERS, "or more characters of text")
                pages.append(words_of(page, text))
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise CorefloopError("This PDF needs a password. Save a copy without one.") from error
        raise CorefloopError(f"This PDF cannot be read ({error}). Export it again.") from error
    return [printed for printed, _ in pages], [filled for _, filled in pages]
