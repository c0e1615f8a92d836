"""brat standoff: `name.ann` annotates `name.txt`.

Text-bound annotations (`T`) are mentions, unless they trigger an event (`E`). Relations (`R`) and
equivalences (`*`) link them if their type names coreference. An empty `.ann` file, which brat makes
for every new text, leaves the document unlabelled.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.corpus.formats.decoding import read_text
from corefloop.corpus.formats.source import Malformed, Source, quoted
from corefloop.corpus.formats.standoff import annotated, corefers, placed
from corefloop.corpus.formats.text import raw_document

_TEXT_BOUND = re.compile(r"(T\S+)\s+\S+ (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s+(.*))?")
_RELATION = re.compile(r"R\S+\s+(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)")
_EQUIVALENCE = re.compile(r"\*\s+(\S+) (\S.*)")
_EVENT = re.compile(r"(E\S+)\s+[^\s:]+:(\S+).*")
_IGNORED = re.compile(r"(?:[AMN]\d+\S*\s|#).*|")  # attributes, normalisations and notes


def recognises(lines: list[str]) -> bool:
    return bool(lines) and "\t" in lines[0] and bool(_TEXT_BOUND.fullmatch(lines[0]))


def partner(path: Path, ending: str) -> Path | None:
    """The other file of the pair."""
    candidates = (path.with_suffix(suffix) for suffix in (ending, ending.upper()))
    return next((other for other in candidates if other != path and other.is_file()), None)


def parse(source: Source) -> Iterator[Document]:
    if not (text_file := partner(source.path, ".txt")):
        raise Malformed(
            None, f"These brat annotations need their text. Put {source.path.stem}.txt beside them."
        )
    text = read_text(text_file)
    if not source.text.strip():
        source.note("Texts with an empty brat file, read as unlabelled")
        yield raw_document(source.name, text, source)
        return
    quotations: dict[str, tuple[int, int, str | None]] = {}
    lines: dict[str, int] = {}
    events: set[str] = set()
    gapped: set[str] = set()
    links: list[tuple[str, str, int]] = []
    faults: list[tuple[int, str]] = []
    for number, line in source.lines():
        line = line.strip()
        if match := _TEXT_BOUND.fullmatch(line):
            if match[1] in lines:
                faults.append((number, f"The id {match[1]} is used twice. Renumber one."))
            lines[match[1]] = number
            bounds = [int(bound) for bound in re.split("[ ;]", match[2])]
            quotations[match[1]] = bounds[0], bounds[-1], match[3]
            # brat also writes a mention in pieces when it runs over a line end.
            if any(text[a:b].strip() for a, b in zip(bounds[1::2], bounds[2::2], strict=False)):
                source.note("Discontinuous mentions, left out", number)
                gapped.add(match[1])
                quotations[match[1]] = 0, 0, None
        elif match := _RELATION.fullmatch(line) or _EQUIVALENCE.fullmatch(line):
            if corefers(match[1], source, number):
                members = " ".join(match.groups()[1:]).split()
                links += [(one, other, number) for one, other in pairwise(members)]
        elif match := _EVENT.fullmatch(line):
            source.note("Events, left out", number)
            events.update(match.groups())
        elif not _IGNORED.fullmatch(line):
            faults.append(
                (number, f"{quoted(line)} is not a brat annotation. Correct or remove it.")
            )
    ranges, misfits = placed(text, quotations)
    for key in misfits:
        found = quoted(text[slice(*ranges[key])])
        fault = f"{key} does not fit {text_file.name}, which has {found} at its offsets."
        faults.append((lines[key], f"{fault} Use the text as it was when it was annotated."))
    for one, other, number in links:
        for key in (key for key in (one, other) if key not in lines and key not in events):
            faults.append((number, f"This link names {quoted(key)}, which is not defined. Add it."))
    if faults:
        first, *more = sorted(faults)
        raise Malformed(*first, *more)
    pairs = [(one, other) for one, other, _ in links if one in ranges and other in ranges]
    yield annotated(source.name, text, ranges, pairs, source, left_out=gapped | events)
