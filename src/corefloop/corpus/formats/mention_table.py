"""A CSV of mentions, a row each, that a spreadsheet opens without running any of it."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from corefloop.corpus.document import Document, EntityLabel
from corefloop.corpus.formats.cells import inert, where
from corefloop.corpus.formats.entities import statuses
from corefloop.corpus.formats.source import Notes

_COLUMNS = (
    *("document", "entity", "mention", "status", "confirmed_group"),
    *("sentence", "first_token", "last_token", "start", "end"),
)
_LABEL_COLUMNS = ("name", "type", "source", "split")  # Only if a document has entity labels.


def render(documents: Sequence[Document], notes: Notes) -> str:
    output = io.StringIO()
    output.write("\ufeff")  # without it Excel takes UTF-8 for the local code page
    writer = csv.writer(output)
    has_labels = any(document.entities is not None for document in documents)
    has_parties = any(label.party for d in documents for label in d.entities or ())
    columns = _COLUMNS + _LABEL_COLUMNS * has_labels + ("party",) * has_parties
    writer.writerow(columns)
    for document in documents:
        notes.add("Documents without mentions, left out", where(document), not document.clusters)
        writer.writerows(row[: len(columns)] for row in _rows(document))
    return output.getvalue()


def _rows(document: Document) -> Iterator[tuple[str | int, ...]]:
    status = statuses(document)
    sentence_starts = [sentence.start for sentence in document.sentence_spans]
    for entity, cluster in enumerate(document.clusters or (), start=1):
        blank = EntityLabel("", "", "", ("",) * len(cluster))
        named = document.entities[entity - 1] if document.entities else blank
        for span, source in zip(cluster, named.sources, strict=True):
            label = status.get(span, "")
            kind = label.rstrip("0123456789")
            yield (
                *(inert(document.id), entity, inert(document.words(span))),
                *(kind, label.removeprefix(kind), bisect_right(sentence_starts, span.start)),
                *(span.start, span.end - 1, *document.characters(span)),
                *map(inert, (named.name, named.type, source, document.split or "", named.party)),
            )
