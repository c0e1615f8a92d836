import json
from collections.abc import Iterator

from corefloop.corpus.document import Document
from corefloop.corpus.formats.jsonl import from_record
from corefloop.corpus.formats.source import Source


def parse(source: Source) -> Iterator[Document]:
    for number, line in source.lines():
        if line.strip():
            with source.recording_problems(number):
                yield from_record(json.loads(line))
