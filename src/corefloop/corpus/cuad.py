"""Model-labelled excerpts of CUAD's contracts. The labels are here, and the texts are the user's.

A record has the `digest` of a whole contract, the `ranges` of its characters that make the excerpt,
and the `entities` as ranges of that excerpt.
"""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Source
from corefloop.corpus.splits import SPLITS, Corpus

NAME = "cuad"
LABELS = Path(__file__).with_name("cuad_labels")
Record = dict[str, Any]
_REMEDY = "Give --from the folder CUAD_v1, from https://www.atticusprojectai.org/cuad."
_CREDIT = (
    "A language model labelled these excerpts, and no person has checked them. The contracts are "
    "from CUAD, by The Atticus Project (CC BY 4.0). The starters have learnt the training part."
)


def read_cuad(folder: Path | None) -> Corpus:
    """A contract is found by its text, whatever its file is called."""
    if folder is None:
        raise CorefloopError(f"corefloop has the labels of CUAD, but not its texts. {_REMEDY}")
    texts = (file.read_text("utf-8", "replace") for file in folder.rglob("*.[tT][xX][tT]"))
    contracts = {checksum(text): text for text in texts}
    splits: dict[str, list[Document]] = {split: [] for split in SPLITS}
    listed = [record for batch in sorted(LABELS.glob("*.jsonl")) for record in records(batch)]
    if missing := [record for record in listed if record["digest"] not in contracts]:
        raise CorefloopError(
            f"{folder} lacks the unchanged .txt files of {len(missing)} of the {len(listed)} "
            f"labelled excerpts. {_REMEDY}"
        )
    for record in listed:
        document = labelled(record, contracts[record["digest"]])
        name = f"{document.id}-from-{record['ranges'][-1][0]}"  # Some have several excerpts.
        splits[record["split"]].append(replace(document, id=name))
    return Corpus(f"model-labelled {NAME}", splits, singletons=False, notes=(_CREDIT,))


def records(batch: Path) -> list[Record]:
    return [json.loads(line) for line in batch.read_text("utf-8").splitlines()]


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def excerpt(record: Record, whole: str) -> str:
    return "\n\n".join(whole[start:end] for start, end in record["ranges"])


def labelled(record: Record, whole: str) -> Document:
    name, text = record["source"], excerpt(record, whole)
    if checksum(text) != record["checksum"]:
        raise CorefloopError(f"{name} is not the text that was labelled. Get it again.")
    entities = [list(map(tuple, entity)) for entity in record["entities"]]
    return marked.labelled(name, text, entities, Source(Path(name), name))
