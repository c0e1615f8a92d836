"""WebVTT and SubRip, as a paragraph for each turn: "Name: what was said"."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain

from corefloop.corpus.document import Document
from corefloop.corpus.formats.source import Malformed, Source
from corefloop.corpus.formats.text import raw_document

Piece = tuple[str | None, str]  # Who speaks ("" if unknown, None if the turn goes on), and what.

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
_LABEL = re.compile(r"((?:[^:.!?]|(?<=\b[A-Z])\.|(?<=\b[DM][RrSs])\.|\.(?=\S)){1,60}): (?=\S)")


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
    has_voices = bool(_VOICE.search(source.text))
    pieces = (_voiced(cue) if has_voices else _typed(cue, is_labelled=is_labelled) for cue in cues)
    turns = _turns(chain.from_iterable(pieces))
    paragraphs = [f"{name}: " * bool(name) + " ".join(words) for name, words in turns]
    document = raw_document(source.name, "\n\n".join(paragraphs), source)
    if is_labelled or has_voices:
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


def _voiced(cue: list[str]) -> Iterator[Piece]:
    before, *rest = _VOICE.split(" ".join(cue))
    yield None, _plain(before)
    yield from zip(map(_plain, rest[::2]), map(_plain, rest[1::2]), strict=True)


def _typed(cue: list[str], *, is_labelled: bool) -> Iterator[Piece]:
    """A dash or ">>" begins a turn, and so does a name before a colon."""
    for position, words in enumerate(map(_plain, cue)):
        dash = _NEW_TURN.match(words)
        label = _LABEL.match(words := words[dash.end() :] if dash else words)
        if label and ((is_labelled and not position) or label[1].istitle() or label[1].isupper()):
            yield label[1], words[label.end() :]
        else:
            yield "" if dash else None, words


def _turns(pieces: Iterable[Piece]) -> list[tuple[str, list[str]]]:
    turns: list[tuple[str, list[str]]] = [("", [])]
    for name, words in pieces:
        if name is not None and (not name or name != turns[-1][0]):
            turns.append((name, []))
        turns[-1][1].extend(filter(None, [words]))
    return [turn for turn in turns if turn[1]]


def _plain(line: str) -> str:
    return " ".join(html.unescape(_MARKUP.sub("", line)).split())
