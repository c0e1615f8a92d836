"""The words of a PDF's page and their places, from PDFium."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import mode

from pypdfium2 import PdfPage, PdfTextPage, raw

from corefloop.corpus.formats import symbols
from corefloop.corpus.formats.page_layout import Word

_LAST_HYPHEN = "\x02"  # PDFium's sign for one that ends a line. It gives no line break there.
_WORD = re.compile(r"(\s*)([^\s_\x02]+\x02?|_+|\x02)")  # A blank to fill in is a word of its own.
_NAMELESS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_FIRST_LINE = 22  # The most that it takes of a field, in points.
_SAMPLES = 50


def words_of(page: PdfPage, text: PdfTextPage) -> tuple[list[Word], list[Word]]:
    """Those that are printed, in the order in which they are drawn, and those filled in."""
    turn = _turn(text)
    return list(_printed(text, turn)), list(_filled(page, turn))


def _turn(page: PdfTextPage) -> complex:
    """What places must be multiplied by, so that most of the text runs from left to right."""
    count, matrix = page.count_chars(), raw.FS_MATRIX()
    quarters = [
        round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        for at in range(0, count, count // _SAMPLES + 1)
        if not raw.FPDFText_IsGenerated(page.raw, at)
        and raw.FPDFText_GetMatrix(page.raw, at, matrix)
    ]
    return (-1j) ** mode(quarters or [0])


def _box(turn: complex, *boxes: tuple[float, ...]) -> tuple[float, float, float, float]:
    corners = [complex(*box[at : at + 2]) * turn for box in boxes for at in (0, 2)]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    return min(xs), min(ys), max(xs), max(ys)


def _printed(page: PdfTextPage, turn: complex) -> Iterator[Word]:
    characters = _characters(page)
    for match in _WORD.finditer(characters):
        first, last = (page.get_charbox(at, loose=True) for at in (match.start(2), match.end() - 1))
        text = match[2].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        space = "\n" if characters.endswith(_LAST_HYPHEN, 0, match.start()) else match[1]
        yield Word(text.replace(_LAST_HYPHEN, "-"), *_box(turn, first, last), space)


def _filled(page: PdfPage, turn: complex) -> Iterator[Word]:
    """The values of a form's fields, and what was typed onto the page. Each is one word."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        text = "" if is_hidden else " ".join(_value(annotation, page).split())
        raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFPage_CloseAnnot(annotation)
        if text:
            left, bottom, right, top = _box(turn, (box.left, box.bottom, box.right, box.top))
            yield Word(text, left, max(bottom, top - _FIRST_LINE), right, top, " ")


def _value(annotation: raw.FPDF_ANNOTATION, page: PdfPage) -> str:
    kind, form = raw.FPDFAnnot_GetSubtype(annotation), page.formenv
    if kind == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if kind != raw.FPDF_ANNOT_WIDGET:
        return ""
    field = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if field in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if field < 0:  # Tools that merge PDFs keep the fields and lose the form.
        state = _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS")
        value = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
        return value if not state else "☐" if state == "Off" else "☒"
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, annotation, option)
        for option in range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        if raw.FPDFAnnot_IsOptionSelected(form, annotation, option)
    ]
    return ", ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(function: Callable[..., int], *arguments: object) -> str:
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


def _characters(page: PdfTextPage) -> str:
    """One for each of PDFium's. For a font without a Unicode map it gives the font's own codes."""
    handle, count = page.raw, page.count_chars()
    text = [chr(min(raw.FPDFText_GetUnicode(handle, at), 0x10FFFF)) for at in range(count)]
    unmapped: defaultdict[str, list[int]] = defaultdict(list)
    for at, character in enumerate(text):
        is_nameless = _NAMELESS.match(character)
        if is_nameless and raw.FPDFText_IsHyphen(handle, at):
            text[at] = _LAST_HYPHEN
        elif raw.FPDFText_HasUnicodeMapError(handle, at):
            unmapped[_font(page, at)].append(at)
        elif is_nameless:
            sign = symbols.shown(character, _font(page, at))
            text[at] = _NAMELESS.sub(symbols.UNKNOWN, sign)
    for font, places in unmapped.items():
        codes = "".join(text[at] for at in places)
        signs = symbols.shown(codes, font)
        if signs == codes and not _is_legible(codes):
            signs = symbols.UNKNOWN * len(codes)
        for at, sign in zip(places, _NAMELESS.sub(symbols.UNKNOWN, signs), strict=True):
            text[at] = sign
    return "".join(text)


def _is_legible(codes: str) -> bool:
    """Many fonts without a map, such as TeX's bitmaps, number their letters as ASCII does."""
    is_printable = sum(code < " " for code in codes) <= len(codes) / 20
    letters, vowels = (len(re.findall(kind, codes)) for kind in ("[a-z]", "[aeiou]"))
    return is_printable and letters > len(codes) / 2 and vowels > letters / 4


def _font(page: PdfTextPage, at: int) -> str:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page.raw, at, name, len(name), None)
    return name.value.decode(errors="replace").rpartition("+")[2]
