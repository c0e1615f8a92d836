"""Model-labelled excerpts of other people's texts, which the project holds as offsets alone.

python -m starter.excerpts CORPORA BATCH FOLDER

The command takes in a batch: `BATCH.jsonl` names its excerpts, and FOLDER has each
as `ID.marked.txt`. An excerpt that has no such file is written there as `ID.txt`, to be labelled.
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

from corefloop.corpus import cuad
from corefloop.corpus.cuad import checksum, records
from corefloop.corpus.document import Document
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Malformed
from corefloop.corpus.published import SOURCES, read_corpus
from corefloop.corpus.tokenising import tokenise

CORPUS = Path(__file__).with_name("corpus")


def batches(pattern: str) -> list[Path]:
    """Those of the contracts are in the package, which makes a corpus of them."""
    folders = (cuad.LABELS, CORPUS / "labels")
    return [batch for folder in folders for batch in sorted(folder.glob(f"{pattern}.jsonl"))]


def labelled_excerpts(corpora: Path, pattern: str, split: str) -> list[Document]:
    """Those of one split, from the batches whose names match a pattern such as "contracts-*"."""
    listed = (record for batch in batches(pattern) for record in records(batch))
    return [cuad.labelled(r, _sources(corpora)[r["source"]]) for r in listed if r["split"] == split]


def whole_sources(corpora: Path, split: str) -> list[Document]:
    """The documents that the excerpts of one split are from."""
    listed = (record for batch in batches("*") for record in records(batch))
    names = sorted(record["source"] for record in listed if record["split"] == split)
    return [tokenise(name, _sources(corpora)[name]) for name in names]


def placed(text: str, marked_up: str) -> list[marked.Ranges]:
    """The entities of `marked_up` as ranges of `text`, which it must equal but for white space."""
    copy, entities = marked.unmarked(marked_up)
    theirs, ours = (list(re.finditer(r"\S", version)) for version in (copy, text))
    for at in range(max(len(theirs), len(ours))):
        if [m[0] for m in theirs[at : at + 1]] != [m[0] for m in ours[at : at + 1]]:
            place = theirs[at].start() if at < len(theirs) else len(copy)
            right = text[ours[at].start() :][:50] if at < len(ours) else ""
            problem = f"The text has {right!r} where this has {copy[place:][:50]!r}."
            raise Malformed(copy.count("\n", 0, place) + 1, problem)
    where = {one.start(): other.start() for one, other in zip(theirs, ours, strict=True)}
    return [
        sorted((min(kept), max(kept) + 1) for kept in _kept(where, entity)) for entity in entities
    ]


def _kept(where: dict[int, int], entity: marked.Ranges) -> list[list[int]]:
    return [[where[at] for at in range(*mention) if at in where] for mention in entity]


@cache
def _sources(corpora: Path) -> dict[str, str]:
    contracts = {file.stem: file.read_text("utf-8") for file in corpora.glob("cuad/*/*.txt")}
    cases = records(corpora / "tab/cases.jsonl")
    judgments = {case["metadata"]["provenance"]["doc_id"]: case["text"] for case in cases}
    ontogum = read_corpus(SOURCES["ontogum"], corpora / "ontogum").splits["dev"]
    return contracts | judgments | {document.id: document.text for document in ontogum}


def take_in(corpora: Path, batch: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    listed = records(batch)
    for record in listed:
        name, whole = record["source"], _sources(corpora)[record["source"]]
        text = cuad.excerpt(record, whole)
        file = folder / f"{name}{marked.ENDING}"
        if not file.exists():
            (folder / f"{name}.txt").write_text(text, "utf-8")
            continue
        try:
            entities = placed(text, file.read_text("utf-8"))
        except Malformed as error:
            print(f"{file.name}, line {error.faults[0][0]}: {error}")
            continue
        record |= {"digest": checksum(whole), "checksum": checksum(text)}
        record["entities"] = [entity for entity in entities if len(entity) > 1]
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in listed)
    batch.write_text("".join(lines), "utf-8")
    print(f"{sum('entities' in record for record in listed)} of {len(listed)} are labelled.")


if __name__ == "__main__":
    take_in(Path(sys.argv[1]), batches(sys.argv[2])[0], Path(sys.argv[3]))
