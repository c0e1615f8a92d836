"""CPU time to read a corpus in each format: as it is, as one long document, and ten times over.

python benchmarks/reading.py CORPUS
"""

import csv
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.corpus.formats import read_documents, write_documents
from corefloop.corpus.tokenising import tokenise
from corpora import joined

FORMATS = {
    "JSON lines": ".jsonl",
    "CoNLL-2012": ".conll",
    "CoNLL-U": ".conllu",
    "WebAnno TSV": ".tsv",
    "CSV of raw texts": ".csv",
}


def seconds_to_read(corpus: Sequence[Document], path: Path) -> float:
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *((d.id, d.surface[0]) for d in corpus)])
    else:
        write_documents(corpus, path)
    start = time.process_time()
    documents = read_documents([path]).documents
    seconds = time.process_time() - start
    assert len(documents) == len(corpus)
    return seconds


def main(folder: Path) -> None:
    corpus = read_documents([folder]).documents
    tenfold = [replace(d, id=f"{d.id}-{copy}") for copy in range(10) for d in corpus]
    corpora = corpus, [joined(corpus)], tenfold
    tokenise("warm-up", "Load spaCy before the clock starts.")
    print(f"{len(corpus):,} documents, {sum(map(len, corpus)):,} tokens; CPU seconds\n")
    print("| Format | The corpus | As one document | Ten times over |\n|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, ending in FORMATS.items():
            times = (seconds_to_read(one, Path(scratch, f"corpus{ending}")) for one in corpora)
            print(f"| {name} | {' | '.join(f'{seconds:.2f}' for seconds in times)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
