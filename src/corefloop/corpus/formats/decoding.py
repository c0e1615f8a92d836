"""Bytes to text: in the encoding chosen, or else in the one that chardet names."""

import re
import stat
from dataclasses import replace
from pathlib import Path

import chardet
from chardet.registry import lookup_encoding

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.source import Malformed, Source, quoted

_NOT_ASCII = re.compile(r"\w{0,12}[^\x00-\x7f]\S{0,12}")
_UNICODE = "ascii utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
_WINDOWS = "cp1252"
# What UTF-8 looks like in Windows-1252, where no word has it: "Ã«", "â€™", "ï»¿", "ÐžÐ½".
_GARBLED = re.compile(
    rb"[\xc2-\xc5][\x80-\xbf]|[\xe2\xef][\x80-\xbf]{2}|\xf0\x9f|(?:[\xc6-\xe9][\x80-\xbf]{1,2}){2}"
)


def read_text(path: Path, beside: Source | None = None) -> str:
    """Any text file, with "\\n" line ends. It is decoded as the file that it is `beside`."""
    source = replace(beside, path=path, problems=[]) if beside else Source(path, path.stem)
    with source.recording_problems():
        return unix_lines(decode(read_bytes(path), source))
    raise CorefloopError(source.problems[0])


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode)):
            raise CorefloopError("It is not a regular file. Give a file of documents.")
        limits.check_size(status.st_size, limits.FILE_BYTES, "bytes")
        with path.open("rb") as file:
            data = file.read(status.st_size or limits.FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise CorefloopError(f"{error.strerror}. Check the path and its permissions.") from error
    limits.check_size(len(data), limits.FILE_BYTES, "bytes")
    return data


def decode(data: bytes, source: Source, declared: str | None = None) -> str:
    """`declared` is the encoding that the file itself names, as a web page or an e-mail may."""
    chosen = source.choices.encoding
    encoding = chosen or _detected(data, declared or _WINDOWS)
    if encoding == _WINDOWS and not chosen and _GARBLED.search(data):
        encoding = "utf-8"  # So that it is refused at its stray byte.
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise Malformed(
            error.object.count(b"\n", 0, error.start) + 1,
            f"It is not a text in {encoding} (at the byte {error.object[error.start]:#04x}), nor a "
            "Word (.docx) or PDF file. Correct that line, or name the encoding with --encoding.",
        ) from None
    if (at := text.find("\x00")) >= 0:
        raise Malformed(
            text.count("\n", 0, at) + 1,
            "It has a NUL character, so it is not a text, or is damaged. Remove that from a text.",
        )
    if encoding == _WINDOWS and not chosen and (word := _NOT_ASCII.search(text)):
        source.note(
            "Files that are not UTF-8, read as Windows-1252 (--encoding names another)",
            f"which has {quoted(word[0])}",
        )
    return text


def code_page(declared: str) -> str | None:
    """Browsers and mail programs read Latin-1 and ASCII as Windows-1252, our own default."""
    name = lookup_encoding(declared)
    return None if name in (None, "iso8859-1", "ascii") or str(name).startswith("utf") else name


def _detected(data: bytes, offered: str) -> str:
    """Only one code page is offered: given several, chardet misreads short files."""
    found = chardet.detect(
        data,
        include_encodings=[*_UNICODE.split(), offered],
        no_match_encoding=offered,
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"  # It names none if there are many control characters.


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
