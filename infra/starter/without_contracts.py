"""python -m starter.without_contracts CORPORA WORK OUT

A model like `fast` that has seen no contract, from which a study on contracts can begin. It has no
adapter, and none of `accurate`'s labels, since `accurate` has learnt the contracts.
"""

import sys
from pathlib import Path

from corefloop.annotation.example import Example
from corefloop.corpus.document import Document
from corefloop.model.judging import ByF1
from starter.labelled import training_and_dev, written
from starter.shipping import package
from starter.stages import FAST, train_frozen

_OF_CONTRACTS = ("contract", "openings", "terms")  # What the ids of such texts begin with.


def _others(documents: list[Document]) -> list[Document]:
    return [document for document in documents if not document.id.startswith(_OF_CONTRACTS)]


def main(corpora: Path, work: Path, out: Path) -> None:
    train, dev = map(_others, training_and_dev(corpora))
    train += _others(written("short"))
    model = train_frozen("fast", FAST, list(map(Example, train)), ByF1(dev), work)
    package(model, train, dev, out)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
