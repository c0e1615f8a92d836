"""Who speaks or writes each part of an English text, and to whom."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from corefloop.corpus.document import Document, Span
from corefloop.corpus.speakers import mail_threads, transcripts
from corefloop.corpus.speakers.lines import Cue, Line

_LINE = re.compile(r"[^\r\n]+")


class Turn(NamedTuple):
    """
    Attributes:
        speaker, addressee: As the text calls them, or "" if it does not tell.
        label: Where the speaker is named.
        is_guess: The speaker may be somebody who goes by another name elsewhere.
    """

    tokens: Span
    speaker: str
    addressee: str = ""
    label: Span | None = None
    is_guess: bool = False


def turns(document: Document) -> list[Turn]:
    """From the document's own speakers, or else from its labels or its e-mail headers."""
    if document.speakers and any(document.speakers):
        return _addressed(list(_given(document.speakers)))
    lines = _lines(document)
    cues = mail_threads.cues(lines) or transcripts.cues(lines)
    return _addressed(list(_placed(document, cues))) if cues else []


def _given(speakers: tuple[str, ...]) -> Iterator[Turn]:
    start = 0
    for speaker, run in groupby(speakers):
        end = start + len(list(run))
        yield Turn(Span(start, end), speaker)
        start = end


def _lines(document: Document) -> list[Line]:
    """Without the original text, each sentence is a line."""
    if document.text is not None:
        return [Line(line.start(), line[0]) for line in _LINE.finditer(document.text)]
    return [Line(document.characters(s)[0], document.words(s)) for s in document.sentence_spans]


def _placed(document: Document, cues: list[Cue]) -> Iterator[Turn]:
    starts = [start for start, _ in document.surface[1]]
    edges = [*(bisect_left(starts, cue.start) for cue in cues), len(starts)]
    for cue, (start, end) in zip(cues, pairwise(edges), strict=True):
        first, last = (bisect_left(starts, at) for at in cue.label or (0, 0))
        label = Span(first, last) if first < last else None
        if start < end:
            yield Turn(Span(start, end), cue.speaker, cue.addressee, label, cue.is_guess)


def _addressed(found: list[Turn]) -> list[Turn]:
    """Unless the text tells, people speak to whoever spoke before them, or else speaks next."""
    for order in (range(len(found)), reversed(range(len(found)))):
        latest, other = "", ""
        for index in order:
            turn = found[index]
            if turn.speaker and turn.speaker != latest:
                latest, other = turn.speaker, latest
            if turn.speaker and not turn.addressee:
                found[index] = turn._replace(addressee=other)
    return found
