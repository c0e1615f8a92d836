"""JSON lines, a document a line. `json_records.py` reads the files, and other tools' dialects.

A record has `doc_key`, `sentences`, and optionally `speakers` (shaped like `sentences`),
`clusters` and `confirmed_clusters` of inclusive `[first, last]` token indices, `text`,
`offsets` of half-open code points, and `entity_labels`: one for each of `clusters`. An export
adds `read_passages`, counted as mentions are, and `split`. A document that is not in English
has `language`, and one that was read from CoNLL-U has `conllu`.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Clusters, Document, EntityLabel, Span, sorted_clusters
from corefloop.corpus.formats.source import Notes, quoted
from corefloop.corpus.languages import CODE, ENGLISH

Record = dict[str, Any]

_LINE_BREAKING = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def to_record(document: Document) -> Record:
    record: Record = {"doc_key": document.id, "sentences": list(map(list, document.sentences))}
    if document.speakers is not None:
        record["speakers"] = [list(document.speakers[a:b]) for a, b in document.sentence_spans]
    for key, clusters in (
        ("clusters", document.clusters),
        ("confirmed_clusters", document.confirmed),
    ):
        if clusters is not None:
            record[key] = [[[start, end - 1] for start, end in cluster] for cluster in clusters]
    if document.entities is not None:
        record["entity_labels"] = [
            {"id": label.id, "name": label.name, "type": label.type, "sources": list(label.sources)}
            | ({"party": label.party} if label.party else {})
            for label in document.entities
        ]
    if document.read is not None:
        record["read_passages"] = [passage.inclusive for passage in document.read]
    if document.split is not None:
        record["split"] = document.split
    if document.language != ENGLISH:
        record["language"] = document.language
    if document.text is not None and document.offsets is not None:
        record["text"] = document.text
        record["offsets"] = list(map(list, document.offsets))
    if document.conllu is not None:
        record["conllu"] = document.conllu
    return record


def from_record(record: Record) -> Document:
    """The inverse of `to_record`. It checks everything, and repairs nothing."""
    if not isinstance(record.get("doc_key"), str):
        raise CorefloopError("'doc_key' is missing or is not a string. Name the document.")
    sentences = strings(record, "sentences")
    speakers = None
    if record.get("speakers") is not None:
        speakers = tuple(chain.from_iterable(strings(record, "speakers")))
    text = offsets = None
    if record.get("offsets") is not None:
        text, offsets = record.get("text"), tuple(_pairs(record["offsets"], "offsets"))
        if not isinstance(text, str):
            raise CorefloopError("'offsets' needs the string 'text'. Add it, or remove them.")
    clusters, confirmed = spans(record, "clusters"), spans(record, "confirmed_clusters")
    document = Document(record["doc_key"], sentences, speakers, clusters, confirmed, text, offsets)
    if isinstance(language := record.get("language"), str) and CODE.fullmatch(language):
        document = document.in_language(language)
    if isinstance(conllu := record.get("conllu"), str):
        document = replace(document, conllu=conllu)
    if record.get("read_passages") is not None:
        read = tuple(map(Span.from_inclusive, _pairs(record["read_passages"], "read_passages")))
        split = record.get("split")
        document = replace(document, read=read, split=split if isinstance(split, str) else None)
    return with_entity_labels(document, record)


def with_entity_labels(document: Document, record: Record) -> Document:
    """The record's `entity_labels` follow its `clusters`, in whatever order those are."""
    if (value := record.get("entity_labels")) is None:
        return document
    labels = tuple(map(_entity_label, value if isinstance(value, list) else [value]))
    clusters = tuple(
        tuple(map(Span.from_inclusive, _pairs(cluster, "clusters")))
        for cluster in record.get("clusters") or ()
    )
    return document.labelled(clusters, document.confirmed, labels)


def _entity_label(value: object) -> EntityLabel:
    match value:
        case {
            "id": str(entity),
            "name": str(name),
            "type": str(kind),
            "sources": [*sources],
            **more,
        }:
            party = more.get("party") or ""
            if isinstance(party, str) and all(isinstance(source, str) for source in sources):
                return EntityLabel(entity, name, kind, tuple(sources), party)
    raise CorefloopError(
        f"'entity_labels' holds {quoted(value)}. Give each an id, a name, a type and sources."
    )


def strings(record: Record, key: str) -> tuple[tuple[str, ...], ...]:
    value = record.get(key)
    if not isinstance(value, list) or not all(
        isinstance(row, list) and all(isinstance(item, str) for item in row) for row in value
    ):
        raise CorefloopError(
            f"{key!r} is {quoted(value)}. Give a list of lists of strings, one list a sentence."
        )
    return tuple(map(tuple, value))


def spans(record: Record, key: str) -> Clusters | None:
    if (value := record.get(key)) is None:
        return None
    if not isinstance(value, list):
        raise CorefloopError(f"{key!r} is {quoted(value)}. Give a list of entities.")
    return sorted_clusters(
        [Span(first, last + 1) for first, last in _pairs(cluster, key)] for cluster in value
    )


def _pairs(value: object, key: str) -> Iterator[tuple[int, int]]:
    for pair in value if isinstance(value, list) else [value]:
        if not (isinstance(pair, list) and len(pair) == 2 and all(type(n) is int for n in pair)):
            raise CorefloopError(
                f"{key!r} holds {quoted(pair)}. Give pairs of whole numbers, such as [0, 1]."
            )
        yield pair[0], pair[1]


def render(documents: Sequence[Document], _notes: Notes) -> str:
    return lines(map(to_record, documents))


def lines(records: Iterable[Record]) -> str:
    dumped = (json.dumps(record, ensure_ascii=False) for record in records)
    return "".join(
        _LINE_BREAKING.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n" for line in dumped
    )
