"""Writing CoNLL-U for CorefUD's scorer and UD's validator. `conllu.py` has the format's rules.

A document that was read from CoNLL-U keeps its lines, and any other gets them from
`conllu_lines.py`. The entities are then put into those lines, with ids that are unique in the file.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from unicodedata import normalize

from corefloop.common.words import word_set
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.brackets import Bracket, Mark, lay_out
from corefloop.corpus.formats.cells import cell, where
from corefloop.corpus.formats.conllu_lines import mentions_by_sentence, plain_lines
from corefloop.corpus.formats.entities import statuses
from corefloop.corpus.formats.heads import guessed_tree, head_in_tree
from corefloop.corpus.formats.source import Notes

_FIELDS = "eid-etype-head-other"
_DECLARATION = re.compile(r"^#\s*global\.Entity\s*=\s*(\S*\b(?:eid|GRP)\b\S*)", re.MULTILINE)
_REWRITTEN = re.compile(r"#\s*(?:global\.Entity\s*=|doc_key\s*=|coreference = unlabelled)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(\s+id\s*=)?")
_WORD = re.compile(r"\d+\t(?:[^\t]*\t){8}[^\t]*")
_EMPTY_NODE = re.compile(r"\d+\.\d+\t")
_TYPES = word_set(
    "abstract animal event number object organization other person place plant substance time"
)


def render(documents: Sequence[Document], notes: Notes) -> str:
    output: list[str] = []
    fields, first_entity = _fields(documents), 1
    for position, document in enumerate(documents, start=1):
        if not document.tokens:
            notes.add("Documents without tokens, left out", where(document))
            continue
        lines = _kept_lines(document, notes) or list(plain_lines(document, position, notes))
        _add_entities(lines, document, fields, first_entity, notes)
        output += _with_header(lines, document, fields, notes, is_first=not output)
        first_entity += len(document.clusters or ())
    return "".join(f"{line}\n" for line in output)


def _fields(documents: Sequence[Document]) -> list[str]:
    """The input's own. A key without `head` is scored by first words, so its response must be."""
    found = (_DECLARATION.search(document.conllu or "") for document in documents)
    declared = {match[1] if match else _FIELDS for match in found}
    fields = (declared.pop() if len(declared) == 1 else _FIELDS).split("-")
    needs_other = any(d.entities or d.confirmed is not None for d in documents)
    return fields + ["other"] * (needs_other and "other" not in fields)


def _kept_lines(document: Document, notes: Notes) -> list[str] | None:
    if document.conllu is None:
        return None
    lines = document.conllu.split("\n")
    forms = [normalize("NFC", line.split("\t")[1]) for line in lines if _WORD.fullmatch(line)]
    if forms == [normalize("NFC", token) for token in document.tokens]:
        return lines
    notes.add("CoNLL-U lines that no longer match their tokens, left out", where(document))
    return None


def _with_header(
    lines: list[str], document: Document, fields: list[str], notes: Notes, *, is_first: bool
) -> list[str]:
    """The scorer compares `# newdoc` lines, so an id that was not in one goes beside it."""
    name = cell(document.id, document, notes)
    header = [f"# global.Entity = {'-'.join(fields)}"]
    lines = [line for line in lines if not _REWRITTEN.match(line)]
    if document.split:
        header += [f"# meta::split = {cell(document.split, document, notes)}"]
        lines = [line for line in lines if not line.startswith("# meta::split")]
    header += ["# coreference = unlabelled"] * (document.clusters is None)
    for at, line in enumerate(lines):
        if match := _NEW_DOCUMENT.match(line):
            start = [f"# newdoc id = {name}"] if match[1] else [line, f"# doc_key = {name}"]
            return [*lines[:at], *start, *header, *lines[at + 1 :]]
    return [f"# doc_key = {name}" if is_first else f"# newdoc id = {name}", *header, *lines]


def _sentences(lines: list[str]) -> Iterator[list[int]]:
    """The lines that hold each sentence's words."""
    for _, block in groupby(range(len(lines)), key=lambda at: bool(lines[at])):
        if words := [at for at in block if _WORD.fullmatch(lines[at])]:
            yield words


def _heads(lines: list[str], document: Document) -> dict[Span, int]:
    """Counted from 1, with empty nodes. A mention that runs over a sentence break has none."""
    heads, sentences = {}, list(_sentences(lines))
    line_of = [at for words in sentences for at in words]
    for sentence, mentions in mentions_by_sentence(document, map(len, sentences)):
        rows = {at: lines[line_of[at]].split("\t") for at in range(*sentence)}
        if any(row[7] not in ("_", "dep", "root") for row in rows.values()):
            given = {at: int(row[6]) for at, row in rows.items() if row[6].isdecimal()}
            parents = {at: sentence.start + head - 1 for at, head in given.items() if head}
        else:
            parents = dict(guessed_tree(document, sentence, mentions))
        for span in mentions:
            head = head_in_tree(span, parents)
            between = lines[line_of[span.start] : line_of[head]]
            heads[span] = head - span.start + 1 + len(list(filter(_EMPTY_NODE.match, between)))
    return heads


def _add_entities(
    lines: list[str], document: Document, fields: list[str], first_entity: int, notes: Notes
) -> None:
    clusters, heads, status = document.clusters or (), _heads(lines, document), statuses(document)
    marks, crossing = lay_out(tuple(tuple(filter(heads.get, cluster)) for cluster in clusters))
    said: defaultdict[Span, dict[str, str]] = defaultdict(dict)
    for entity, cluster in enumerate(clusters):
        for span in cluster:
            said[span] = {"status": status[span]} if status else {}
            if span not in heads:
                crossing.setdefault(span.start, []).append(Mark(entity, span, True, True))
    for cluster, label in zip(clusters, document.entities or (), strict=False):
        for span, source in zip(cluster, label.sources, strict=True):
            said[span]["source"] = source
        said[cluster[0]]["name"] = label.name
        if label.party:
            said[cluster[0]]["party"] = label.party
        if label.type and (label.type not in _TYPES or "etype" not in fields):
            said[cluster[0]]["type"] = label.type
    notes.add(
        "Mentions that cross a sentence break or another of their entity, which only corefloop "
        "will read",
        where(document),
        sum(map(len, crossing.values())),
    )

    def opening(mark: Mark) -> str:
        number = first_entity + mark.entity
        kind = document.entities[mark.entity].type if document.entities else ""
        values = {
            "eid": f"e{number}",
            "GRP": str(number),
            "etype": kind if kind in _TYPES or not kind else "other",
            "head": str(heads.get(mark.span, "")),
            "other": ",".join(f"{key}:{_escaped(v)}" for key, v in said[mark.span].items()),
        }
        return "-".join(values.get(field, "") for field in fields).rstrip("-")

    def bracket(mark: Mark) -> str:
        closing = f"{'e' * ('eid' in fields)}{first_entity + mark.entity}"
        return str(Bracket(opening(mark) if mark.opens else closing, mark.opens, mark.closes))

    def aside(mark: Mark) -> str:
        return f"({opening(mark)}):{mark.span.end - mark.span.start}"

    for token, at in enumerate(at for words in _sentences(lines) for at in words):
        added = {
            "Crossing": "".join(map(aside, crossing.get(token, ()))),
            "Entity": "".join(map(bracket, marks.get(token, ()))),
        }
        start, _, misc = lines[at].rpartition("\t")
        items = [] if misc == "_" else misc.split("|")
        for item in (f"{key}={value}" for key, value in added.items() if value):
            items.insert(sum(other < item for other in items), item)  # UD sorts them by name.
        lines[at] = f"{start}\t{'|'.join(items) or '_'}"


def _escaped(value: str) -> str:
    """As in an address. A hyphen would begin the bracket's next field."""
    return re.sub(r"[^\w.]", lambda match: "".join(f"%{b:02X}" for b in match[0].encode()), value)
