"""Files and folders to documents."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.corpus.formats import conll, conllu, json_records, text
from corefloop.corpus.formats.decoding import decode, read_bytes, unix_lines
from corefloop.corpus.formats.source import Notes, Source
from corefloop.errors import CorefloopError


@dataclass(frozen=True)
class Reading:
    documents: tuple[Document, ...]
    sources: tuple[Path, ...]
    notes: tuple[str, ...]
    problems: tuple[str, ...]


def read_documents(
    paths: Iterable[Path], *, skip_bad: bool = False, text_column: str | None = None
) -> Reading:
    notes, found = Notes(), []
    problems: list[str] = []
    for path in paths:
        for file in sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]:
            source = Source(file, file.stem, "", text_column, notes, problems)
            with source.recording_problems():
                source = replace(source, text=unix_lines(decode(read_bytes(file), source)))
                lines = [line for line in source.text[:50_000].split("\n")[:-1] if line.strip()]
                parse = text.parse
                if source.text.startswith("{"):
                    parse = json_records.parse
                elif conllu.recognises(lines):
                    parse = conllu.parse
                elif conll.recognises(lines):
                    parse = conll.parse
                found += [(document, file) for document in parse(source)]
    if problems and not skip_bad:
        raise CorefloopError("\n".join(problems))
    return Reading(
        tuple(d for d, _ in found), tuple(f for _, f in found), notes.lines(), tuple(problems)
    )
