"""Telling a file's format from its content. The ending decides only where content cannot."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from corefloop.common.errors import CorefloopError
from corefloop.common.words import word_set
from corefloop.corpus.document import Document
from corefloop.corpus.formats import (
    booknlp,
    brat,
    conll,
    conllu,
    docx,
    json_records,
    litbank_tsv,
    mail,
    markdown,
    marked,
    pdf,
    subtitles,
    table,
    text,
    universal_anaphora,
    web_page,
    webanno,
)
from corefloop.corpus.formats.decoding import decode, read_bytes, unix_lines
from corefloop.corpus.formats.source import Malformed, Source

Parser = Callable[[Source], Iterator[Document]]

_BY_ENDING: dict[str, Parser] = {
    **dict.fromkeys(("txt", "text"), text.parse),
    **dict.fromkeys(("md", "markdown"), markdown.parse),
    **dict.fromkeys(("csv", "tsv", "tab"), table.parse),
    **dict.fromkeys(("json", "jsonl", "jsonlines", "ndjson"), json_records.parse),
    **dict.fromkeys(("conll", "skel"), conll.parse),
    **dict.fromkeys(("html", "htm", "xhtml"), web_page.parse),
    **dict.fromkeys(("vtt", "srt"), subtitles.parse),
    "conllu": conllu.parse,
    "conllua": universal_anaphora.parse,
    "ann": brat.parse,
}
# In a folder these are plainly meant as documents, so one that cannot be read is a problem.
_OTHER_DOCUMENTS = word_set("docx pdf doc odt rtf xlsx xls msg pst ost") | set(mail.ENDINGS)
_UNREAD_BINARY = {
    b"\xd0\xcf\x11\xe0": "It is an old or password-protected Office file. Save it as .docx or CSV.",
    b"\x1f\x8b": "It is compressed with gzip. Unpack it first.",
    b"!BDN": "It is an Outlook mailbox. Convert it to .mbox, for example with readpst.",
}
_OUTLOOK_MESSAGE = "__substg1.0_".encode("utf-16-le")  # Its parts' names begin so.
_MARKUP = re.compile(r"\s*(?:<\?xml|\{\\rtf)", re.IGNORECASE)
_SAMPLE_CHARACTERS = 50_000


class NotADocument(CorefloopError):
    """A file in a folder has neither the content nor the ending of a document."""


def parse(source: Source, *, in_folder: bool) -> Iterator[Document]:
    ending = re.split("[._]", source.path.suffix.lower())[-1]  # ".v4_gold_conll" is "conll"
    stray = in_folder and ending not in _BY_ENDING and ending not in _OTHER_DOCUMENTS
    try:
        return _parser_output(source, ending, stray)
    except CorefloopError as error:
        if stray:
            raise NotADocument from error
        raise


def _parser_output(source: Source, ending: str, stray: bool) -> Iterator[Document]:
    """Parsers are generators, so what this raises is about the kind of file, not faults in it."""
    data = read_bytes(source.path)
    if data.lstrip().startswith(b"%PDF-") or (ending == "pdf" and b"%PDF-" in data[:1024]):
        return pdf.parse(source, data)
    if data.startswith(b"PK\x03\x04") and (not stray or b"word/" in data):
        return docx.parse(source, data)
    if data.startswith(b"\xd0\xcf\x11\xe0") and (ending == "msg" or _OUTLOOK_MESSAGE in data):
        raise CorefloopError(
            "It is an Outlook message (.msg). Save it as .eml, as the new Outlook and Outlook on "
            "the web do, or as text; or convert it with msgconvert."
        )
    for signature, message in _UNREAD_BINARY.items():
        if data.startswith(signature):
            raise CorefloopError(message)
    if mail.recognises(data, ending):
        return mail.parse(source, data)
    is_page = _BY_ENDING.get(ending) is web_page.parse
    declared = web_page.declared_encoding(data) if is_page else None
    source = replace(source, text=unix_lines(decode(data, source, declared)))
    if source.path.name.lower().endswith(marked.ENDING):
        return marked.parse(source)
    parser = _by_content(source, ending) or _BY_ENDING.get(ending)
    if (
        parser in (None, text.parse)
        and ending not in ("docx", "pdf")
        and web_page.recognises(source.text)
    ):
        parser = web_page.parse
    if parser is None and ending in ("docx", "pdf"):
        raise CorefloopError(
            f"It is empty or is not a real .{ending} file. Save or fetch it again."
        )
    if parser is None and stray and ending:
        raise NotADocument
    if parser in (None, text.parse) and _MARKUP.match(source.text):
        raise CorefloopError("It is XML or RTF. Save it as plain text, HTML or .docx.")
    if parser in (conll.parse, conllu.parse, webanno.parse):
        _check_columns(source)
    if parser not in (None, text.parse, markdown.parse, brat.parse) and not source.text.strip():
        raise CorefloopError("It is empty. Remove it, or fetch it again.")
    return (parser or text.parse)(source)


def _by_content(source: Source, ending: str) -> Parser | None:
    sample = source.text[:_SAMPLE_CHARACTERS]
    if len(source.text) > len(sample):
        sample = sample.rpartition("\n")[0]
    lines = [line for line in sample.partition("\n```")[0].split("\n") if line.strip()]
    if webanno.recognises(lines):
        return webanno.parse
    if subtitles.recognises(lines):
        return subtitles.parse
    if _BY_ENDING.get(ending) is web_page.parse and sample.lstrip().startswith("<"):
        return None  # it may quote any other format
    if json_records.recognises(source.text):
        return json_records.parse
    if booknlp.recognises(lines):
        return booknlp.parse  # its table of mentions has a column "text"
    if _BY_ENDING.get(ending) is table.parse and table.has_header(source):
        return table.parse  # its cells may quote any other format
    if conll.has_mentions(lines) and not universal_anaphora.recognises(lines):
        return conll.parse
    for module in (universal_anaphora, litbank_tsv, conllu, conll, brat):
        if module.recognises(lines):
            return module.parse
    return table.parse if table.recognises(source) else None


def _check_columns(source: Source) -> None:
    """Two kinds of file that would parse, and give the wrong words."""
    if (at := source.text.find('\t""""\t')) >= 0 and '\t"\t' not in source.text:
        raise Malformed(
            source.text.count("\n", 0, at) + 1,
            "A spreadsheet has added quotes to this file, and may have changed numbers and dates. "
            "Use the original.",
        )
    if source.path.suffix.lower().endswith("_skel") and "[WORD]" in source.text:
        raise CorefloopError(
            "It is an OntoNotes skeleton, without words. Make the *_conll files with the shared "
            "task's skeleton2conll.sh."
        )
