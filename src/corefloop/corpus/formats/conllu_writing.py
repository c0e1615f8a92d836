"""Writing CoNLL-U as Udapi reads it. `conllu.py` has the format's rules.

Entity and sentence ids are unique in the file, and no mention crosses a sentence break. There is no
syntax: every word hangs from the root, and a mention's head is its first word.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.brackets import Bracket, Mark, lay_out
from corefloop.corpus.formats.cells import cell, where
from corefloop.corpus.formats.entities import statuses
from corefloop.corpus.formats.source import Notes


def render(documents: Sequence[Document], notes: Notes) -> str:
    lines: list[str] = []
    first_entity = 1
    for position, document in enumerate(documents, start=1):
        if not document.tokens:
            notes.add("Documents without tokens, left out", where(document))
            continue
        lines += _lines(document, position, first_entity, notes)
        first_entity += len(document.clusters or ())
    return "".join(f"{line}\n" for line in lines)


def _lines(document: Document, position: int, first_entity: int, notes: Notes) -> Iterator[str]:
    marks, crossing = lay_out(document.clusters or ())
    notes.add(
        "Mentions that cross another of their entity, which only corefloop will read",
        where(document),
        sum(map(len, crossing.values())),
    )
    status, gaps = statuses(document), _gaps(document, notes)
    labelled = list(zip(document.clusters or (), document.entities or (), strict=False))
    sources = {s: by for c, named in labelled for s, by in zip(c, named.sources, strict=True)}
    firsts = {cluster[0] for cluster, _ in labelled}

    def bracket(mark: Mark) -> str:
        label = f"e{first_entity + mark.entity}"
        if mark.opens:
            kind, other = "", [f"status:{status[mark.span]}"] if status else []
            if document.entities:
                named = document.entities[mark.entity]
                kind = _escaped(named.type)
                other += [f"source:{_escaped(sources[mark.span])}"]
                other += [f"name:{_escaped(named.name)}"] * (mark.span in firsts)
            label += f"-{kind}-1-{','.join(other)}".removesuffix("-")
        return str(Bracket(label, mark.opens, mark.closes))

    def aside(mark: Mark) -> str:
        label = f"e{first_entity + mark.entity}:{mark.span.end - mark.span.start}"
        source = _escaped(sources.get(mark.span, ""))
        return f"{label}:{status.get(mark.span, '')}:{source}".rstrip(":")

    name = cell(document.id, document, notes)
    yield f"# newdoc id = {name}"
    yield "# global.Entity = eid-etype-head-other"
    if document.split:
        yield f"# meta::split = {cell(document.split, document, notes)}"
    if document.clusters is None:
        yield "# coreference = unlabelled"
    for number, (start, end) in enumerate(_sentences(document, notes), start=1):
        words = [cell(token, document, notes) for token in document.tokens[start:end]]
        if start and gaps[start - 1].count("\n") > 1:
            yield "# newpar"
        yield f"# sent_id = d{position}-s{number}"
        if speaker := _speaker(document, Span(start, end), notes):
            yield f"# speaker = {speaker}"
        spaced = (word + " " * bool(gap) for word, gap in zip(words, gaps[start:end], strict=True))
        yield f"# text = {''.join(spaced).rstrip()}"
        for at, word in enumerate(words, start=start):
            attributes = {
                "Crossing": ",".join(map(aside, crossing.get(at, ()))),
                "Entity": "".join(map(bracket, marks.get(at, ()))),
                "SpaceAfter": "" if gaps[at] else "No",
            }
            misc = "|".join(f"{key}={value}" for key, value in attributes.items() if value)
            yield f"{at - start + 1}\t{word}\t_\t_\t_\t_\t0\t_\t_\t{misc or '_'}"
        yield ""


def _escaped(value: str) -> str:
    """As in an address. A hyphen would begin the bracket's next field."""
    return re.sub(r"[^\w.]", lambda match: "".join(f"%{b:02X}" for b in match[0].encode()), value)


def _gaps(document: Document, notes: Notes) -> list[str]:
    """What follows each token in the text."""
    text, offsets = document.surface
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(offsets)]
    if not set(gaps) <= {"", " ", "\n\n"}:
        notes.add("Documents whose line breaks and spacing were simplified", where(document))
    return [*gaps, " "]


def _sentences(document: Document, notes: Notes) -> Iterator[Span]:
    mentions = sorted((span for entity in document.clusters or () for span in entity), reverse=True)
    start = reach = 0
    for sentence in document.sentence_spans:
        while mentions and mentions[-1].start < sentence.end:
            reach = max(reach, mentions.pop().end)
        if reach > sentence.end:
            notes.add("Sentence breaks inside a mention, removed", where(document))
        else:
            yield Span(start, sentence.end)
            start = sentence.end


def _speaker(document: Document, sentence: Span, notes: Notes) -> str:
    speakers = (document.speakers or ())[sentence.start : sentence.end]
    if len(set(speakers)) > 1:
        notes.add("Sentences with several speakers, given to the first", where(document))
    return cell(speakers[0], document, notes) if speakers and speakers[0] else ""
