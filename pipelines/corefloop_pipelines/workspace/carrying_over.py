"""An export's labels as saves, so that another workspace can go on where the first one stopped."""

from corefloop.annotation.answers.save import Naming, Placement, Save, Source
from corefloop.annotation.decisions.entity_list import name_of
from corefloop.annotation.decisions.state import Decisions
from corefloop.corpus.document import Document, Span
from corefloop.corpus.parts import confirmed_only
from corefloop.corpus.passages import joined

AUTHOR = "imported"
_BY_PEOPLE = (Source.MARKED, Source.ACCEPTED, Source.BULK)
_UNSEEN = (Source.RULE, Source.MODEL, Source.GUESSED)


def carried_over(exported: Document) -> list[Save]:
    """None for a file that does not say what people decided. Its labels are gold, and stay hidden.

    A format that cannot say which text was read is exported only when all of it has been.
    """
    sources = {source for label in exported.entities or () for source in label.sources}
    if exported.entities is None or not (exported.read or sources.intersection(_BY_PEOPLE)):
        return []
    document, placements, namings = confirmed_only(exported), list[Placement](), list[Naming]()
    for cluster, label in zip(document.clusters or (), document.entities or (), strict=True):
        entity = Decisions().unused_id(cluster[0])
        placements += (
            Placement(span, entity, Source(by) if by in _BY_PEOPLE else Source.MARKED)
            for span, by in zip(cluster, label.sources, strict=True)
        )
        is_typed = label.name != name_of(document, Decisions(), entity, cluster).name
        if (is_typed and label.name) or label.type:
            namings.append(Naming(entity, label.name * is_typed, label.type))
    whole = () if sources.intersection(_UNSEEN) else (Span(0, len(document)),)
    read = whole if document.read is None else joined(document.read)
    unread = [p for p in placements if not any(map(p.span.within, read))]
    parts = [(passage, [p for p in placements if p.span.within(passage)]) for passage in read]
    every: list[tuple[Span | None, list[Placement]]] = [*parts, *[(None, unread)] * bool(unread)]
    return [
        Save(
            document.id,
            0,
            tuple(placed),
            namings=tuple(namings) if number == len(every) else (),
            passage=passage,
            held_out=document.split == "dev",
            annotator=AUTHOR,
        )
        for number, (passage, placed) in enumerate(every, start=1)
    ]
