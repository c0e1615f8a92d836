"""Marked text: `{Norrel, Inc.|seller} shall ship {{its|seller} presses|goods}`.

The mentions of an entity share a label, in any letter case. A backslash escapes a brace, a bar or
itself, and is an ordinary character before anything else.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.cells import note_lost_labels
from corefloop.corpus.formats.source import Malformed, Notes, Source
from corefloop.corpus.formats.standoff import annotated

ENDING = ".marked.txt"
Ranges = list[tuple[int, int]]  # Of characters, half-open.

_MARKUP = re.compile(r"\\(?P<escaped>[\\{}|])|\{|(?:\|(?P<label>[^\\{}|\n]*))?\}")
_PARTY = re.compile(r"[a-z]-[a-z0-9]+")
_SPECIAL = re.compile(r"[\\{}|]")


def unmarked(marked: str) -> tuple[str, list[Ranges]]:
    """The bare text, and each entity's mentions in it."""
    pieces: list[str] = []
    opened: list[
        tuple[int, int]
    ] = []  # Where each open mark is: in the bare text, and in `marked`.
    entities: defaultdict[str, Ranges] = defaultdict(list)
    length = done = 0
    for mark in _MARKUP.finditer(marked):
        pieces.append(marked[done : mark.start()] + (mark["escaped"] or ""))
        length, done = length + len(pieces[-1]), mark.end()
        if mark[0] == "{":
            opened.append((length, mark.start()))
        elif not mark["escaped"]:
            if not opened:
                raise _fault(marked, mark.start(), "A mark closes here that was never opened")
            if not (label := (mark["label"] or "").strip().casefold()):
                raise _fault(marked, mark.start(), "A mark closes here without a label")
            entities[label].append((opened.pop()[0], length))
    if opened:
        raise _fault(marked, opened[-1][1], "A mark opens here and never closes")
    return "".join(pieces) + marked[done:], list(entities.values())


def labelled(name: str, text: str, entities: Sequence[Ranges], source: Source) -> Document:
    keyed = [
        {f"{entity}.{mention}": place for mention, place in enumerate(places)}
        for entity, places in enumerate(entities)
    ]
    ranges = {key: place for mentions in keyed for key, place in mentions.items()}
    links = [link for mentions in keyed for link in pairwise(mentions)]
    return annotated(name, text, ranges, links, source)


def parse(source: Source) -> Iterator[Document]:
    name = re.sub(r"\.marked$", "", source.name, flags=re.IGNORECASE)
    yield labelled(name, *unmarked(source.text), source)


def render(documents: Sequence[Document], notes: Notes) -> str:
    if len(documents) != 1:
        raise CorefloopError(
            f"Marked text holds one document, and there are {len(documents):,}. Give one at a "
            "time, or write .jsonl."
        )
    [document] = documents
    notes.add("Documents whose speakers are left out", document.id, bool(document.speakers))
    note_lost_labels(document, notes, keeps_parties=True)
    # One label is one entity, so a party's id goes to only the first that has it.
    labels = list(enumerate(document.entities or (), 1))
    firsts = {label.party: n for n, label in reversed(labels) if _PARTY.fullmatch(label.party)}
    parties = {n: party for party, n in firsts.items()}
    entities = {s: n for n, cluster in enumerate(document.clusters or (), 1) for s in cluster}
    marks: defaultdict[int, list[str]] = defaultdict(list)
    for span in _nested(list(entities), document, notes):
        start, end = document.characters(span)
        marks[start].append("{")
        marks[end].insert(0, f"|{parties.get(entities[span], entities[span])}}}")
    text = document.surface[0]
    return "".join(
        "".join(marks[start]) + _SPECIAL.sub(r"\\\g<0>", text[start:end])
        for start, end in pairwise([*sorted({0, *marks}), len(text)])
    )


def _nested(spans: list[Span], document: Document, notes: Notes) -> Iterator[Span]:
    """Outer mentions first, less those that marks cannot hold."""
    open_ends: list[int] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while open_ends and open_ends[-1] <= span.start:
            open_ends.pop()
        if open_ends and open_ends[-1] < span.end:
            notes.add("Mentions that cross an earlier one, left out", document.id)
        else:
            open_ends.append(span.end)
            yield span


def _fault(marked: str, at: int, problem: str) -> Malformed:
    return Malformed(
        marked.count("\n", 0, at) + 1,
        f"{problem}. Write a mention as {{words|label}}, and a brace of the text as \\{{ or \\}}.",
    )
