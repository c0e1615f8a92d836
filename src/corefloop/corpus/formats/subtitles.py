"""WebVTT and SubRip, as a paragraph for each turn: "Name: what was said"."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from corefloop.corpus.document import Document
from corefloop.corpus.formats.source import Malformed, Source
from corefloop.corpus.formats.text import raw_document

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,:]\d+)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*--?>\s*{_TIME}")
_START = re.compile(r"WEBVTT(?:\s|$)")
_ASIDE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_MARKUP = re.compile(
    r"<rt>.*?(?:</rt>|(?=</ruby>))|</?(?:[bciuv]|font|lang|ruby|span)(?:[.\s][^>]*)?>"
    rf"|<{_TIME}>|\{{\\[^}}]*\}}",
    re.IGNORECASE,
)
_NEW_TURN = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_LABEL = re.compile(r"([^:.!?]{1,60}|(?:[A-Z][\w.'’-]* ?){1,4}):\s+(?=\S)")


def recognises(lines: list[str]) -> bool:
    return bool(lines and _START.match(lines[0].strip())) or (
        len(lines) > 2 and lines[0].strip().isdecimal() and bool(_TIMING.match(lines[1]))
    )


def parse(source: Source) -> Iterator[Document]:
    cues = list(_cues(source))
    if not cues:
        raise Malformed(None, "It has no subtitles, such as 00:01.000 --> 00:03.000 and a line.")
    # Zoom begins every cue with a name. Elsewhere, words before a colon may be anything.
    is_labelled = sum(bool(_LABEL.match(_plain(cue[0]))) for cue in cues) > len(cues) / 2
    turns = _turns(cues, is_labelled=is_labelled)
    paragraphs = [f"{name}: " * bool(name) + " ".join(words) for name, words in turns]
    document = raw_document(source.name, "\n\n".join(paragraphs), source)
    if is_labelled or _VOICE.search(source.text):
        ends = list(accumulate(len(paragraph) + 2 for paragraph in paragraphs))
        speakers = tuple(turns[bisect_right(ends, at)][0] for at, _ in document.surface[1])
        document = replace(document, speakers=speakers if any(speakers) else None)
    yield document


def _cues(source: Source) -> Iterator[list[str]]:
    """The lines of each cue that has any. Captions that roll up repeat a line in the next cue."""
    rolls, last = "<c>" in source.text, ""
    for lines in _blocks(source):
        if rolls and lines and _plain(lines[0]) == last:
            del lines[0]
        if lines:
            last = _plain(lines[-1])
            yield lines


def _blocks(source: Source) -> Iterator[list[str]]:
    """What follows each timing, less the next cue's number or name, and less any notes."""
    cue: list[str] = []
    lines = [line.strip() for _, line in source.lines()]
    is_text = False
    for at, line in enumerate(lines):
        opens_block = not at or not lines[at - 1]
        is_name = at + 1 < len(lines) and _TIMING.match(lines[at + 1])
        if _TIMING.match(line):
            yield cue
            cue, is_text = [], True
        elif re.match(r"[\d:.,\s]*\d\s*-->", line):
            raise Malformed(at + 1, "These times are damaged. Write 00:00:01,000 --> 00:00:03,000.")
        elif opens_block and _ASIDE.match(line):
            is_text = False
        elif line and is_text and not (is_name and (opens_block or line.isdecimal())):
            cue.append(line)
    yield cue


def _turns(cues: list[list[str]], *, is_labelled: bool) -> list[tuple[str, list[str]]]:
    """A cue that names nobody goes on with the turn before it."""
    turns: list[tuple[str, list[str]]] = [("", [])]
    for cue in cues:
        for position, line in enumerate(cue):
            pieces = [None, *_VOICE.split(line)]
            for voice, piece in zip(pieces[::2], pieces[1::2], strict=True):
                name, words = _plain(voice or ""), _plain(piece or "")
                if dash := None if name else _NEW_TURN.match(words):
                    words = words[dash.end() :]
                label = None if name else _LABEL.match(words)
                if label and (
                    (is_labelled and not position)
                    or label[1] == label[1].title()
                    or label[1].isupper()
                ):
                    name, words = label[1], words[label.end() :]
                if name != turns[-1][0] if name else dash:
                    turns.append((name, []))
                turns[-1][1].extend(filter(None, [words]))
    return [turn for turn in turns if turn[1]]


def _plain(line: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", line)).split())
