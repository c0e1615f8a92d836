"""E-mail: a message (`.eml`) or a mailbox (`.mbox`), as a mail program shows it.

A document is a message's From, To, Cc, Date and Subject lines, a blank line, and its text. Messages
that it forwards follow in the same form.
"""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from email.message import Message

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import web_page
from corefloop.corpus.formats.decoding import code_page, decode, unix_lines
from corefloop.corpus.formats.source import Malformed, Place, Source
from corefloop.corpus.formats.text import raw_document

ENDINGS = ("eml", "mbox", "mbx")

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_SEPARATOR = re.compile(rb"^From [^\n]*\d\d:\d\d[^\n]*\n(?=[\w-]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_HEADERS = re.compile(rb"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_SENDER = re.compile(rb"^From:", re.MULTILINE | re.IGNORECASE)
_MACHINE_MADE = re.compile(rb"^(?:MIME-Version|Message-ID|Received):", re.MULTILINE | re.IGNORECASE)
_ENCODED = re.compile(rb"^Content-[\w-]+:\s*(?:multipart/|quoted-|base64)", re.MULTILINE | re.I)
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_FLOWED_LINE = re.compile(r"(>*) ?(.*)")


def recognises(data: bytes, ending: str) -> bool:
    """A text file that begins with headers stays as it is, unless its text is encoded."""
    if ending in ENDINGS:
        return True
    headers = _HEADERS.match(_tidy(data[:100_000]))
    sign = _ENCODED if ending in ("txt", "text") else _MACHINE_MADE
    return bool(headers and _SENDER.search(headers[0]) and sign.search(headers[0]))


def parse(source: Source, data: bytes) -> Iterator[Document]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Saved again by an editor.
        data = decode(data, source).encode()
    messages = [_tidy(data)]
    if _SEPARATOR.match(messages[0]):
        messages = [_ESCAPED_FROM.sub(rb"\1", one) for one in _SEPARATOR.split(messages[0])[1:]]
    for number, content in enumerate(messages, start=1):
        place = f"message {number}" if len(messages) > 1 else None
        with source.recording_problems(place):
            try:
                text = _text(email.message_from_bytes(content), source, place)
            except Malformed as error:  # Its line is one of the decoded text, not of the file.
                raise CorefloopError(str(error).replace("that line", "its text")) from None
            except RecursionError:
                raise CorefloopError("Its parts nest too deeply. Save it as text.") from None
            if not _HEADERS.match(content + b"\n"):
                raise CorefloopError("It has no e-mail headers. If it is a text, name it .txt.")
            name = f"{source.name}-{number}" if place else source.name
            yield raw_document(name, text, source, place)


def body(message: Message, source: Source, place: Place = None) -> str:
    """The text of a message or of one of its parts."""
    kind, parts = message.get_content_type(), message.get_payload()
    if kind in _SEALED:
        raise CorefloopError("It is encrypted or sealed. Open it, and save its text.")
    if isinstance(parts, list):
        inner = [part for part in parts if isinstance(part, Message)]
        if kind.startswith("message/"):
            return "\n\n".join(_text(part, source, place) for part in inner)
        if kind == "multipart/alternative":  # Plain text comes first, and has the marks of quotes.
            return next(filter(None, (body(part, source, place) for part in inner)), "")
        return "\n\n".join(filter(None, (body(part, source, place) for part in inner)))
    if kind.startswith("multipart/"):
        raise CorefloopError("Its parts cannot be told apart. Save it again from the mail program.")
    if kind not in ("text/plain", "text/html") or message.get_content_disposition() == "attachment":
        source.note("Attachments of e-mails, left out", place)
        return ""
    content = message.get_payload(decode=True)
    assert isinstance(content, bytes)
    declared = code_page(message.get_content_charset() or "")
    if kind == "text/html":
        markup = decode(content, source, declared or web_page.declared_encoding(content))
        return web_page.page_text(markup, source)
    text = unix_lines(decode(content, source, declared))
    if str(message.get_param("format")).lower() == "flowed":
        text = _unwrapped(text, drops_space=str(message.get_param("delsp")).lower() == "yes")
    return text.lstrip("\n").rstrip()


def _tidy(data: bytes) -> bytes:
    """Python does not take "=" for a soft line break if a server has padded it with spaces."""
    data = re.sub(rb"\r\n?", b"\n", data.removeprefix(codecs.BOM_UTF8).lstrip())
    return re.sub(rb"=[ \t]+\n", b"=\n", data) if _ENCODED.search(data) else data


def _text(message: Message, source: Source, place: Place) -> str:
    lines = [
        f"{name}: {shown}"
        for name in _SHOWN
        for key, value in message.raw_items()
        if key.title() == name and (shown := _header(value, message, source))
    ]
    return "\n\n".join(filter(None, ["\n".join(lines), body(message, source, place)]))


def _header(value: str, message: Message, source: Source) -> str:
    """As it is written. Parsing it as addresses would drop what is not well formed."""
    declared = code_page(message.get_content_charset() or "")
    text = decode(value.encode(errors="surrogateescape"), source, declared)
    return " ".join(email.policy.default.header_factory("subject", " ".join(text.split())).split())


def _unwrapped(text: str, *, drops_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    lines: list[str] = []
    open_quotes = None
    for quotes, words in (
        match.groups() for match in map(_FLOWED_LINE.match, text.split("\n")) if match
    ):
        if quotes != open_quotes:
            lines.append(f"{quotes} " * bool(quotes))
        goes_on = words.endswith(" ") and words != "-- "
        lines[-1] += words[:-1] if goes_on and drops_space else words
        open_quotes = quotes if goes_on else None
    return "\n".join(lines)
