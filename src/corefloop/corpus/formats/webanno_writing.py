"""Writing WebAnno TSV 3.3, on the chain layer that INCEpTION calls Coreference.

The format knows one document a file, so several are set one after another; see `webanno.py`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.cells import cell, note_lost_labels, where
from corefloop.corpus.formats.entities import statuses
from corefloop.corpus.formats.source import Notes
from corefloop.corpus.formats.standoff import utf_16_length
from corefloop.corpus.formats.webanno import sentence_id

_CHAIN_LAYER = (
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceType|referenceRelation\n"
)
_RESERVED = re.compile(r"->|[\\\[\]|_;*]")
_ODD_SPACE = re.compile(r"[^\S\n]|[\x00-\x08]")


def render(documents: Sequence[Document], notes: Notes) -> str:
    labelled = any(document.clusters is not None for document in documents)
    blocks: list[str] = []
    unit, first_chain, previous = 0, 1, None
    for document in documents:
        if not document.tokens:
            notes.add("Documents without tokens, left out", where(document))
            continue
        if document.id == previous:
            raise CorefloopError(f"Two documents have the id {document.id!r}. Rename one.")
        _note_losses(document, labelled, bool(blocks), notes)
        note_lost_labels(document, notes)
        columns = _chain_columns(document, first_chain)
        for number, (sentence, words, gaps) in enumerate(_sentences(document, notes), start=1):
            text = "".join(map(str.__add__, words, [*gaps[:-1], ""])).replace("\\", "\\\\")
            lines = [f"#Sentence.id={sentence_id(document.id, number)}"]
            lines += [f"#Text={line}" for line in text.split("\n")]
            for position, (word, gap) in enumerate(zip(words, gaps, strict=True)):
                end = unit + utf_16_length(word)
                token = _RESERVED.sub(r"\\\g<0>", word)
                cells = columns.get(sentence.start + position, "_\t_\t") if labelled else ""
                lines.append(f"{len(blocks) + 1}-{position + 1}\t{unit}-{end}\t{token}\t{cells}")
                unit = end + utf_16_length(gap)
            blocks.append("".join(f"{line}\n" for line in lines))
        first_chain, previous = first_chain + len(document.clusters or ()), document.id
    # INCEpTION wants two empty lines after the header, one between sentences, and none at the end.
    return f"#FORMAT=WebAnno TSV 3.3\n{_CHAIN_LAYER * labelled}\n\n" + "\n".join(blocks)


def _sentences(document: Document, notes: Notes) -> Iterator[tuple[Span, list[str], list[str]]]:
    """Each sentence's words, and what follows each word."""
    text, offsets = document.surface
    gaps = [_ODD_SPACE.sub(" ", text[end:start]) for (_, end), (start, _) in pairwise(offsets)]
    gaps.append("\n\n")
    for sentence in document.sentence_spans:
        tokens = document.tokens[sentence.start : sentence.end]
        words = [cell(token, document, notes) for token in tokens]
        yield sentence, words, gaps[sentence.start : sentence.end]


def _chain_columns(document: Document, first_chain: int) -> dict[int, str]:
    status = statuses(document)
    stacks: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for chain, cluster in enumerate(document.clusters or (), start=first_chain):
        for link, span in enumerate(cluster, start=1):
            for token in range(*span):
                stacks[token].append((f"{status.get(span, '*')}[{chain}]", f"*->{chain}-{link}"))
    return {
        token: "".join("|".join(column) + "\t" for column in zip(*stack, strict=True))
        for token, stack in stacks.items()
    }


def _note_losses(document: Document, labelled: bool, follows: bool, notes: Notes) -> None:
    losses = {
        "Further documents in one WebAnno file, which INCEpTION shows as one text": follows,
        "Documents whose speakers WebAnno TSV cannot hold": any(document.speakers or ()),
        "Unlabelled documents, which WebAnno TSV shows as having no mentions": (
            labelled and document.clusters is None
        ),
    }
    for kind, count in losses.items():
        notes.add(kind, where(document), count)
