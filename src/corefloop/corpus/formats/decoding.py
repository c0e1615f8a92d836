"""Bytes to text: UTF-8, UTF-16 and UTF-32 with or without a byte-order mark, or Windows-1252."""

import json
import re
import stat
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import limits
from corefloop.corpus.formats.source import Malformed, Source

_UTF_8_LETTER = re.compile(rb"[\xc2-\xd7][\x80-\x90\x9d-\x9f\xa1-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")
_OTHER_ALPHABET = re.compile(rb"[\xc0-\xff]{5}")  # no Western word has so many accents in a row
_CONTROL = re.compile("[\x00-\x08]")


def read_text(path: Path) -> str:
    """Any text file, such as one of settings, with "\\n" line ends."""
    source = Source(path, path.stem)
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


def decode(data: bytes, source: Source) -> str:
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode("cp1252", errors="replace")
        if encoding.startswith("utf-8") and _CONTROL.search(text):
            raise Malformed(
                None, "It is not a text, Word (.docx) or PDF file. Save it as one of these."
            ) from error
        # Windows-1252 would garble the rest of a Unicode file that has one bad byte.
        foreign = _UTF_8_LETTER.search(data) or _OTHER_ALPHABET.search(data)
        if encoding != "utf-8" or "\ufffd" in text or foreign:
            raise Malformed(
                data.count(b"\n", 0, error.start) + 1,
                "The file is damaged, mixes encodings, or is in none of UTF-8, UTF-16 and "
                "Windows-1252. Save it again as UTF-8.",
            ) from error
        source.note("Files that are not UTF-8, read as Windows-1252")
    if (at := text.find("\x00")) >= 0:
        raise Malformed(
            text.count("\n", 0, at) + 1,
            "It has a NUL character, so it is binary or damaged. If it is text, remove that.",
        )
    return text


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
